/**
 * Joints: each keeps two points at most a length apart. A joint between two bodies is solved after the bodies, as a
 * contact is. Any other joint is solved before the bodies, and lends its body mass during the body's solve: see
 * loans.ts.
 */
import {
  FIXED_JOINT_SLOP,
  JOINT_RECOVERY_SPEED,
  MAX_JOINT_SWING,
  SHORT_JOINT_FRACTION,
} from '../../../tolerances/solve';
import { tangentOf } from '../../collide/squeeze';
import { isSolid } from '../../layout/body';
import { IslandRecord } from '../../layout/island';
import { JointRecord } from '../../layout/joint';
import {
  addProduct,
  cross,
  dot,
  length,
  normalize,
  scale,
  splat,
  sub,
  transform,
  vector,
  zero,
} from '../../math/vector';
import { removeLoans, weighIsland } from '../mass/index';
import { inverseEffectiveMass, isOnBody, isOnCollider, leverageOf, locate, push, responseOf } from './ends';
import { hasLender, lend, lentWeight, planLoan } from './loans';
import { filterEnds } from './filters';

/** Readies an island's joints for a tick. */
export function prepareJoints(island: IslandRecord): void {
  weighIsland(island);
  for (let i: u32 = 0; i < island.jointCount; i++) {
    const joint = island.joints[i];
    joint.force = zero();
    joint.broken = 0;
    joint.lent = 0;
    if (hasLender(joint)) planLoan(island, joint);
    filterEnds(joint);
  }
}

/** From the first end to the second. */
function spanOf(island: IslandRecord, joint: JointRecord, substep: u32): v128 {
  locate(island, joint.a, substep);
  locate(island, joint.b, substep);
  return sub(joint.b.position, joint.a.position);
}

/** How much farther apart the ends are than the joint's length at the end of a substep, in m. */
// @inline
function errorOf(island: IslandRecord, joint: JointRecord, span: v128, substep: u32): f32 {
  return (
    length(span) - joint.length + (joint.travel * f32(island.substeps - 1 - substep)) / f32(island.substeps)
  );
}

/** The greatest impulse times the substep, in kg·m: the spring's at this error, or what the joint bears in a tick. */
// @inline
function strengthOf(island: IslandRecord, joint: JointRecord, error: f32): f32 {
  return (
    island.step * island.step * min<f32>(joint.stiffness * error, 2 * joint.breakForce * f32(island.substeps))
  );
}

/** A column of I + `factor` × K. `fraction` of an impulse reaches the second end. */
function columnOf(joint: JointRecord, axis: v128, fraction: f32, factor: f32): v128 {
  const response = addProduct(responseOf(joint.a, axis), responseOf(joint.b, axis), splat(fraction));
  return addProduct(axis, response, splat(factor));
}

/**
 * The direction in which the joint will lie after an impulse λ: that of (L I + λ K)⁻¹ span, for a length L and an inverse
 * effective mass K. A lever gives way sideways far more readily than lengthways, so an impulse along a short joint's
 * present span would overshoot sideways, by turns for ever. `factor` is λ / L.
 */
function directionAfter(joint: JointRecord, direction: v128, fraction: f32, factor: f32): v128 {
  const x = columnOf(joint, vector(1, 0, 0), fraction, factor);
  const y = columnOf(joint, vector(0, 1, 0), fraction, factor);
  const z = columnOf(joint, vector(0, 0, 1), fraction, factor);
  const after = normalize(transform(cross(y, z), cross(z, x), cross(x, y), direction));
  // Rounding can spoil the inverse of a needle's K.
  return dot(after, direction) > 0 ? after : direction;
}

function pullTogether(island: IslandRecord, joint: JointRecord, substep: u32): void {
  const a = joint.a;
  const b = joint.b;
  const step = island.step;
  const span = spanOf(island, joint, substep);
  let error = errorOf(island, joint, span, substep);
  // Lent mass moves with its lender. If it coasted into the slack, the load would then throw the bare particle back out.
  const holds = error < 0 && joint.lent > 0;
  if (!(holds || (error > 0 && error < Infinity)) || joint.broken !== 0) return;
  let direction = normalize(span);
  const inverseA = inverseEffectiveMass(a, direction);
  // The end that lends mass takes only the reaction on the particles' true mass now, and the rest after the body's
  // solve.
  const fraction = max<f32>(0, 1 - joint.lent * inverseA);
  let inverse = inverseA + fraction * inverseEffectiveMass(b, direction);
  if (error > 0 && inverse > 0) {
    const guess = min<f32>(error / inverse, strengthOf(island, joint, error));
    const left = max<f32>(length(span) - guess * inverse, SHORT_JOINT_FRACTION * error);
    if (guess * (leverageOf(a) + fraction * leverageOf(b)) > MAX_JOINT_SWING * left) {
      direction = directionAfter(joint, direction, fraction, guess / left);
      inverse = inverseEffectiveMass(a, direction) + fraction * inverseEffectiveMass(b, direction);
      error = max<f32>(0, error + dot(span, direction) - length(span));
    }
  }
  const gained = dot(sub(b.motion, a.motion), direction) - joint.travel / f32(island.substeps);
  const closed = joint.stiffness < Infinity ? error : min<f32>(error, gained + JOINT_RECOVERY_SPEED * step);
  const size = min<f32>(
    inverse > 0 ? closed / inverse : error > FIXED_JOINT_SLOP ? Infinity : 0,
    strengthOf(island, joint, abs(error)),
  );
  if (!((holds || size > 0) && abs(size) < Infinity)) return;
  const impulse = scale(direction, size);
  push(a, impulse, step);
  push(b, scale(impulse, -fraction), step);
  addForce(island, joint, scale(impulse, fraction));
  joint.owed = addProduct(joint.owed, impulse, splat(fraction - 1));
}

function beginLoan(island: IslandRecord, joint: JointRecord, substep: u32): void {
  const span = spanOf(island, joint, substep);
  const motion = sub(joint.b.motion, joint.a.motion);
  const isRigid = joint.stiffness === Infinity;
  const before = errorOf(island, joint, sub(span, motion), substep) + joint.travel / f32(island.substeps);
  let error = errorOf(island, joint, span, substep);
  // The predicted error counts the last substep's change twice, so a loan in step with it would alternate for ever.
  if (isRigid && before > 0) error = max<f32>(before, error - before);
  const last = joint.lent;
  lend(joint, error, strengthOf(island, joint, error));
  // A tie's new loan arrives at its lender's velocity. At the particle's, it would be a flywheel, spun up for nothing.
  // The last tick's loan is not kept, so a tie that was taut then counts as having had this one.
  if (joint.length > 0 && joint.lent > last && (substep > 0 || before < 0)) {
    push(joint.a, scale(tangentOf(motion, normalize(span)), joint.lent - last), island.step);
    locate(island, joint.a, substep);
  }
  joint.a.settled = joint.a.motion;
}

/** Before the bodies are solved. */
export function beginJoints(island: IslandRecord, substep: u32): void {
  for (let i: u32 = 0; i < island.jointCount; i++)
    if (hasLender(island.joints[i])) beginLoan(island, island.joints[i], substep);
  for (let i: u32 = 0; i < island.jointCount; i++) {
    const joint = island.joints[i];
    if (isOnBody(joint.b)) continue;
    joint.owed = lentWeight(joint, island.step);
    if (joint.lent > 0) push(joint.a, f32x4.neg(joint.owed), island.step);
    pullTogether(island, joint, substep);
  }
  // A sweep in one direction does not converge on a light collider between a solid's heavy particles, and what it leaves
  // feeds their vibration. With a sweep back it is symmetric, and can only take energy.
  for (let i = island.jointCount; i-- > 0;) {
    const joint = island.joints[i];
    const isShared = isOnCollider(joint.b) && joint.b.jointCount > 1 && joint.stiffness === Infinity;
    if (isShared && isOnBody(joint.a) && isSolid(joint.a.body)) pullTogether(island, joint, substep);
  }
}

/** Counts an impulse on the first end, times the substep, towards the joint's force. */
function addForce(island: IslandRecord, joint: JointRecord, impulse: v128): void {
  joint.force = addProduct(
    joint.force,
    impulse,
    splat(1 / (island.step * island.step * f32(island.substeps))),
  );
}

/**
 * Applies to the lending end the impulse that the lent mass has received since the last call. That is read from its motion,
 * since a move out of an overlap is no impulse.
 */
function settleLoan(island: IslandRecord, joint: JointRecord, substep: u32): void {
  locate(island, joint.a, substep);
  const taken = addProduct(joint.owed, sub(joint.a.motion, joint.a.settled), splat(joint.lent));
  joint.a.settled = joint.a.motion;
  joint.owed = zero();
  // A body that has gone non-finite must not take the other end with it.
  if (!(dot(taken, taken) > 0 && dot(taken, taken) < Infinity)) return;
  push(joint.b, taken, island.step);
  addForce(island, joint, f32x4.neg(taken));
}

export function settleLoans(island: IslandRecord, substep: u32): void {
  for (let i: u32 = 0; i < island.jointCount; i++) {
    const joint = island.joints[i];
    if (joint.lent > 0) settleLoan(island, joint, substep);
  }
}

/** After the bodies are solved. */
export function solveJoints(island: IslandRecord, substep: u32): void {
  settleLoans(island, substep);
  for (let i: u32 = 0; i < island.jointCount; i++)
    if (isOnBody(island.joints[i].b)) pullTogether(island, island.joints[i], substep);
}

/** After the contacts. */
export function endJoints(island: IslandRecord, substep: u32): void {
  for (let i: u32 = 0; i < island.jointCount; i++) {
    const joint = island.joints[i];
    if (joint.lent > 0) settleLoan(island, joint, substep);
    if (length(joint.force) > joint.breakForce) joint.broken = 1;
  }
  for (let i: u32 = 0; i < island.bodyCount; i++)
    if (island.bodies[i].solverMass.borrows) removeLoans(island.bodies[i]);
}
