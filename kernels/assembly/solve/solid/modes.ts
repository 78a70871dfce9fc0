/**
 * Takes a cell's corners to its modes, and the modes' forces back to its corners. Three modes are the columns of
 * F = Σ xᵢ bᵢᵀ, and up to four are hourglass modes, q = Σ γᵢ xᵢ. Here a vector has x, y and z in its lanes.
 *
 * A cell's part of the work list has the three columns, and then the hourglass forces.
 */
import { HOURGLASS_STIFFENING } from '../../../tolerances/solids';
import { CellBatch, CellLink } from '../../layout/solid';
import {
  add,
  addAt,
  addProduct,
  mul,
  splat,
  spread0,
  spread1,
  spread2,
  spread3,
  sub,
  sum,
  zero,
} from '../../math/vector';
import { exists, List, next, skip } from '../../memory';

/** The vectors of a cell's part of the work list. */
export const MODES: u32 = 7;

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
export function measureCell(link: CellLink, modes: List<v128>, past: List<v128>, lane: usize): void {
  const corners = link.corners;
  const origin = v128.load(corners[0]);
  let x = zero();
  let y = zero();
  let z = zero();
  let q0 = zero();
  let q1 = zero();
  let q2 = zero();
  let q3 = zero();
  if (!exists(link.first)) {
    // Sums and differences along x, then y, then z: a Walsh-Hadamard transform.
    const x1 = v128.load(corners[1]);
    const x2 = v128.load(corners[2]);
    const x3 = v128.load(corners[3]);
    const lowY = add(sub(x3, x1), sub(x2, origin));
    const lowX = add(sub(x3, x2), sub(x1, origin));
    const lowXY = sub(sub(x3, x2), sub(x1, origin));
    const x4 = v128.load(corners[4]);
    const x5 = v128.load(corners[5]);
    const x6 = v128.load(corners[6]);
    const x7 = v128.load(corners[7]);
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
    const end = link.end;
    let corner = next(link.first);
    let at = skip(corners, 1);
    do {
      const edge = sub(v128.load(at[0]), origin);
      const gradient = corner.gradient;
      const hourglass = corner.hourglass;
      x = addProduct(x, edge, spread0(gradient));
      y = addProduct(y, edge, spread1(gradient));
      z = addProduct(z, edge, spread2(gradient));
      q0 = addProduct(q0, edge, spread0(hourglass));
      q1 = addProduct(q1, edge, spread1(hourglass));
      q2 = addProduct(q2, edge, spread2(hourglass));
      q3 = addProduct(q3, edge, spread3(hourglass));
      at = skip(at, 1);
    } while ((corner = next(corner)) !== end);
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
function pushEdge(toForces: usize, corners: List<usize>, first: u32, mean: v128, x: v128): void {
  addAt(corners[first] + toForces, sub(mean, x));
  addAt(corners[first + 1] + toForces, add(mean, x));
}

// @inline
function pushFace(
  toForces: usize,
  corners: List<usize>,
  first: u32,
  mean: v128,
  x: v128,
  y: v128,
  xy: v128,
): void {
  pushEdge(toForces, corners, first, sub(mean, y), sub(x, xy));
  pushEdge(toForces, corners, first + 2, add(mean, y), add(x, xy));
}

/**
 * Adds Σ weight × mode to each corner's force. The columns are now those of the stress. `toForces` takes the address of a
 * position to that of its force.
 */
// @inline
export function pushCorners(link: CellLink, toForces: usize, modes: List<v128>): void {
  const corners = link.corners;
  const x = modes[0];
  const y = modes[1];
  const z = modes[2];
  if (!exists(link.first)) {
    const third = splat(1 / 3);
    const yz = addProduct(modes[3], x, third);
    const xz = addProduct(modes[4], y, third);
    const xy = addProduct(modes[5], z, third);
    const xyz = modes[6];
    pushFace(toForces, corners, 0, f32x4.neg(z), sub(x, xz), sub(y, yz), sub(xy, xyz));
    pushFace(toForces, corners, 4, z, add(x, xz), add(y, yz), add(xy, xyz));
    return;
  }
  const g0 = modes[3];
  const g1 = modes[4];
  const g2 = modes[5];
  const g3 = modes[6];
  let balance = zero();
  const end = link.end;
  let corner = next(link.first);
  let at = skip(corners, 1);
  do {
    const gradient = corner.gradient;
    const hourglass = corner.hourglass;
    const force = add(
      addProduct(addProduct(mul(x, spread0(gradient)), y, spread1(gradient)), z, spread2(gradient)),
      add(
        addProduct(mul(g0, spread0(hourglass)), g1, spread1(hourglass)),
        addProduct(mul(g2, spread2(hourglass)), g3, spread3(hourglass)),
      ),
    );
    addAt(at[0] + toForces, force);
    balance = sub(balance, force);
    at = skip(at, 1);
  } while ((corner = next(corner)) !== end);
  addAt(corners[0] + toForces, balance);
}
