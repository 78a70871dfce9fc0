/**
 * Gives each cell that a cut crosses to one side of it: that of its farthest corner. Two cells part where they disagree
 * on whether a corner that they share is beyond the cut. So no side needs a name, and a stroke may turn any way.
 */
import { CutMark } from '../../../components/enums.js';
import { cellOf, cornerOf, edgeKey } from '../../../components/stroke.js';
import { PIN_ON_CUT_FRACTION } from '../../../kernels/tolerances/solve.js';

/** The least fraction of an edge from each corner of one cell to the cut. */
const distances = new Float64Array(4);

/** `pinned` has a bit for each of the cell's `stride` corners. */
function markCell(
  crossings: ReadonlyMap<number, number>,
  cell: number,
  stride: number,
  pinned: number,
): number {
  // A bit for each corner that is across the cut from the first.
  let across = 0;
  distances.fill(1);
  for (let i = 0; i < stride; i++) {
    for (let j = i + 1; j < stride; j++) {
      const fraction = crossings.get(edgeKey(cell, i, j));
      const crossed = Number(fraction !== undefined);
      if (i === 0) across |= crossed << j;
      if (crossed !== (((across >> i) ^ (across >> j)) & 1)) return CutMark.unfinished;
      if (fraction === undefined) continue;
      distances[i] = Math.min(distances[i], fraction);
      distances[j] = Math.min(distances[j], 1 - fraction);
    }
  }
  let nearest = 0;
  let farthest = 0;
  let held = 0;
  for (let k = 0; k < stride; k++) {
    if (distances[k] < distances[nearest]) nearest = k;
    if (distances[k] > distances[farthest]) farthest = k;
    if (distances[k] > PIN_ON_CUT_FRACTION) held |= pinned & (1 << k);
  }
  // A cell with pins on one side goes with them, so that what is cut off falls.
  const isHeldOnOneSide = !(held & across) !== !(held & ~across);
  const goesAcross = across & (isHeldOnOneSide ? held : 1 << farthest);
  return (nearest * CutMark.nearest) | (goesAcross ? across ^ ((1 << stride) - 1) : across);
}

/** A copy of the particles' pins, less those in a row that the cut goes through: they hold both sides anyway. */
export function pinsOnOneSide(
  pinned: Uint8Array,
  edges: Iterable<number>,
  cells: Uint32Array,
  stride: number,
): Uint8Array {
  const kept = pinned.slice();
  if (!pinned.includes(1)) return kept;
  for (const key of edges) {
    const a = cells[stride * cellOf(key) + cornerOf(key, 0)];
    const b = cells[stride * cellOf(key) + cornerOf(key, 1)];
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
    const cell = cellOf(key);
    if (marks.has(cell)) continue;
    let pins = 0;
    for (let k = 0; k < stride; k++) pins |= pinned[cells[stride * cell + k]] << k;
    marks.set(cell, markCell(crossings, cell, stride, pins));
  }
  return marks;
}
