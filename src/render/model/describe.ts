/** Writes a body's options in the form that the custom property `billow` takes. */
import { tripleAt } from '../../../components/math/vector.js';
import { BillowError } from '../../errors.js';
import type { Body } from '../../types/body.js';
import type { Vec3 } from '../../types/geometry.js';
import { isList, refusal } from '../../validate.js';
import type { Named } from '../checks.js';
import { readVector } from '../collider-view.js';
import type { Context } from '../context.js';
import { currentSettings, recipeOf, type Recipe } from '../recipes.js';
import type { Renderer } from '../renderer.js';
import { authoredName, type Options } from './extras.js';

const NODES = ['wearer', 'proxy', 'bone', 'roots'];

/** A function becomes its values, and a predicate the vertices that it picks. */
function tabulate(field: string, rule: (...args: unknown[]) => unknown, { vertices }: Recipe): unknown[] {
  const values = Array.from({ length: vertices.length / 3 }, (_, vertex) => {
    const [x, y, z] = tripleAt(vertices, 3 * vertex);
    return rule({ x, y, z }, vertex);
  });
  if (field === 'pins') return [...values.keys()].filter((vertex) => values[vertex]);
  return values.map((value) => Math.max(0, value as number));
}

function plainValue(renderer: Renderer, field: string, value: unknown, recipe: Recipe): unknown {
  const nameOf = (node: unknown): string =>
    typeof node === 'string' ? node : authoredName(renderer, node as Named);
  if (NODES.includes(field)) return Array.isArray(value) ? value.map(nameOf) : nameOf(value);
  if (field === 'velocity') return readVector(value as Vec3);
  return typeof value === 'function' ? tabulate(field, value as never, recipe) : value;
}

/** The pins as they were given, unless the game has pinned or unpinned since. */
function currentPins(body: Body, { pinned: first, options, vertices }: Recipe): unknown {
  const pinned = body.pinned();
  const isSolid = body.kind === 'softBody';
  // A predicate also picks a solid's particles between the vertices, which no list of vertices can.
  if (pinned.join() === first.join() && !(isSolid && typeof options.pins === 'function')) return options.pins;
  if (isSolid) return { particles: pinned };
  return [...new Set(pinned.map((particle) => body.vertexOf(particle)))].filter(
    (vertex) => 3 * vertex < vertices.length,
  );
}

export function describeBody({ renderer, simulation }: Context, body: Body): Options {
  if (body?.alive === false) throw new BillowError('removed', 'describe: body has been removed');
  const recipe = simulation.bodies.includes(body) ? recipeOf(body) : undefined;
  if (!recipe)
    throw refusal('describe', 'body', "cloth, a soft body or bone chains made from this scene's nodes", body);
  const options = { ...recipe.options, pins: currentPins(body, recipe), ...currentSettings(body) };
  const entries = Object.entries(options)
    .filter(([, value]) => value !== undefined)
    .map(([field, value]) => [field, plainValue(renderer, field, value, recipe)]);
  // JSON writes Infinity as null, which every call takes in its place.
  const text = JSON.stringify({ type: recipe.type, ...Object.fromEntries(entries) }, (_, value) =>
    isList(value) ? Array.from(value) : value,
  );
  return JSON.parse(text);
}
