/** Integrates a dynamic collider, as a rigid body whose centre of mass is its position. */
import { Shape } from '../../../components/enums';
import { EULER_ITERATIONS, MAX_EULER_STEPS, MAX_EULER_STEP_ANGLE } from '../../tolerances/collide';
import { ColliderRecord, ContactPoint, PairRecord } from '../layout/collider';
import { RigidPairRecord } from '../layout/rigid-pair';
import { conjugate, rotate, unitQuaternion } from '../math/quaternion';
import {
  add,
  addProduct,
  capped,
  cross,
  div,
  dot,
  lane0,
  lane1,
  lane2,
  length,
  mul,
  scale,
  splat,
  spread0,
  spread1,
  spread2,
  spread3,
  sub,
  transform,
  turn,
  vector,
  xyz,
  zero,
} from '../math/vector';
import { growRows } from '../memory';
import { toBody } from './frame';
import { rollingLimit } from './rolling';
import { probeOf } from './shapes';

/** q turned on by a small rotation vector: q + ½ (by, 0) q. */
export function integrateRotation(q: v128, by: v128): v128 {
  if (dot(by, by) === 0) return q;
  const change = probeOf(addProduct(cross(by, xyz(q)), by, spread3(q)), -dot(by, q));
  return unitQuaternion(addProduct(q, change, splat(0.5)));
}

/** I⁻¹ times an angular impulse, both about the world's axes. */
export function inverseInertiaWorld(collider: ColliderRecord, angular: v128): v128 {
  return rotate(
    collider.endRotation,
    mul(rotate(conjugate(collider.endRotation), angular), collider.inverseInertia),
  );
}

/** Writes the columns of I⁻¹ about the world's axes: Σ aₖ aₖᵀ / Iₖ over its own axes aₖ. */
export function setInverseInertia(collider: ColliderRecord): void {
  collider.solvedRotation = collider.endRotation;
  const x = rotate(collider.endRotation, vector(1, 0, 0));
  const y = rotate(collider.endRotation, vector(0, 1, 0));
  const z = cross(x, y);
  const u = mul(x, spread0(collider.inverseInertia));
  const v = mul(y, spread1(collider.inverseInertia));
  const w = mul(z, spread2(collider.inverseInertia));
  collider.inverseInertiaX = transform(u, v, w, vector(lane0(x), lane0(y), lane0(z)));
  collider.inverseInertiaY = transform(u, v, w, vector(lane1(x), lane1(y), lane1(z)));
  collider.inverseInertiaZ = transform(u, v, w, vector(lane2(x), lane2(y), lane2(z)));
}

/** Twice its energy of rotation, for each kg, if it had this rotation. */
function spinEnergy(collider: ColliderRecord, rotation: v128): f32 {
  const own = rotate(conjugate(rotation), collider.angularVelocity);
  return dot(own, mul(own, collider.gyration));
}

/**
 * Call it once contact has both turned a collider and set its angular velocity, by the inertia tensor of `solvedRotation`.
 * The same angular velocity has another energy at another rotation, which a hard hit would show as a gain of some percent.
 */
export function keepSpinEnergy(collider: ColliderRecord): void {
  if (collider.shape === Shape.sphere) return;
  const ratio = spinEnergy(collider, collider.solvedRotation) / spinEnergy(collider, collider.endRotation);
  if (ratio < Infinity) collider.angularVelocity = scale(collider.angularVelocity, sqrt<f32>(ratio));
}

function angularMomentum(collider: ColliderRecord): v128 {
  const own = rotate(conjugate(collider.endRotation), collider.angularVelocity);
  return rotate(collider.endRotation, div(own, probeOf(collider.inverseInertia, 1)));
}

/**
 * Turns it freely by Euler's equations, I₁ ω̇₁ = (I₂ − I₃) ω₂ ω₃ and so on, with the implicit midpoint rule. That keeps both
 * energy and angular momentum (Hairer, Lubich and Wanner 2006, IV.2), so an uneven shape tumbles for ever.
 */
function rotateFreely(collider: ColliderRecord, step: f32): void {
  const angle = length(collider.angularVelocity) * step;
  if (!(angle > 0)) return;
  const steps: f32 =
    angle > MAX_EULER_STEP_ANGLE ? min(ceil<f32>(angle / MAX_EULER_STEP_ANGLE), MAX_EULER_STEPS) : 1;
  const h = step / steps;
  let rotation = collider.endRotation;
  if (collider.shape === Shape.sphere || steps === MAX_EULER_STEPS) {
    for (let i: f32 = 0; i < steps; i++)
      rotation = integrateRotation(rotation, scale(collider.angularVelocity, h));
    collider.endRotation = rotation;
    return;
  }
  const moments = collider.gyration;
  const rates = scale(div(sub(turn(moments), turn(turn(moments))), probeOf(moments, 1)), h / 2);
  const before = rotate(conjugate(rotation), collider.angularVelocity);
  // A rounded quaternion is not quite a rotation. What the round trip loses is put back, or it would add up to a drift.
  const lost = sub(collider.angularVelocity, rotate(rotation, before));
  let spin = before;
  for (let i: f32 = 0; i < steps; i++) {
    let middle = spin;
    for (let k = 0; k < EULER_ITERATIONS; k++)
      middle = addProduct(spin, rates, mul(turn(middle), turn(turn(middle))));
    // A turn about its own axes multiplies on the right: q r = (r* q*)*.
    rotation = conjugate(integrateRotation(conjugate(rotation), scale(middle, -h)));
    spin = sub(scale(middle, 2), spin);
  }
  collider.endRotation = rotation;
  collider.angularVelocity = add(rotate(rotation, spin), lost);
}

// @inline
function accelerateSpin(collider: ColliderRecord, time: f32): void {
  if (v128.any_true(collider.angularAcceleration))
    collider.angularVelocity = addProduct(
      collider.angularVelocity,
      collider.angularAcceleration,
      splat(time),
    );
}

/** A whole tick of free flight. It ends where its substeps would: x + n h v + ½ n (n + 1) h² g. */
export function fly(collider: ColliderRecord, substeps: u32, step: f32): void {
  const time = f32(substeps) * step;
  collider.displacement = scale(
    addProduct(collider.velocity, collider.gravity, splat((time + step) / 2)),
    time,
  );
  collider.velocity = addProduct(collider.velocity, collider.gravity, splat(time));
  collider.rollingTorque = zero();
  collider.pastContactCount = 0;
  accelerateSpin(collider, (time + step) / 2);
  rotateFreely(collider, time);
  accelerateSpin(collider, (time - step) / 2);
}

/** One substep without contact. */
export function integrateRigidBody(collider: ColliderRecord, step: f32): void {
  collider.velocity = addProduct(collider.velocity, collider.gravity, splat(step));
  collider.stepDisplacement = scale(collider.velocity, step);
  collider.startDisplacement = collider.displacement;
  collider.displacement = add(collider.displacement, collider.stepDisplacement);
  collider.startRotation = collider.endRotation;
  accelerateSpin(collider, step);
  if (collider.shape !== Shape.sphere) rotateFreely(collider, step);
  collider.turn = scale(collider.angularVelocity, step);
  if (collider.shape === Shape.sphere)
    collider.endRotation = integrateRotation(collider.endRotation, collider.turn);
  collider.contactPointCount = 0;
  collider.recoil = zero();
  collider.rigidRollingLimit = collider.softRollingLimit = 0;
  // Warm starting: if contact did not feel the resistance, a ball that it holds on a slope would slip a little each substep.
  if (v128.any_true(collider.rollingTorque))
    applyImpulse(collider, zero(), scale(collider.rollingTorque, step * step), step);
}

/** Adds a displacement and a rotation vector to its motion in this substep, and so to its velocity. */
export function applyMove(collider: ColliderRecord, shift: v128, twist: v128, step: f32): void {
  collider.displacement = add(collider.displacement, shift);
  collider.stepDisplacement = add(collider.stepDisplacement, shift);
  collider.velocity = addProduct(collider.velocity, shift, splat(1 / step));
  collider.turn = add(collider.turn, twist);
  collider.angularVelocity = addProduct(collider.angularVelocity, twist, splat(1 / step));
  collider.endRotation = integrateRotation(collider.endRotation, twist);
}

/** Applies impulses times the substep, as if they had acted all through it. */
export function applyImpulse(collider: ColliderRecord, push: v128, torque: v128, step: f32): void {
  applyMove(collider, scale(push, collider.inverseMass), inverseInertiaWorld(collider, torque), step);
}

/**
 * The pair's dynamic collider has pushed a body that lies on it `depth` into another, whose inverse mass there is `weight`. The
 * two share that depth as in an inelastic collision, and the collider recoils along `normal`. Returns the other's part, in m.
 * A pin, which has come `closer` along the normal in this substep, only stops the collider: an older overlap adds no speed.
 */
export function applyRecoil(
  pair: PairRecord,
  normal: v128,
  depth: f32,
  weight: f32,
  closer: f32,
  step: f32,
): f32 {
  const collider = pair.collider;
  const impulse = max<f32>(0, depth - dot(collider.recoil, normal)) / (weight + collider.inverseMass);
  const approach = max<f32>(0, closer - dot(collider.stepDisplacement, normal));
  const felt = weight > 0 ? impulse : min(impulse, approach / collider.inverseMass);
  const push = scale(normal, felt);
  collider.recoil = addProduct(collider.recoil, normal, splat(impulse * collider.inverseMass));
  collider.displacement = addProduct(
    collider.displacement,
    normal,
    splat((impulse - felt) * collider.inverseMass),
  );
  pair.impulse = add(pair.impulse, push);
  applyImpulse(collider, push, zero(), step);
  return min(depth, impulse * weight);
}

/** Whether it may touch no other dynamic collider in this tick. */
// @inline
export function isAlone(collider: ColliderRecord): bool {
  return collider.isFirst && !collider.next;
}

/** A new contact point, with no bounce and nothing on its other side yet. It may move the others in memory. */
export function addContactPoint(collider: ColliderRecord): ContactPoint {
  collider.contactPoints = growRows(collider, collider.contactPoints, collider.contactPointCount + 1);
  const point = collider.contactPoints[collider.contactPointCount++];
  point.other = changetype<ColliderRecord>(0);
  point.squeezer = changetype<RigidPairRecord>(0);
  point.pair = 0;
  point.isSoft = false;
  point.restitution = point.hitDepth = 0;
  return point;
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
