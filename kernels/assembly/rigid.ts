/** A body's inertia as if it were rigid, for telling a turn of the whole from a change of shape. */
import { BodyRecord } from './records';
import {
  add,
  addProduct,
  cross,
  dot,
  lane0,
  lane1,
  lane2,
  mul,
  scale,
  splat,
  spread0,
  spread1,
  spread2,
  sub,
  vector,
  zero,
} from './vector';

/** A pin counts as this many times the whole body, so that the only rigid motion left is one that the pins allow. */
const PIN_WEIGHT: f32 = 10;

/** I⁻¹ `twist`, given the rows of Σ m r rᵀ. Zero for a body that lies along a line. */
export function turnFrom(twist: v128, x: v128, y: v128, z: v128): v128 {
  // The inertia tensor over its own scale, which keeps the determinant inside the range of floats.
  const trace = lane0(x) + lane1(y) + lane2(z);
  const unit = splat(1 / trace);
  x = sub(vector(1, 0, 0), mul(x, unit));
  y = sub(vector(0, 1, 0), mul(y, unit));
  z = sub(vector(0, 0, 1), mul(z, unit));
  const determinant = dot(x, cross(y, z));
  if (!(determinant > 1e-6)) return zero();
  return scale(
    vector(dot(twist, cross(y, z)), dot(twist, cross(z, x)), dot(twist, cross(x, y))),
    1 / (determinant * trace),
  );
}

// @inline
function weightOf(body: BodyRecord, p: u32): f32 {
  return body.pinned[p] && body.mass[p] > 0 ? PIN_WEIGHT : body.mass[p] / f32(body.totalMass);
}

/** Finds the rigid motion that fits the body's velocities best. */
export function fitRigidMotion(body: BodyRecord): void {
  let total: f32 = 0;
  let center = zero();
  let drift = zero();
  for (let p: u32 = 0; p < body.particleCount; p++) {
    const weight = weightOf(body, p);
    total += weight;
    center = addProduct(center, body.position[p], splat(weight));
    drift = addProduct(drift, body.velocity[p], splat(weight));
  }
  center = scale(center, 1 / total);
  drift = scale(drift, 1 / total);
  let twist = zero();
  let x = zero();
  let y = zero();
  let z = zero();
  for (let p: u32 = 0; p < body.particleCount; p++) {
    const arm = sub(body.position[p], center);
    const weighted = scale(arm, weightOf(body, p));
    twist = add(twist, cross(weighted, sub(body.velocity[p], drift)));
    x = addProduct(x, weighted, spread0(arm));
    y = addProduct(y, weighted, spread1(arm));
    z = addProduct(z, weighted, spread2(arm));
  }
  body.rigidCenter = center;
  body.rigidDrift = drift;
  body.rigidSpin = turnFrom(twist, x, y, z);
  body.gyration = sqrt<f32>((lane0(x) + lane1(y) + lane2(z)) / total);
}
