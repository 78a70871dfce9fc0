/**
 * Joints: each keeps two points at most a length apart. Solved with the true masses, a joint would only pull a light
 * particle out of its body, and the body would pull it back. So the joint lends the particle a mass μ while the body is
 * solved (mass splitting; Tonge et al. 2012). The body then holds it with the whole force, and whatever impulse the lent
 * mass has taken goes to the other end.
 *
 * μ grows with the root of the joint's error, so a slack joint leaves the body as it was, and needs no state. A force F
 * leaves an error of F h² / μ for the next substep: with μ in proportion to the error, that would alternate for ever.
 */
import { addVelocity } from '../../integrate/body-motion';
import { IslandRecord } from '../../layout/island';
import { JointEndRecord, JointRecord } from '../../layout/joint';
import { add, addProduct, dot, length, normalize, scale, splat, sub, TINY, zero } from '../../math/vector';
import { inverseEffectiveMass, isOnBody, lend, locate, push, takenByLentMass } from './ends';

/** How fast a rigid joint closes a gap that it did not gain in this substep, in m/s. */
const RECOVERY_SPEED: f32 = 2;
/** In m. Between two ends that cannot move, a smaller error than this is rounding. */
const SLOP: f32 = 1e-4;

/** From the first end to the second. */
function spanOf(island: IslandRecord, joint: JointRecord, substep: u32): v128 {
  locate(island, joint.a, substep);
  locate(island, joint.b, substep);
  return sub(joint.b.position, joint.a.position);
}

/** The most impulse, times the substep, that the spring gives at this error, or that the joint bears in a tick. */
// @inline
function strengthOf(island: IslandRecord, joint: JointRecord, error: f32): f32 {
  return (
    island.step * island.step * min<f32>(joint.stiffness * error, 2 * joint.breakForce * f32(island.substeps))
  );
}

function lendMass(island: IslandRecord, joint: JointRecord, substep: u32): void {
  const error = length(spanOf(island, joint, substep)) - joint.length;
  let mass: f32 = 0;
  if (error > 0 && error < Infinity && joint.broken === 0) {
    mass = min<f32>(joint.lendingRate * sqrt<f32>(error), joint.mostLent);
    // A soft spring moves the mass by less than the error: by x, with rate × √x × x equal to its impulse.
    const strength = strengthOf(island, joint, error);
    if (strength < mass * error)
      mass = min<f32>(mass, Mathf.cbrt(joint.lendingRate * joint.lendingRate * strength));
  }
  if (joint.broken === 0) mass = max<f32>(mass, joint.leastLent);
  lend(joint.a, mass);
  lend(joint.b, isOnBody(joint.b) ? mass : 0);
}

/**
 * The weight that `integrate` has given an end's lent mass, as an impulse times the substep, where that must be undone.
 * A rigid joint to a collider or an anchor simply carries it.
 */
function lentWeight(joint: JointRecord, end: JointEndRecord, step: f32): v128 {
  if (!isOnBody(end) || !(isOnBody(joint.b) || joint.stiffness < Infinity)) return zero();
  return scale(end.body.params.gravity, end.lent * step * step);
}

function pullTogether(island: IslandRecord, joint: JointRecord, substep: u32): void {
  const a = joint.a;
  const b = joint.b;
  const step = island.step;
  if (isOnBody(a)) push(a, f32x4.neg(lentWeight(joint, a, step)), step);
  if (isOnBody(b)) push(b, f32x4.neg(lentWeight(joint, b, step)), step);
  joint.impulse = joint.passed = zero();
  const span = spanOf(island, joint, substep);
  const error = length(span) - joint.length;
  if (!(error > 0 && error < Infinity) || joint.broken !== 0) return;
  const direction = normalize(span);
  const inverseA = inverseEffectiveMass(a, direction);
  // A collider takes at once only what the particles' own mass does. The rest comes after the body's solve.
  const share: f32 = isOnBody(b) ? 1 : max<f32>(0, 1 - a.lent * inverseA);
  const inverse = inverseA + share * inverseEffectiveMass(b, direction);
  const gained = dot(sub(b.motion, a.motion), direction);
  const closed = joint.stiffness < Infinity ? error : min<f32>(error, gained + RECOVERY_SPEED * step);
  const size = min<f32>(
    inverse > 0 ? closed / inverse : error > SLOP ? Infinity : 0,
    strengthOf(island, joint, error),
  );
  if (!(size > 0 && size < Infinity)) return;
  const impulse = scale(direction, size);
  push(a, impulse, step);
  push(b, scale(impulse, -share), step);
  joint.impulse = impulse;
  joint.passed = scale(impulse, share);
}

/** Before the bodies are solved. */
export function beginJoints(island: IslandRecord, substep: u32): void {
  for (let i: u32 = 0; i < island.bodyCount; i++) {
    const body = island.bodies[i];
    for (let k: u32 = 0; k < body.lent.count; k++) {
      const joined = body.lent.particles[k];
      joined.predicted = body.particles.position[joined.index];
      joined.impulse = zero();
      joined.lent = 0;
      joined.weighed = 0;
    }
  }
  for (let i: u32 = 0; i < island.jointCount; i++) lendMass(island, island.joints[i], substep);
  for (let i: u32 = 0; i < island.jointCount; i++) pullTogether(island, island.joints[i], substep);
}

function passImpulse(island: IslandRecord, joint: JointRecord): void {
  const step = island.step;
  let onA = sub(sub(joint.impulse, takenByLentMass(joint.a)), lentWeight(joint, joint.a, step));
  // A body that has gone non-finite must not take the other end with it.
  if (!(dot(onA, onA) < Infinity)) return;
  if (isOnBody(joint.b)) {
    const againstB = add(add(joint.impulse, takenByLentMass(joint.b)), lentWeight(joint, joint.b, step));
    island.lostMomentum = add(island.lostMomentum, sub(againstB, onA));
    onA = scale(add(onA, againstB), 0.5);
  } else {
    push(joint.b, sub(joint.passed, onA), step);
  }
  joint.force = addProduct(joint.force, onA, splat(1 / (step * step * f32(island.substeps))));
  if (length(joint.force) > joint.breakForce) joint.broken = 1;
}

/** After the bodies are solved. */
export function endJoints(island: IslandRecord): void {
  for (let i: u32 = 0; i < island.jointCount; i++) passImpulse(island, island.joints[i]);
}

/** At the end of the tick. Mass that is lent or added is not there, so the momentum that it has taken belongs to the true mass. */
export function finishJoints(island: IslandRecord): void {
  const change = scale(island.lostMomentum, 1 / (island.step * island.mass + TINY));
  const isReturned = !island.held && dot(change, change) > 0 && dot(change, change) < Infinity;
  for (let i: u32 = 0; isReturned && i < island.dynamicCount; i++)
    island.dynamics[i].velocity = add(island.dynamics[i].velocity, change);
  for (let i: u32 = 0; i < island.bodyCount; i++) {
    const body = island.bodies[i];
    body.lent.count = body.ties.count = 0;
    for (let p: u32 = 0; isReturned && p < body.particles.count; p++)
      if (body.particles.inverseMass[p] > 0) addVelocity(body, p, change);
  }
}
