/** Takes points and moves between a body's frame and a collider's. */
import { Shape } from '../../../components/enums';
import { PairRecord } from '../layout/collider';
import { conjugate, rotate, unitQuaternion } from '../math/quaternion';
import {
  add,
  addProduct,
  cross,
  length,
  mul,
  scale,
  splat,
  squaredLengths,
  sub,
  sum,
  transform,
  vector,
  zero,
} from '../math/vector';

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
export function localPosition(pair: PairRecord, position: v128): v128 {
  return toCollider(pair, sub(position, pair.center));
}

/** How the collider sees a point move in the substep. Subtracting two positions would lose a slow slide in rounding. */
// @inline
export function localMotion(pair: PairRecord, previous: v128, position: v128): v128 {
  const motion = toCollider(pair, sub(sub(position, previous), pair.stepDisplacement));
  if (!pair.turning) return motion;
  const lever = add(sub(previous, pair.center), pair.stepDisplacement);
  return add(motion, transform(pair.driftX, pair.driftY, pair.driftZ, lever));
}

export function particleMotion(pair: PairRecord, particle: u32): v128 {
  return localMotion(pair, pair.body.particles.previous[particle], pair.body.particles.position[particle]);
}

/** How far a point of a dynamic collider has been pushed since the frame was set. */
// @inline
export function dynamicDisplacement(pair: PairRecord, local: v128): v128 {
  const collider = pair.collider;
  return add(scale(pair.push, collider.inverseMass), cross(mul(pair.torque, collider.inverseInertia), local));
}

/** As `localPosition`, from where a dynamic collider has been pushed to. */
// @inline
export function currentPosition(pair: PairRecord, particle: u32): v128 {
  const local = localPosition(pair, pair.body.particles.position[particle]);
  return pair.dynamic ? sub(local, dynamicDisplacement(pair, local)) : local;
}

/** Sets a pair's frame for a substep, of which there are `count` in the tick. */
export function setFrame(pair: PairRecord, substep: u32, count: u32): void {
  const collider = pair.collider;
  let before = collider.startRotation;
  let after = collider.endRotation;
  const fraction: f32 = (pair.span = 1 / f32(count));
  pair.time = f32(substep + 1) * fraction;
  if (pair.dynamic) {
    pair.stepDisplacement = collider.stepDisplacement;
    pair.center = add(pair.start, collider.displacement);
  } else {
    const turn = scale(sub(after, before), fraction);
    pair.stepDisplacement = scale(pair.travel, fraction);
    pair.center = addProduct(pair.start, pair.stepDisplacement, splat(f32(substep + 1)));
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
  pair.sweep =
    length(pair.stepDisplacement) + (collider.shape === Shape.sphere ? 0 : angle * collider.extent);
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
