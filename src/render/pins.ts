/** Maps pin selections, which name a render mesh's vertices in its local space, to the simulation's vertices. */
import type { Body, Selection } from '../types/body.js';
import type { Point } from '../types/geometry.js';
import { BillowError } from '../errors.js';
import { checkIndices, isList } from '../validate.js';
import { override } from './override.js';
import { readPaintedPins, type Canvas } from './painted.js';
import type { Painted } from './types.js';
import { boundsOf } from '../../components/math/points.js';
import type { Cage, Embedding } from './embedding/cage.js';

type Predicate = (position: Point, vertex: number) => boolean;

/** Restates a selection in the simulation's terms. Other forms are passed on unchanged, to be checked there. */
export type Selector = (selection: Selection | Painted, call: string, field: string) => Selection;

/** A tetrahedron's corner with a smaller weight than this hardly moves the vertex, and is not pinned. */
const MIN_WEIGHT = 0.02;

function matches(points: ArrayLike<number>, predicate: Predicate): number[] {
  const found: number[] = [];
  for (let i = 0; i < points.length; i += 3) {
    if (predicate({ x: points[i], y: points[i + 1], z: points[i + 2] }, i / 3)) found.push(i / 3);
  }
  return found;
}

function requireMatches(found: number[], authored: ArrayLike<number>, call: string, field: string): number[] {
  if (found.length > 0) return found;
  const box = boundsOf(authored).map((value) => Number(value.toPrecision(4)));
  const spans = [...'xyz'].map((axis, k) => `${axis} from ${box[k]} to ${box[k + 3]}`).join(', ');
  throw new BillowError(
    'invalid-value',
    `${call}: ${field} matches no vertex; it sees them in the mesh's own space, with ${spans}`,
  );
}

export function clothSelector(rest: Canvas): Selector {
  const authored = rest.meshData.attributes.get('position')!.data;
  return (selection, call, field) =>
    typeof selection === 'function'
      ? requireMatches(matches(authored, selection), authored, call, field)
      : (readPaintedPins(rest, selection, call, field) as Selection);
}

/** Pinning a vertex pins the corners of the tetrahedron that it is embedded in. */
export function cageSelector(rest: Canvas, cage: Cage, embedding: Embedding): Selector {
  const { attributes, positions } = rest.meshData;
  const authored = attributes.get('position')!.data;
  const unposed = authored.every((value, i) => value === positions[i]);
  return (given, call, field) => {
    const selection = readPaintedPins(rest, given, call, field) as Selection;
    const isPredicate = typeof selection === 'function';
    if (!isPredicate && !isList(selection)) return selection;
    const vertices = isPredicate ? matches(authored, selection) : (selection as ArrayLike<number>);
    checkIndices(vertices, authored.length / 3, call, field);
    // A predicate on position alone also pins the cage nodes that match it, which lie between a coarse mesh's vertices.
    const nodes = new Set(
      isPredicate && unposed && selection.length < 2 ? cornersMatching(cage, selection) : [],
    );
    for (const vertex of Array.from(vertices)) {
      for (let corner = 0; corner < 4; corner++) {
        if (Math.abs(embedding.weights[4 * vertex + corner]) < MIN_WEIGHT) continue;
        nodes.add(cage.nodes[4 * embedding.cells[vertex] + corner]);
      }
    }
    return isPredicate ? requireMatches([...nodes], authored, call, field) : [...nodes];
  };
}

/** A cage node has no vertex index, so a predicate that reads one through `arguments` or a rest parameter gets NaN. */
function cornersMatching(cage: Cage, predicate: Predicate): number[] {
  return matches(cage.rest, (position) => predicate(position, NaN));
}

/** Makes the body's own `pin` and `unpin` read selections the same way. */
export function overridePinning(body: Body, select: Selector): void {
  const [pin, unpin] = [body.pin.bind(body), body.unpin.bind(body)];
  const read = (selection: Selection, call: string): Selection =>
    body.alive ? select(selection, call, 'selection') : selection;
  override(body, 'pin', (selection, anchor) => pin(read(selection, 'pin'), anchor));
  override(body, 'unpin', (selection) =>
    unpin(selection === undefined ? undefined : read(selection, 'unpin')),
  );
}
