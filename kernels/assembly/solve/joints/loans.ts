/**
 * A joint from a body to a collider or an anchor lends the body's particles a mass λ out of that other end (mass splitting;
 * Tonge et al. 2012). The rigid end is then the last mass of the body's own chains, and a string stops a falling crate in
 * one solve. Afterwards, the impulse that the lent mass has taken goes back to the lender.
 *
 * λ grows with the root of the joint's error, so a slack joint leaves the body as it was, and needs no state. A force F
 * leaves an error of F h² / λ for the next substep: with λ in proportion to the error, that would alternate for ever.
 */
import {
  FULL_LOAN_ERROR_PER_SIZE,
  JOINT_LOAD_ACCELERATION,
  MAX_FULL_LOAN_ERROR,
  MIN_ANCHOR_LOAD,
  MIN_FULL_LOAN_ERROR,
} from '../../../tolerances/solve';
import { IslandRecord } from '../../layout/island';
import { JointEndRecord, JointRecord } from '../../layout/joint';
import { clamp, dot, length, mul, scale, sub, sum, TINY, turn, zero } from '../../math/vector';
import { growList } from '../../memory';
import { cornersOf, isOnBody, isOnCollider, particleAt, weightAt } from './ends';

// @inline
export function hasLender(joint: JointRecord): bool {
  return isOnBody(joint.a) && !isOnBody(joint.b);
}

/** How far an end's particles are from the first of them at rest, on average, in m. */
function spreadOf(end: JointEndRecord): f32 {
  const rest = end.body.particles.rest;
  const first = rest[particleAt(end, ctz(cornersOf(end)))];
  let spread: f32 = 0;
  for (let corners = cornersOf(end); corners; corners &= corners - 1)
    spread += weightAt(end, ctz(corners)) * length(sub(rest[particleAt(end, ctz(corners))], first));
  return spread;
}

/** The least mass that a point of a dynamic collider shows in any direction: 1 over the greatest eigenvalue of 1/m − r× I⁻¹ r×. */
function leastEffectiveMass(end: JointEndRecord): f32 {
  // The squares of a needle's inverse moments would overflow, so they are taken as fractions of their sum.
  const total = sum(end.collider.inverseInertia) + TINY;
  const inverse = scale(end.collider.inverseInertia, 1 / total);
  const squares = mul(end.place, end.place);
  const half: f32 = 0.5 * (sum(inverse) * sum(squares) - dot(inverse, squares));
  const product = sum(squares) * dot(squares, mul(turn(inverse), turn(turn(inverse))));
  return 1 / (end.collider.inverseMass + total * (half + sqrt<f32>(max<f32>(0, half * half - product))));
}

function markBorrowers(end: JointEndRecord): void {
  const masses = end.body.solverMass;
  if (!masses.borrows) {
    const words = end.body.particles.count / 32 + 1;
    masses.borrowers = growList(end.body, masses.borrowers, words);
    masses.borrowers.fillBytes(0, words);
    masses.borrows = true;
  }
  for (let corners = cornersOf(end); corners; corners &= corners - 1) {
    const p = particleAt(end, ctz(corners));
    if (end.body.particles.inverseMass[p] > 0) masses.borrowers[p / 32] |= 1 << p;
  }
}

/** Decides, for a tick, how much the joint may lend. */
export function planLoan(island: IslandRecord, joint: JointRecord): void {
  const b = joint.b;
  let load = (joint.mostLent = max<f32>(island.mass, MIN_ANCHOR_LOAD));
  if (isOnCollider(b)) {
    load = 1 / (b.collider.inverseMass * f32(b.jointCount));
    joint.mostLent = leastEffectiveMass(b) / f32(b.jointCount);
  }
  const size = joint.length + spreadOf(joint.a) + (load * JOINT_LOAD_ACCELERATION) / joint.stiffness;
  const error = clamp(FULL_LOAN_ERROR_PER_SIZE * size, MIN_FULL_LOAN_ERROR, MAX_FULL_LOAN_ERROR);
  joint.lendingRate = load / sqrt<f32>(error);
  // A ball joint on one particle is never slack, and has nothing to turn.
  joint.leastLent = error === MIN_FULL_LOAN_ERROR && joint.stiffness === Infinity ? joint.mostLent : 0;
  markBorrowers(joint.a);
}

/** Adds the loan to the solver masses of the first end. `strength` is the most impulse of the joint, times the substep. */
export function lend(joint: JointRecord, error: f32, strength: f32): void {
  let mass: f32 = 0;
  if (error > 0 && error < Infinity) {
    mass = min<f32>(joint.lendingRate * sqrt<f32>(error), joint.mostLent);
    // A soft spring moves the mass by less than the error: by x, with rate × √x × x equal to its impulse.
    if (strength < mass * error)
      mass = min<f32>(mass, Mathf.cbrt(joint.lendingRate * joint.lendingRate * strength));
  }
  mass = joint.broken ? 0 : max<f32>(mass, joint.leastLent);
  const end = joint.a;
  if (mass !== joint.lent) end.body.solverMass.stale = true;
  joint.lent = mass;
  const inverseMass = end.body.particles.inverseMass;
  for (let corners = cornersOf(end); corners; corners &= corners - 1) {
    const p = particleAt(end, ctz(corners));
    // Only the borrowers get their masses back, so a pin must not be written to, even by a fault.
    if (inverseMass[p] > 0) inverseMass[p] /= 1 + inverseMass[p] * mass * weightAt(end, ctz(corners));
  }
}

/**
 * The impulse times the substep that gravity has given the lent mass in the prediction, where that must be undone. A
 * ball joint carries that weight itself. On a tie it would slide down sideways, and pump the rope each time it went taut.
 */
export function lentWeight(joint: JointRecord, step: f32): v128 {
  return (joint.stiffness < Infinity || joint.length > 0) && joint.lent > 0
    ? scale(joint.a.body.params.gravity, joint.lent * step * step)
    : zero();
}
