/** Reads the values that an artist has painted on a mesh: in its vertex colours, or in a custom attribute. */
import * as v from 'valibot';
import { BillowError } from '../errors.js';
import { describe, fields, isList, number, oneOf, parse, such } from '../validate.js';
import { meshError, type Named } from './checks.js';
import type { Attribute } from './layout/types.js';
import type { Whole } from './whole/read-whole.js';

/** An object's data, and the node that messages name. */
export type Canvas = Whole & { mesh: Named };

const scale = v.optional(number(0), 1);
const byChannel = fields({ channel: oneOf('r', 'g', 'b', 'a'), scale });
const byAttribute = fields({ attribute: such<string>('a name', (name) => typeof name === 'string'), scale });

/** Exporters add underscores before a name, and loaders change its case. */
const plain = (name: string): string => name.replace(/^_+/, '').toLowerCase();

const isPainted = (given: unknown): given is object =>
  typeof given === 'object' && given !== null && !isList(given) && !('particles' in given);

function layerOf(
  { mesh, meshData: { attributes } }: Canvas,
  given: object,
  call: string,
  field: string,
): [Attribute, part: number, scale: number] {
  if ('attribute' in given) {
    const { attribute, scale } = parse(byAttribute, given, call, field);
    const names = [...attributes.keys()];
    const found =
      names.find((name) => name.toLowerCase() === attribute.toLowerCase()) ??
      names.findLast((name) => plain(name) === plain(attribute));
    if (found) return [attributes.get(found)!, 0, scale];
    const problem = `has no attribute ${describe(attribute)}, which ${field} asks for: it has ${names.join(', ')}`;
    throw meshError(call, mesh, problem);
  }
  const { channel, scale } = parse(byChannel, given, call, field);
  const [colors, part] = [attributes.get('color'), 'rgba'.indexOf(channel)];
  if (colors && part < colors.size) return [colors, part, scale];
  throw meshError(call, mesh, `has no vertex colours with a channel "${channel}", which ${field} asks for`);
}

/** Turns paint into a number for each vertex. Other forms are passed on, to be checked where they are read. */
export function readPainted(canvas: Canvas, given: unknown, call: string, field: string): unknown {
  const { standIns } = canvas;
  if (isList(given) && given.length === standIns.length)
    return Array.from(standIns, (vertex) => given[vertex]);
  if (!isPainted(given)) return given;
  const [{ data, size }, part, scale] = layerOf(canvas, given, call, field);
  return Array.from(standIns, (vertex) => Math.max(0, scale * data[size * vertex + part]));
}

/** Turns paint into a list of the vertices whose value is over a half. A list loses the vertices that are not drawn. */
export function readPaintedPins(canvas: Canvas, given: unknown, call: string, field: string): unknown {
  const { standIns, mesh } = canvas;
  if (isList(given))
    return Array.from(given as ArrayLike<number>).filter(
      (vertex) => !Number.isInteger(vertex) || (standIns[vertex] ?? vertex) === vertex,
    );
  if (!isPainted(given)) return given;
  const values = readPainted(canvas, given, call, field) as number[];
  const pins = [...values.keys()].filter((vertex) => values[vertex] > 0.5);
  if (pins.length > 0) return pins;
  const most = Number(values.reduce((a, b) => Math.max(a, b)).toPrecision(3));
  throw new BillowError(
    'invalid-value',
    `${call}: ${field} matches no vertex of ${describe(mesh.name)}; a pin is a value over 0.5, and the greatest is ${most}`,
  );
}
