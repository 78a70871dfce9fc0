/** Takes points and moves between a body's frame and a collider's. */
import {
  add,
  addProduct,
  cross,
  div,
  lane3,
  mul,
  scale,
  splat,
  spread0,
  spread1,
  spread2,
  spread3,
  sub,
  dot,
  vector,
} from '../vector';
import { PairRecord } from './records';

/** The matrix with columns x, y and z, times v. */
// @inline
export function transform(x: v128, y: v128, z: v128, v: v128): v128 {
  return addProduct(addProduct(mul(x, spread0(v)), y, spread1(v)), z, spread2(v));
}

/** (x, y, z, 0) of four numbers. */
// @inline
export function xyz(a: v128): v128 {
  return f32x4.replace_lane(a, 3, 0);
}

/** q v q⁻¹. */
export function rotate(q: v128, v: v128): v128 {
  const axis = xyz(q);
  const twice = scale(cross(axis, v), 2);
  return add(addProduct(v, twice, spread3(q)), cross(axis, twice));
}

// @inline
export function conjugate(q: v128): v128 {
  return mul(q, f32x4(-1, -1, -1, 1));
}

export function unitQuaternion(q: v128): v128 {
  return div(q, splat(sqrt<f32>(dot(q, q) + lane3(q) * lane3(q))));
}

/** Sets a pair's frame from the collider's rotations at the two ends of a substep. */
export function setRotations(pair: PairRecord, before: v128, after: v128): void {
  const x = vector(1, 0, 0);
  const y = vector(0, 1, 0);
  const z = vector(0, 0, 1);
  pair.axisX = rotate(after, x);
  pair.axisY = rotate(after, y);
  pair.axisZ = rotate(after, z);
  pair.inverseX = rotate(conjugate(after), x);
  pair.inverseY = rotate(conjugate(after), y);
  pair.inverseZ = rotate(conjugate(after), z);
  pair.driftX = sub(pair.inverseX, rotate(conjugate(before), x));
  pair.driftY = sub(pair.inverseY, rotate(conjugate(before), y));
  pair.driftZ = sub(pair.inverseZ, rotate(conjugate(before), z));
}

/** A direction in the collider's frame, in the body's. */
// @inline
export function toBody(pair: PairRecord, v: v128): v128 {
  return transform(pair.axisX, pair.axisY, pair.axisZ, v);
}

// @inline
export function toCollider(pair: PairRecord, v: v128): v128 {
  return transform(pair.inverseX, pair.inverseY, pair.inverseZ, v);
}

/** Where a point of the body is, as the collider sees it at the end of the substep. */
// @inline
export function placeOf(pair: PairRecord, position: v128): v128 {
  return toCollider(pair, sub(position, pair.center));
}

/** How the collider sees a point move in the substep. A difference of two places would drown a slow slide in rounding. */
// @inline
export function motionOf(pair: PairRecord, previous: v128, position: v128): v128 {
  const lever = add(sub(previous, pair.center), pair.stride);
  return add(
    toCollider(pair, sub(sub(position, previous), pair.stride)),
    transform(pair.driftX, pair.driftY, pair.driftZ, lever),
  );
}
