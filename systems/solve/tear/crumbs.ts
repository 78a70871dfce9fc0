/**
 * Keeps a cut from leaving crumbs of a solid. At its rim, a few tetrahedra can lie mostly on one side of the cut, and share
 * no face with the rest of that side. They go to the other side.
 */
import { CutMark } from '../../../components/enums.js';
import { findRoot, union } from '../../../components/math/union-find.js';
import { sequence } from '../../../components/math/points.js';
import { MIN_PIECE_CELLS } from '../../../kernels/tolerances/solve.js';

/** The tetrahedra whose `CutMark` must be turned round. `cells` has the corners of all of them. */
export function findCrumbs(
  marks: ReadonlyMap<number, number>,
  cells: Uint32Array,
  particleCount: number,
): number[] {
  const count = cells.length / 4;
  const isNear = new Uint8Array(particleCount);
  for (const cell of marks.keys()) for (let k = 0; k < 4; k++) isNear[cells[4 * cell + k]] = 1;
  const isCut = (cell: number): boolean => !((marks.get(cell) ?? CutMark.unfinished) & CutMark.unfinished);
  const sideAt = (corner: number): number => ((marks.get(corner >> 2) ?? 0) >> (corner & 3)) & 1;

  // The last of the groups is all that the cut has not gone through.
  const groups = sequence(count + 1);
  const waiting = new Map<number, number>();
  for (let face = 0; face < cells.length; face++) {
    const [a, b, c] = [cells[face ^ 1], cells[face ^ 2], cells[face ^ 3]];
    if (!(isNear[a] & isNear[b] & isNear[c])) continue;
    const least = Math.min(a, b, c);
    const corner = face ^ (least === a ? 1 : least === b ? 2 : 3);
    const key =
      (least * particleCount + Math.max(a, b, c)) * particleCount + a + b + c - least - Math.max(a, b, c);
    const other = waiting.get(key);
    if (other === undefined) waiting.set(key, corner);
    else if (
      sideAt(corner) === sideAt(other) ||
      (marks.get(corner >> 2)! | marks.get(other >> 2)!) & CutMark.unfinished
    )
      union(groups, isCut(corner >> 2) ? corner >> 2 : count, isCut(other >> 2) ? other >> 2 : count);
  }
  const members = new Map<number, number[]>();
  for (const cell of marks.keys()) {
    const root = findRoot(groups, cell);
    if (isCut(cell) && root !== findRoot(groups, count) && !members.get(root)?.push(cell))
      members.set(root, [cell]);
  }
  return [...members.values()].filter(({ length }) => length < Math.min(MIN_PIECE_CELLS, count / 16)).flat();
}
