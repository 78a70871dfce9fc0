/** Makes a selection mean the Babylon mesh's own vertices, seen in its own space, whatever the simulation was given. */
import type { Body, Selection } from '../types/body.js';
import type { Point } from '../types/geometry.js';
import { BillowError } from '../errors.js';
import { checkIndices, isList } from '../validate.js';
import { override } from './bindings.js';
import type { Artwork } from './drawing/layout.js';
import { boundsOf } from './drawing/vectors.js';
import type { Cage, Embedding } from './embedding/cage.js';

type Predicate = (position: Point, vertex: number) => boolean;

/** Restates a selection in the simulation's terms. What it does not know it passes on, to be checked there. */
export type Selector = (selection: Selection, call: string, field: string) => Selection;

/** A corner with less than this share in a vertex may move without shifting it much. */
const SLIGHT = 0.02;

function matches(points: ArrayLike<number>, predicate: Predicate): number[] {
  const found: number[] = [];
  for (let i = 0; i < points.length; i += 3) {
    if (predicate({ x: points[i], y: points[i + 1], z: points[i + 2] }, i / 3)) found.push(i / 3);
  }
  return found;
}

function someOf(found: number[], authored: ArrayLike<number>, call: string, field: string): number[] {
  if (found.length > 0) return found;
  const box = boundsOf(authored).map((value) => Number(value.toPrecision(4)));
  const spans = [...'xyz'].map((axis, k) => `${axis} from ${box[k]} to ${box[k + 3]}`).join(', ');
  throw new BillowError(
    'invalid-value',
    `${call}: ${field} matches no vertex; it sees them in the mesh's own space, with ${spans}`,
  );
}

export function clothSelector({ attributes }: Artwork): Selector {
  const authored = attributes.get('position')!.data;
  return (selection, call, field) =>
    typeof selection === 'function' ? someOf(matches(authored, selection), authored, call, field) : selection;
}

/** A vertex is held by the corners that carry it. */
export function cageSelector({ attributes, positions }: Artwork, cage: Cage, embedding: Embedding): Selector {
  const authored = attributes.get('position')!.data;
  const unposed = authored.every((value, i) => value === positions[i]);
  return (selection, call, field) => {
    const asks = typeof selection === 'function';
    if (!asks && !isList(selection)) return selection;
    const vertices = asks ? matches(authored, selection) : (selection as ArrayLike<number>);
    checkIndices(vertices, authored.length / 3, call, field);
    // A question about place alone also holds the corners there, which lie between a coarse mesh's vertices.
    const nodes = new Set(asks && unposed && selection.length < 2 ? cornersMatching(cage, selection) : []);
    for (const vertex of Array.from(vertices)) {
      for (let corner = 0; corner < 4; corner++) {
        if (Math.abs(embedding.weights[4 * vertex + corner]) < SLIGHT) continue;
        nodes.add(cage.nodes[4 * embedding.cells[vertex] + corner]);
      }
    }
    return asks ? someOf([...nodes], authored, call, field) : [...nodes];
  };
}

/** A cage's corner is no vertex, so a predicate that takes its index by `arguments` or a rest gets none. */
function cornersMatching(cage: Cage, predicate: Predicate): number[] {
  return matches(cage.rest, (position) => predicate(position, NaN));
}

/** Has the body's own `pin` and `unpin` read selections the same way. */
export function selectThrough(body: Body, select: Selector): void {
  const [pin, unpin] = [body.pin.bind(body), body.unpin.bind(body)];
  const read = (selection: Selection, call: string): Selection =>
    body.alive ? select(selection, call, 'selection') : selection;
  override(body, 'pin', (selection, anchor) => pin(read(selection, 'pin'), anchor));
  override(body, 'unpin', (selection) =>
    unpin(selection === undefined ? undefined : read(selection, 'unpin')),
  );
}
