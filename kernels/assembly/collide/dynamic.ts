/** Integrates a dynamic collider, as a rigid body whose centre of mass is its position. */
import { Shape } from '../../../components/enums';
import { ColliderRecord, PairRecord } from '../layout/collider';
import { conjugate, rotate, unitQuaternion } from '../math/quaternion';
import {
  add,
  addProduct,
  capped,
  cross,
  div,
  dot,
  length,
  mul,
  scale,
  splat,
  spread3,
  sub,
  xyz,
  zero,
} from '../math/vector';
import { toBody } from './frame';
import { rollingLimit } from './rolling';
import { probeOf } from './shapes';

/** q turned on by a small rotation vector: q + ½ (turn, 0) q. */
function integrateRotation(q: v128, turn: v128): v128 {
  if (dot(turn, turn) === 0) return q;
  const change = probeOf(addProduct(cross(turn, xyz(q)), turn, spread3(q)), -dot(turn, q));
  return unitQuaternion(addProduct(q, change, splat(0.5)));
}

/** I⁻¹ times an angular impulse, both about the world's axes. */
export function inverseInertiaWorld(collider: ColliderRecord, angular: v128): v128 {
  return rotate(
    collider.endRotation,
    mul(rotate(conjugate(collider.endRotation), angular), collider.inverseInertia),
  );
}

function angularMomentum(collider: ColliderRecord): v128 {
  const own = rotate(conjugate(collider.endRotation), collider.angularVelocity);
  return rotate(collider.endRotation, div(own, probeOf(collider.inverseInertia, 1)));
}

/** One substep without contact. Angular momentum is conserved, not angular velocity, so an uneven shape tumbles. */
export function integrateRigidBody(collider: ColliderRecord, step: f32): void {
  collider.velocity = addProduct(collider.velocity, collider.gravity, splat(step));
  collider.stepDisplacement = scale(collider.velocity, step);
  collider.displacement = add(collider.displacement, collider.stepDisplacement);
  collider.turn = scale(collider.angularVelocity, step);
  const momentum = angularMomentum(collider);
  collider.startRotation = collider.endRotation;
  collider.endRotation = integrateRotation(collider.endRotation, collider.turn);
  if (collider.shape !== Shape.sphere) collider.angularVelocity = inverseInertiaWorld(collider, momentum);
  collider.contactPointCount = 0;
  collider.rigidRollingLimit = collider.softRollingLimit = 0;
  // Warm starting: if contact did not feel the resistance, a ball that it holds on a slope would slip a little each substep.
  if (v128.any_true(collider.rollingTorque))
    applyImpulse(collider, zero(), scale(collider.rollingTorque, step * step), step);
}

/** Applies impulses times the substep, as if they had acted all through it. */
export function applyImpulse(collider: ColliderRecord, push: v128, torque: v128, step: f32): void {
  const shift = scale(push, collider.inverseMass);
  const twist = inverseInertiaWorld(collider, torque);
  collider.displacement = add(collider.displacement, shift);
  collider.stepDisplacement = add(collider.stepDisplacement, shift);
  collider.velocity = addProduct(collider.velocity, shift, splat(1 / step));
  collider.turn = add(collider.turn, twist);
  collider.angularVelocity = addProduct(collider.angularVelocity, twist, splat(1 / step));
  collider.endRotation = integrateRotation(collider.endRotation, twist);
}

/** After all of a substep's contacts: corrects the rolling resistance that it started with. */
export function solveRollingResistance(collider: ColliderRecord, step: f32): void {
  const limit = collider.rigidRollingLimit + collider.softRollingLimit;
  if (limit === 0 && !v128.any_true(collider.rollingTorque)) return;
  const applied = scale(collider.rollingTorque, step * step);
  const total =
    limit > 0 ? capped(addProduct(applied, angularMomentum(collider), splat(-step)), limit) : zero();
  applyImpulse(collider, zero(), sub(total, applied), step);
  collider.rollingTorque = scale(total, 1 / (step * step));
  if (!(collider.softRollingLimit > 0)) return;
  const pair = collider.softPair;
  pair.angularImpulse = addProduct(pair.angularImpulse, total, splat(collider.softRollingLimit / limit));
}

/** Counts a push of a body, in kg·m, towards the rolling resistance of the pair's dynamic collider. */
export function addSoftLoad(pair: PairRecord, load: f32): void {
  pair.collider.softRollingLimit += rollingLimit(load, pair.collider.extent, true);
  pair.collider.softPair = pair;
}

/** Reports an impulse, times the substep, that the collider has received at a point of the body's frame. */
export function reportImpulse(pair: PairRecord, position: v128, push: v128): void {
  pair.impulse = add(pair.impulse, push);
  pair.angularImpulse = add(pair.angularImpulse, cross(sub(position, pair.center), push));
}

/** Accumulates what the collider has received since the frame was set, and applies it to a dynamic one. */
export function accumulateImpulse(pair: PairRecord, step: f32): void {
  if (!v128.any_true(v128.or(pair.push, pair.torque))) return;
  const push = toBody(pair, pair.push);
  const torque = toBody(pair, pair.torque);
  pair.impulse = add(pair.impulse, push);
  pair.angularImpulse = add(pair.angularImpulse, torque);
  if (!pair.dynamic) return;
  applyImpulse(pair.collider, push, torque, step);
  addSoftLoad(pair, length(push));
}
