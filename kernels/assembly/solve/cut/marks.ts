/**
 * Gives each cell that a cut crosses to one side of it: that of its farthest corner. Two cells part where they disagree
 * on whether a corner that they share is beyond the cut. So no side needs a name, and a stroke may turn any way.
 */
import { CutMark } from '../../../../components/enums';
import { MIN_PIECE_CELLS, PIN_ON_CUT_FRACTION } from '../../../tolerances/tearing';
import { cookedOf, isSolid } from '../../layout/body';
import { CutRecord, edgeOf } from '../../layout/cut';
import { rootOf } from '../../math/union-find';
import { clone, List, NONE, skip } from '../../memory';
import { cornerBit, CrackRecord, listOf } from '../tear/crack';

/** The `CutMark` of a cell with these crossings. `distances` is room for the least fraction of an edge from each corner to the cut. */
function markCell(
  cut: CutRecord,
  cell: u32,
  edges: u32,
  fractions: List<f32>,
  pinned: List<u8>,
  distances: List<f32>,
): u32 {
  if (edges === 0) return 0;
  // The edges from the first corner are 1, 2 and 3, so this has a bit for each corner that is across the cut from it.
  const across = edges & 15;
  v128.store(distances.addressOf(0), f32x4.splat(1));
  for (let i: u32 = 0; i < cut.corners; i++) {
    for (let j = i + 1; j < cut.corners; j++) {
      const edge = edgeOf(i, j);
      if (((edges >> edge) ^ (across >> i) ^ (across >> j)) & 1) return CutMark.unfinished;
      if (!((edges >> edge) & 1)) continue;
      distances[i] = min(distances[i], fractions[edge]);
      distances[j] = min(distances[j], 1 - fractions[edge]);
    }
  }
  let nearest: u32 = 0;
  let farthest: u32 = 0;
  let held: u32 = 0;
  for (let k: u32 = 0; k < cut.corners; k++) {
    if (distances[k] < distances[nearest]) nearest = k;
    if (distances[k] > distances[farthest]) farthest = k;
    if (distances[k] > PIN_ON_CUT_FRACTION) held |= u32(pinned[cut.cells[cut.corners * cell + k]]) << k;
  }
  // A cell with pins on one side goes with them, so that what is cut off falls.
  const isHeldOnOneSide = !(held & across) !== !(held & ~across);
  const goesAcross = across & (isHeldOnOneSide ? held : 1 << farthest);
  return (nearest * CutMark.nearest) | (goesAcross ? across ^ ((1 << cut.corners) - 1) : across);
}

/** A copy of the particles' pins, less those in a row that the cut goes through: they hold both sides anyway. */
function pinsOnOneSide(cut: CutRecord, crack: CrackRecord): List<u8> {
  const pinned = crack.body.particles.pinned;
  const kept = clone(crack, pinned, crack.body.particles.count);
  for (let r: u32 = 1; r <= cut.lastRow; r++) {
    const corners = skip(cut.cells, cut.corners * cut.rows[r].cell);
    for (let edges = cut.rows[r].severed | cut.rows[r].ahead; edges; edges &= edges - 1) {
      const a = corners[ctz(edges) >> 2];
      const b = corners[ctz(edges) & 3];
      if (pinned[a] && pinned[b]) kept[a] = kept[b] = 0;
    }
  }
  return kept;
}

/** A cell's row if the cut will go right through the cell, and else 0. */
function groupOf(cut: CutRecord, row: u32): u32 {
  return cut.rows[row].ahead && !(cut.rows[row].foreseen & CutMark.unfinished) ? row : 0;
}

/**
 * Keeps a cut from leaving crumbs of a solid. At its rim, a few tetrahedra can lie mostly on one side of the cut, and share
 * no face with the rest of that side. They go to the other side.
 */
function turnCrumbs(cut: CutRecord, crack: CrackRecord): void {
  const body = crack.body;
  const groups = listOf<u32>(crack, cut.lastRow + 1);
  const sizes = listOf<u32>(crack, cut.lastRow + 1);
  for (let r: u32 = 1; r <= cut.lastRow; r++) groups[r] = groupOf(cut, r);
  for (let r: u32 = 1; r <= cut.lastRow; r++) {
    const row = cut.rows[r];
    for (let face = 4 * row.cell; face < 4 * row.cell + 4; face++) {
      const behind = cookedOf(body).across[face];
      if (behind === NONE) continue;
      const other = cut.rowOf[behind >> 2];
      const mark = cut.rows[other].foreseen;
      const isBeyond = (mark & cornerBit(body, behind >> 2, body.topology.cells[face ^ 1])) !== 0;
      const isParted = u32(isBeyond) !== ((row.foreseen >> ((face ^ 1) & 3)) & 1);
      if (isParted && !((mark | row.foreseen) & CutMark.unfinished)) continue;
      const a = rootOf(groups, r);
      const b = rootOf(groups, other);
      groups[max(a, b)] = min(a, b);
    }
  }
  for (let r: u32 = 1; r <= cut.lastRow; r++) sizes[(groups[r] = groups[groups[r]])] += 1;
  for (let r: u32 = 1; r <= cut.lastRow; r++) {
    if (groups[r] === 0 || sizes[groups[r]] >= MIN_PIECE_CELLS || sizes[groups[r]] * 16 >= cut.cellCount)
      continue;
    const row = cut.rows[r];
    row.foreseen ^= CutMark.beyond;
    if (row.isPassed) crack.marks[row.cell] ^= u8(CutMark.beyond);
  }
}

/** A stroke's first cut may be the whole stroke, so that cut goes right through each cell that it meets. */
export function markCells(cut: CutRecord, crack: CrackRecord, isFirst: bool): void {
  const pinned = pinsOnOneSide(cut, crack);
  const distances = listOf<f32>(crack, 4);
  for (let r: u32 = 1; r <= cut.lastRow; r++) {
    const row = cut.rows[r];
    const edges = isFirst ? row.ahead : row.severed;
    let mark = markCell(cut, row.cell, edges, isFirst ? row.aheadAt : row.severedAt, pinned, distances);
    if (isFirst && edges) mark |= row.isMet ? CutMark.nick : CutMark.unfinished;
    crack.marks[row.cell] = u8(mark);
    row.isPassed = edges !== 0 && !(mark & CutMark.unfinished);
    row.ahead = (row.isPassed && !isFirst ? 0 : row.ahead) | row.severed;
    for (let left = row.severed; left; left &= left - 1) row.aheadAt[ctz(left)] = row.severedAt[ctz(left)];
    row.foreseen = markCell(cut, row.cell, row.ahead, row.aheadAt, pinned, distances);
  }
  if (isSolid(crack.body)) turnCrumbs(cut, crack);
}
