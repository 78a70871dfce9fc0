/**
 * Takes a cell's corners to its modes, and the modes' forces back to its corners. Three modes are the columns of
 * F = Σ xᵢ bᵢᵀ, and up to four are hourglass modes, q = Σ γᵢ xᵢ. Here a vector has x, y and z in its lanes.
 *
 * A cell's part of the work list has the three columns, and then the hourglass forces.
 */
import { HOURGLASS_STIFFENING } from '../../../tolerances/solids';
import { Cell, CellBatch, Corner } from '../../layout/solid';
import { add, addAt, addProduct, mul, splat, sub, sum, zero } from '../../math/vector';
import { List, Rows } from '../../memory';

/** The vectors of a cell's part of the work list. */
export const MODES: u32 = 7;

/** A corner's weight in a mode, in all four lanes. */
// @inline
function weightOf(corner: Corner, mode: u32): v128 {
  return v128.load32_splat(changetype<usize>(corner) + (mode < 3 ? mode : mode + 1) * sizeof<f32>());
}

/** Writes a mode's force, k q − k′ q̄, and remembers q. */
// @inline
function resist(
  modes: List<v128>,
  past: List<v128>,
  k: u32,
  q: v128,
  stiffness: v128,
  pastStiffness: v128,
): void {
  modes[3 + k] = sub(mul(q, stiffness), mul(past[k], pastStiffness));
  past[k] = q;
}

/** `lane` is the address of the cell's batch, plus that of its lane in a vector. */
// @inline
export function measureCell(
  cell: Cell,
  corners: Rows<Corner>,
  position: List<v128>,
  modes: List<v128>,
  past: List<v128>,
  lane: usize,
): void {
  const particles = cell.corners;
  const origin = position[particles[0]];
  let x = zero();
  let y = zero();
  let z = zero();
  let q0 = zero();
  let q1 = zero();
  let q2 = zero();
  let q3 = zero();
  if (cell.isBox) {
    // Sums and differences along x, then y, then z: a Walsh-Hadamard transform.
    const x1 = position[particles[1]];
    const x2 = position[particles[2]];
    const x3 = position[particles[3]];
    const lowY = add(sub(x3, x1), sub(x2, origin));
    const lowX = add(sub(x3, x2), sub(x1, origin));
    const lowXY = sub(sub(x3, x2), sub(x1, origin));
    const x4 = position[particles[4]];
    const x5 = position[particles[5]];
    const x6 = position[particles[6]];
    const x7 = position[particles[7]];
    const highY = add(sub(x7, x5), sub(x6, x4));
    const highX = add(sub(x7, x6), sub(x5, x4));
    const highXY = sub(sub(x7, x6), sub(x5, x4));
    q0 = sub(highY, lowY);
    q1 = sub(highX, lowX);
    q2 = add(highXY, lowXY);
    q3 = sub(highXY, lowXY);
    const third = splat(1 / 3);
    x = addProduct(add(highX, lowX), q0, third);
    y = addProduct(add(highY, lowY), q1, third);
    z = addProduct(add(add(sub(x7, x3), sub(x6, x2)), add(sub(x5, x1), sub(x4, origin))), q2, third);
  } else {
    for (let k: u32 = 1, count: u32 = cell.cornerCount; k < count; k++) {
      const edge = sub(position[particles[k]], origin);
      const corner = corners[k];
      x = addProduct(x, edge, weightOf(corner, 0));
      y = addProduct(y, edge, weightOf(corner, 1));
      z = addProduct(z, edge, weightOf(corner, 2));
      if (count === 4) continue;
      q0 = addProduct(q0, edge, weightOf(corner, 3));
      q1 = addProduct(q1, edge, weightOf(corner, 4));
      q2 = addProduct(q2, edge, weightOf(corner, 5));
      q3 = addProduct(q3, edge, weightOf(corner, 6));
    }
  }
  modes[0] = x;
  modes[1] = y;
  modes[2] = z;
  let stiffness = v128.load32_splat(lane, offsetof<CellBatch>('hourglass'));
  const pastStiffness = v128.load32_splat(lane, offsetof<CellBatch>('pastHourglass'));
  const range = load<f32>(lane, offsetof<CellBatch>('hourglassRange'));
  const squared = sum(add(addProduct(mul(q0, q0), q1, q1), addProduct(mul(q2, q2), q3, q3)));
  if (squared > range) {
    const stiffening: f32 = (HOURGLASS_STIFFENING - 1) * (1 - sqrt<f32>(range / squared));
    stiffness = addProduct(stiffness, sub(stiffness, pastStiffness), splat(stiffening));
  }
  resist(modes, past, 0, q0, stiffness, pastStiffness);
  resist(modes, past, 1, q1, stiffness, pastStiffness);
  resist(modes, past, 2, q2, stiffness, pastStiffness);
  resist(modes, past, 3, q3, stiffness, pastStiffness);
}

/** Adds `mean` ∓ `x` to the two corners of a box's edge along x. */
// @inline
function pushEdge(forces: List<v128>, particles: List<u32>, first: u32, mean: v128, x: v128): void {
  addAt(forces.addressOf(particles[first]), sub(mean, x));
  addAt(forces.addressOf(particles[first + 1]), add(mean, x));
}

// @inline
function pushFace(
  forces: List<v128>,
  particles: List<u32>,
  first: u32,
  mean: v128,
  x: v128,
  y: v128,
  xy: v128,
): void {
  pushEdge(forces, particles, first, sub(mean, y), sub(x, xy));
  pushEdge(forces, particles, first + 2, add(mean, y), add(x, xy));
}

/** Adds Σ weight × mode to each corner's force. The columns are now those of the stress. */
// @inline
export function pushCorners(cell: Cell, corners: Rows<Corner>, forces: List<v128>, modes: List<v128>): void {
  const particles = cell.corners;
  const x = modes[0];
  const y = modes[1];
  const z = modes[2];
  if (cell.isBox) {
    const third = splat(1 / 3);
    const yz = addProduct(modes[3], x, third);
    const xz = addProduct(modes[4], y, third);
    const xy = addProduct(modes[5], z, third);
    const xyz = modes[6];
    pushFace(forces, particles, 0, f32x4.neg(z), sub(x, xz), sub(y, yz), sub(xy, xyz));
    pushFace(forces, particles, 4, z, add(x, xz), add(y, yz), add(xy, xyz));
    return;
  }
  const g0 = modes[3];
  const g1 = modes[4];
  const g2 = modes[5];
  const g3 = modes[6];
  let balance = zero();
  for (let k: u32 = 1, count: u32 = cell.cornerCount; k < count; k++) {
    const corner = corners[k];
    let force = addProduct(
      addProduct(mul(x, weightOf(corner, 0)), y, weightOf(corner, 1)),
      z,
      weightOf(corner, 2),
    );
    if (count > 4) {
      const first = addProduct(mul(g0, weightOf(corner, 3)), g1, weightOf(corner, 4));
      force = add(force, addProduct(addProduct(first, g2, weightOf(corner, 5)), g3, weightOf(corner, 6)));
    }
    addAt(forces.addressOf(particles[k]), force);
    balance = sub(balance, force);
  }
  addAt(forces.addressOf(particles[0]), balance);
}
