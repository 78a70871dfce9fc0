/** Takes points and moves between a body's frame and a collider's. */
import {
  add,
  addProduct,
  cross,
  div,
  dot,
  lane3,
  length,
  mul,
  scale,
  splat,
  spread0,
  spread1,
  spread2,
  spread3,
  squaredLengths,
  sub,
  sum,
  vector,
  zero,
} from '../vector';
import { PairRecord, Shape } from './records';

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
function setRotations(pair: PairRecord, before: v128, after: v128): void {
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
  const motion = toCollider(pair, sub(sub(position, previous), pair.stride));
  if (!pair.turning) return motion;
  const lever = add(sub(previous, pair.center), pair.stride);
  return add(motion, transform(pair.driftX, pair.driftY, pair.driftZ, lever));
}

/** How far a free collider has given way at a place since the frame was set. */
// @inline
export function givenWay(pair: PairRecord, place: v128): v128 {
  const collider = pair.collider;
  return add(scale(pair.push, collider.inverseMass), cross(mul(pair.torque, collider.inverseInertia), place));
}

/** Sets a pair's frame for a substep, of which there are `count` in the tick. */
export function setFrame(pair: PairRecord, substep: u32, count: u32): void {
  const collider = pair.collider;
  let before = collider.startRotation;
  let after = collider.endRotation;
  if (pair.free) {
    pair.stride = collider.stride;
    pair.center = add(pair.start, collider.moved);
  } else {
    const share: f32 = 1 / f32(count);
    const turn = scale(sub(after, before), share);
    pair.stride = scale(pair.travel, share);
    pair.center = addProduct(pair.start, pair.stride, splat(f32(substep + 1)));
    after = unitQuaternion(addProduct(before, turn, splat(f32(substep + 1))));
    before = unitQuaternion(addProduct(before, turn, splat(f32(substep))));
  }
  setRotations(pair, before, after);
  pair.push = pair.torque = zero();
  pair.turning = u32(v128.any_true(f32x4.ne(before, after)));

  if (collider.shape === Shape.plane) {
    // Nothing can pass through a half-space, so only where it ends up matters.
    pair.sweep = 0;
    pair.lower = vector(-Infinity, -Infinity, -Infinity);
    pair.upper = vector(Infinity, Infinity, Infinity);
    return;
  }
  const angle = sqrt<f32>(sum(squaredLengths(pair.driftX, pair.driftY, pair.driftZ, zero())) / 2);
  pair.sweep = length(pair.stride) + (collider.shape === Shape.sphere ? 0 : angle * collider.extent);
  const middle = add(pair.center, toBody(pair, scale(add(collider.lower, collider.upper), 0.5)));
  const half = transform(
    f32x4.abs(pair.axisX),
    f32x4.abs(pair.axisY),
    f32x4.abs(pair.axisZ),
    scale(sub(collider.upper, collider.lower), 0.5),
  );
  pair.lower = sub(sub(middle, half), splat(pair.sweep));
  pair.upper = add(add(middle, half), splat(pair.sweep));
}
