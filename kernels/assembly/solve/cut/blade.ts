/** Finds the edges of a body's cells that a triangular blade crosses. All that a cut does after that visits only those cells. */
import { CutRecord, CrossedCell, edgeOf } from '../../layout/cut';
import { free, growRows, List, newList, rawList, skip } from '../../memory';

/** A cell's row, which is added if it has none. */
function crossedCellOf(cut: CutRecord, cell: u32): CrossedCell {
  if (cut.rowOf[cell] === 0) {
    cut.rowOf[cell] = ++cut.lastRow;
    cut.rows = growRows(cut, cut.rows, cut.lastRow + 1);
    cut.rows[cut.lastRow].cell = cell;
  }
  return cut.rows[cut.rowOf[cell]];
}

/** An edge that is crossed twice has both ends on one side again. */
function sever(row: CrossedCell, edge: u32, fraction: f32): void {
  row.severed ^= 1 << edge;
  row.severedAt[edge] = fraction;
}

/** Call it once the record has its shape, and the stroke's crossings so far. */
export function beginCut(cut: CutRecord): void {
  cut.rows = growRows(cut, cut.rows, 1);
  cut.rowOf = newList<u32, CutRecord>(cut, cut.cellCount);
  cut.firstMet = -1;
  for (let i: u32 = 0; i < cut.crossingCount; i++)
    sever(crossedCellOf(cut, cut.edges[i] >> 4), cut.edges[i] & 15, f32(cut.fractions[i]));
}

/** One of the blade's linear functions at a particle. Doubles keep two blades that share an edge from both taking a crossing. */
// @inline
function valueAt(field: List<f64>, positions: List<v128>, particle: u32): f64 {
  const place = changetype<List<f32>>(positions.addressOf(particle));
  return place[0] * field[0] + place[1] * field[1] + place[2] * field[2] - field[3];
}

/** Two bits for each of the blade's corners: that some point has a weight of at least 0 for it, and that some has at most 1. */
const OVERLAPS: u32 = 0b111111;
const NONE_NEGATIVE: u32 = 0b010101;

/** Returns whether the cell's section overlaps the blade. `values` has the blade's four functions at each of its corners. */
function crossCell(cut: CutRecord, cell: u32, values: List<f64>, looksAhead: bool): bool {
  let seen: u32 = 0;
  for (let i: u32 = 0; i < cut.corners; i++) {
    for (let j = i + 1; j < cut.corners; j++) {
      const from = skip(values, 4 * i);
      const to = skip(values, 4 * j);
      if (from[0] < 0 === to[0] < 0) continue;
      const fraction = from[0] / (from[0] - to[0]);
      let bits: u32 = 0;
      for (let k: u32 = 1; k < 4; k++) {
        const weight = from[k] + fraction * (to[k] - from[k]);
        bits = 4 * bits + u32(weight >= 0) + 2 * u32(weight <= 1);
      }
      seen |= bits;
      if ((bits & NONE_NEGATIVE) === NONE_NEGATIVE)
        sever(crossedCellOf(cut, cell), edgeOf(i, j), f32(fraction));
      if (!looksAhead) continue;
      const row = crossedCellOf(cut, cell);
      row.ahead |= 1 << edgeOf(i, j);
      row.aheadAt[edgeOf(i, j)] = f32(fraction);
    }
  }
  // It misses if it lies wholly outside one of the blade's edges, or beyond one of its corners.
  return seen === OVERLAPS;
}

/** Severs the edges that `cut.blade` crosses. The plane of the first blade that meets a cell is where the cut is taken to go on. */
export function crossCells(cut: CutRecord): void {
  const looksAhead = cut.firstMet < 0;
  for (let r: u32 = 1; looksAhead && r <= cut.lastRow; r++) cut.rows[r].ahead = 0;
  const values = rawList<f64>(16);
  const below = rawList<u8>(cut.particleCount);
  const plane = cut.blade;
  const positions = cut.positions;
  for (let p: u32 = 0, count = cut.particleCount; p < count; p++)
    below[p] = u8(valueAt(plane, positions, p) < 0);
  const stride = cut.corners;
  for (
    let cell: u32 = 0, corners = cut.cells, end = cut.cellCount;
    cell < end;
    cell++, corners = skip(corners, stride)
  ) {
    // With 2, 3 or 4 corners, these three take in all but the last.
    const count = u32(below[corners[0]]) + below[corners[1]] + below[corners[stride - 2]];
    if (count === 3 * u32(below[corners[stride - 1]])) continue;
    for (let i: u32 = 0; i < 4 * stride; i++)
      values[i] = valueAt(skip(plane, 4 * (i & 3)), positions, corners[i >> 2]);
    if (!crossCell(cut, cell, values, looksAhead) || !looksAhead) continue;
    cut.rows[cut.rowOf[cell]].isMet = true;
    if (cut.firstMet < 0) cut.firstMet = cell;
  }
  free(below);
  free(values);
}

/** Lists the severed edges in `edges` and `fractions`. */
export function listCrossings(cut: CutRecord): void {
  cut.edges = newList<u32, CutRecord>(cut, 6 * cut.lastRow);
  cut.fractions = newList<f64, CutRecord>(cut, 6 * cut.lastRow);
  cut.crossingCount = 0;
  for (let r: u32 = 1; r <= cut.lastRow; r++) {
    const row = cut.rows[r];
    for (let edges = row.severed; edges; edges &= edges - 1) {
      cut.edges[cut.crossingCount] = 16 * row.cell + ctz(edges);
      cut.fractions[cut.crossingCount++] = row.severedAt[ctz(edges)];
    }
  }
}
