/**
 * What a cell's rest shape gives: its gradients, its hourglass modes (Flanagan and Belytschko 1981), and a bound on how
 * fast it can vibrate. An 8 × 8 matrix here is 16 vectors, two for each row, with a row and a column for each corner.
 */
import {
  BOUND_HOURGLASS_STIFFENING,
  BOX_TOLERANCE,
  HOURGLASS_STIFFNESS,
  MIN_GRADIENT_FRACTION,
} from '../../../tolerances/solids';
import { BodyRecord } from '../../layout/body';
import { Cell, CookedCells, Corner, MAX_CORNERS } from '../../layout/solid';
import {
  add,
  addProduct,
  cross,
  div,
  dot,
  greater,
  lesser,
  mul,
  scale,
  splat,
  sub,
  TINY,
  total,
  turn,
  vector,
  xyz,
  zero,
} from '../../math/vector';
import { List, Rows, skip } from '../../memory';
import { cornersAt } from './group';

/** The vectors of scratch that these functions need. */
export const SHAPE_WORK_ROWS: u32 = 32;

// @inline
export function cornersOf(corners: Rows<Corner>, cell: u32): Rows<Corner> {
  return changetype<Rows<Corner>>(corners[MAX_CORNERS * cell]);
}

/** Sums each cell's volume, and V b = Σ Vₜ ∇N over its tetrahedra. */
export function sumGradients(body: BodyRecord, cooked: CookedCells): void {
  const tetrahedra = body.topology.cells;
  const rest = body.particles.rest;
  for (let i: u32 = 0; i < 4 * body.topology.cellCount; i++) {
    const index = cooked.cellOfTetrahedron[i >> 2];
    const cell = cooked.cells[index];
    // Seen from outside, the corners opposite this one run counter-clockwise in this order.
    const a = rest[tetrahedra[i ^ 1]];
    const gradient = scale(cross(sub(rest[tetrahedra[i ^ 3]], a), sub(rest[tetrahedra[i ^ 2]], a)), 1 / 6);
    const corner = cornersOf(cooked.corners, index)[ctz(cornersAt(cell, tetrahedra[i]))];
    corner.gradient = add(corner.gradient, gradient);
    if (!(i & 3)) cell.volume += max<f32>(dot(gradient, sub(rest[tetrahedra[i]], a)), TINY);
  }
}

/** Whether the vector is within the box's tolerance of zero. */
// @inline
function isSmall(v: v128): bool {
  return i32x4.all_true(f32x4.lt(xyz(f32x4.abs(v)), splat(BOX_TOLERANCE)));
}

/** With σ = ±1 for the side of each axis that a corner is on, a box has bₓ = (σₓ + σᵧ σ𝓏 / 3) / 4 Lₓ. It may be mirrored in x. */
export function findBox(rest: List<v128>, cell: Cell, corners: Rows<Corner>, work: List<v128>): void {
  let lower = rest[cell.corners[0]];
  let upper = lower;
  for (let k: u32 = 1; k < MAX_CORNERS; k++) {
    lower = lesser(lower, rest[cell.corners[k]]);
    upper = greater(upper, rest[cell.corners[k]]);
  }
  const particles = changetype<List<u32>>(skip(work, MAX_CORNERS));
  for (let mirror: f32 = -1; mirror <= 1; mirror += 2) {
    const size = f32x4.replace_lane(mul(sub(upper, lower), vector(mirror, 1, 1)), 3, 1);
    let seen: u32 = 0;
    for (let k: u32 = 0; k < MAX_CORNERS; k++) {
      const place = rest[cell.corners[k]];
      const sides = div(add(sub(place, lower), sub(place, upper)), size);
      const signs = f32x4.nearest(sides);
      const gradient = addProduct(signs, mul(turn(signs), turn(turn(signs))), splat(1 / 3));
      if (!isSmall(sub(sides, signs)) || !isSmall(sub(mul(corners[k].gradient, size), scale(gradient, 0.25))))
        break;
      const number = ~i32x4.bitmask(signs) & 7;
      seen |= 1 << number;
      work[number] = corners[k].gradient;
      particles[number] = cell.corners[k];
    }
    if (seen !== 0xff) continue;
    for (let k: u32 = 0; k < MAX_CORNERS; k++) {
      cell.corners[k] = particles[k];
      corners[k].gradient = work[k];
    }
    cell.isBox = true;
    cell.axisScale = div(splat(0.25), size);
    return;
  }
}

/** Takes from a row what lies along another row, of unit length. */
// @inline
function reject(row: List<v128>, unit: List<v128>): void {
  const along = splat(-total(add(mul(row[0], unit[0]), mul(row[1], unit[1]))));
  row[0] = addProduct(row[0], unit[0], along);
  row[1] = addProduct(row[1], unit[1], along);
}

/**
 * Completes the rows 1, x, y and z to an orthonormal basis, by Gram and Schmidt. The new rows are the hourglass modes.
 * Each starts from the corner that the rows so far explain least.
 */
export function findHourglassModes(
  rest: List<v128>,
  cell: Cell,
  corners: Rows<Corner>,
  rows: List<v128>,
): void {
  const count: u32 = cell.cornerCount;
  const entries = changetype<List<f32>>(rows);
  const explained = skip(rows, 2 * MAX_CORNERS);
  rows.fillBytes(0, 2 * MAX_CORNERS + 2);
  let center = zero();
  let spread: f32 = TINY;
  for (let k: u32 = 0; k < count; k++)
    center = addProduct(center, rest[cell.corners[k]], splat(1 / f32(count)));
  for (let k: u32 = 0; k < count; k++) {
    const offset = sub(rest[cell.corners[k]], center);
    spread += dot(offset, offset) / f32(count);
    entries[k] = 1;
    v128.store32_lane(entries.addressOf(MAX_CORNERS + k), offset, 0);
    v128.store32_lane(entries.addressOf(2 * MAX_CORNERS + k), offset, 1);
    v128.store32_lane(entries.addressOf(3 * MAX_CORNERS + k), offset, 2);
  }
  cell.hourglass = (HOURGLASS_STIFFNESS * cell.volume) / spread;
  for (let r: u32 = 0; count > 4 && r < count; r++) {
    const row = skip(rows, 2 * r);
    const sums = changetype<List<f32>>(explained);
    let least: u32 = 0;
    for (let k: u32 = 1; k < count; k++) if (sums[k] < sums[least]) least = k;
    if (r >= 4) entries[MAX_CORNERS * r + least] = 1;
    // In a flat cell, the first round leaves a row that is mostly rounding.
    for (let i: u32 = 0; i < (r < 4 ? 2 * r : r); i++) reject(row, skip(rows, 2 * (i % r)));
    const inverse: f32 = 1 / sqrt<f32>(total(add(mul(row[0], row[0]), mul(row[1], row[1]))) + TINY);
    for (let half: u32 = 0; half < 2; half++) {
      row[half] = scale(row[half], inverse);
      explained[half] = addProduct(explained[half], row[half], row[half]);
    }
    for (let k: u32 = 0; r >= 4 && k < count; k++)
      store<f32>(
        changetype<usize>(corners[k]) + 4 * (r - 4),
        entries[MAX_CORNERS * r + k],
        offsetof<Corner>('hourglass'),
      );
  }
}

/**
 * Each corner's fraction of the cell's mass, in proportion to |b|: that makes the cell's fastest vibration slowest. A lone
 * tetrahedron's are equal, which keeps its centre of mass.
 */
export function shareMass(cell: Cell, corners: Rows<Corner>, fractions: List<f32>): void {
  const count: u32 = cell.cornerCount;
  let least: f32 = TINY;
  let sum: f32 = 0;
  for (let k: u32 = 0; k < count; k++)
    least +=
      (MIN_GRADIENT_FRACTION / f32(count)) * (fractions[k] = dot(corners[k].gradient, corners[k].gradient));
  for (let k: u32 = 0; k < count; k++)
    sum += fractions[k] = count > 4 ? sqrt<f32>(max(fractions[k], least)) : 1;
  for (let k: u32 = 0; k < count; k++) fractions[k] /= sum;
}

/**
 * A bound on the cell's ω² ρ / μ, in 1/m²: the greatest eigenvalue of Z = (2 bᵢ · bⱼ + κ γᵢ · γⱼ / V) / √(sᵢ sⱼ), for the
 * fractions s of its mass. The eighth root of the norm of Z⁸ is a little over that.
 */
export function boundShear(cell: Cell, corners: Rows<Corner>, fractions: List<f32>, work: List<v128>): f32 {
  const count: u32 = cell.cornerCount;
  let from = work;
  let to = skip(work, 2 * MAX_CORNERS);
  const entries = changetype<List<f32>>(from);
  from.fillBytes(0, 2 * MAX_CORNERS);
  let trace: f32 = TINY;
  for (let i: u32 = 0; i < count; i++) {
    for (let j: u32 = 0; j <= i; j++) {
      const products = addProduct(
        scale(mul(corners[i].gradient, corners[j].gradient), 2),
        mul(corners[i].hourglass, corners[j].hourglass),
        splat((BOUND_HOURGLASS_STIFFENING * cell.hourglass) / cell.volume),
      );
      entries[MAX_CORNERS * i + j] = entries[MAX_CORNERS * j + i] =
        total(products) / sqrt<f32>(fractions[i] * fractions[j]);
    }
    trace += entries[(MAX_CORNERS + 1) * i];
  }
  for (let i: u32 = 0; i < 2 * count; i++) from[i] = scale(from[i], 1 / trace);
  let norm: f32 = 0;
  for (let round = 0; round < 3; round++) {
    norm = 0;
    for (let i: u32 = 0; i < count; i++) {
      let first = zero();
      let last = zero();
      for (let k: u32 = 0; k < count; k++) {
        const factor = v128.load32_splat(from.addressOf(2 * i) + 4 * k);
        first = addProduct(first, from[2 * k], factor);
        last = addProduct(last, from[2 * k + 1], factor);
      }
      to[2 * i] = first;
      to[2 * i + 1] = last;
      norm = max(norm, total(add(f32x4.abs(first), f32x4.abs(last))));
    }
    const squared = to;
    to = from;
    from = squared;
  }
  return trace * sqrt<f32>(sqrt<f32>(sqrt<f32>(norm)));
}
