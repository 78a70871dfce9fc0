/**
 * Gives each cell that a cut crosses to one side of it: that of its farthest corner. Two cells part where they disagree
 * on whether a corner that they share is beyond the cut. So no side needs a name, and a stroke may turn any way.
 */
import { CutMark } from '../../../components/enums.js';
import { edgeKey, edgeOf } from '../../../components/stroke.js';
import { PIN_ON_CUT_FRACTION } from '../../../kernels/tolerances/solve.js';

/** `pinned` has a flag for each of the cell's corners. */
function markCell(crossings: ReadonlyMap<number, number>, cell: number, pinned: number[]): number {
  // Which corners are across from the first, and the least fraction of an edge from each corner to the cut.
  const across = pinned.map((_, k) => crossings.has(edgeKey(cell, 0, k)));
  const distances = pinned.map(() => 1);
  for (let i = 0; i < pinned.length; i++) {
    for (let j = i + 1; j < pinned.length; j++) {
      const fraction = crossings.get(edgeKey(cell, i, j));
      if ((fraction !== undefined) !== (across[i] !== across[j])) return CutMark.unfinished;
      if (fraction === undefined) continue;
      distances[i] = Math.min(distances[i], fraction);
      distances[j] = Math.min(distances[j], 1 - fraction);
    }
  }
  // A cell with pins on one side goes with them, so that what is cut off falls.
  const held = across.filter((_, k) => pinned[k] && distances[k] > PIN_ON_CUT_FRACTION);
  const side = new Set(held).size === 1 ? held[0] : across[distances.indexOf(Math.max(...distances))];
  const nearest = distances.indexOf(Math.min(...distances));
  return across.reduce((mark, its, k) => mark | (Number(its !== side) << k), nearest * CutMark.nearest);
}

/** A copy of the particles' pins, less those in a row that the cut goes through: they hold both sides anyway. */
export function pinsOnOneSide(
  pinned: Uint8Array,
  edges: Iterable<number>,
  cells: Uint32Array,
  stride: number,
): Uint8Array {
  const kept = pinned.slice();
  for (const [cell, i, j] of Array.from(edges, edgeOf)) {
    const [a, b] = [cells[stride * cell + i], cells[stride * cell + j]];
    if (pinned[a] && pinned[b]) kept[a] = kept[b] = 0;
  }
  return kept;
}

/** The `CutMark` of each cell that has a crossing. */
export function markCells(
  crossings: ReadonlyMap<number, number>,
  cells: Uint32Array,
  stride: number,
  pinned: Uint8Array,
): Map<number, number> {
  const marks = new Map<number, number>();
  for (const key of crossings.keys()) {
    const [cell] = edgeOf(key);
    if (marks.has(cell)) continue;
    const pins = Array.from(cells.subarray(stride * cell, stride * (cell + 1)), (corner) => pinned[corner]);
    marks.set(cell, markCell(crossings, cell, pins));
  }
  return marks;
}
