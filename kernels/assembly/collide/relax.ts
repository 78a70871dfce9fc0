/**
 * Solves a body's contacts with a dynamic collider together, by sequential impulses (Catto 2005). Solved once each,
 * contacts that share a particle undo one another's friction, and what is left over rocks and spins the collider.
 * It would also walk a loaded rope round a thin pole, and keep a jelly shivering on a ball, so the contacts of ropes and
 * solids with any collider's edges and bulges are solved here too.
 */
import {
  MAX_CONTACT_LEVERAGE,
  MIN_RELAX_PASSES,
  PINCH_RECOVERY_FRACTION,
  RELAX_RESOLUTION,
  RELAX_TOLERANCE,
  RELAX_VISITS,
} from '../../tolerances/collide';
import { SoftContact } from '../layout/collide-state';
import { PairRecord } from '../layout/collider';
import {
  add,
  addProduct,
  capped,
  cross,
  dot,
  lane0,
  lane1,
  lane2,
  length,
  mul,
  normalize,
  splat,
  sub,
  sum,
  transform,
  zero,
} from '../math/vector';
import { growRows } from '../memory';
import { letsSlip } from './edges';
import { dynamicDisplacement, particleMotion, toBody, toCollider } from './frame';
import { applyReactions, inverseEffectiveMass } from './response';
import { addSoftPoint } from './rigid/soft-points';
import { addSupportedPoint, tangentOf } from './squeeze';

const MAX_SOFT_CONTACTS: u32 = 256;

/**
 * Hands the contact of the pair's `particles` and `weights` to the collider's own solver, if the corners that are free to
 * move have too little leverage to open it. `overlap` is the contact's depth before this substep. Returns whether it did.
 */
export function keepSupported(
  pair: PairRecord,
  point: v128,
  normal: v128,
  overlap: f32,
  inverseMasses: v128,
): bool {
  const fractions = pair.weights;
  const free = sum(v128.and(fractions, f32x4.gt(inverseMasses, zero())));
  if (free * MAX_CONTACT_LEVERAGE >= 1) return false;
  let particle = i32x4.extract_lane(pair.particles, 2);
  if (lane0(fractions) >= lane1(fractions) && lane0(fractions) >= lane2(fractions))
    particle = i32x4.extract_lane(pair.particles, 0);
  else if (lane1(fractions) >= lane2(fractions)) particle = i32x4.extract_lane(pair.particles, 1);
  return (
    pair.body.particles.inverseMass[particle] > 0 && addSupportedPoint(pair, particle, point, normal, overlap)
  );
}

/** Keeps that contact for `relaxContacts`, with the pair's `reaction` as its impulse so far. */
export function keepContact(
  pair: PairRecord,
  point: v128,
  normal: v128,
  overlap: f32,
  inverseMasses: v128,
): void {
  const state = pair.body.collide;
  if (pair.dynamic) addSoftPoint(pair, point, normal, overlap, inverseMasses);
  if (pair.contactCount === MAX_SOFT_CONTACTS) return;
  state.softContacts = growRows(pair.body, state.softContacts, state.softContactCount + 1);
  const contact = state.softContacts[state.softContactCount++];
  pair.contactCount++;
  contact.particles = pair.particles;
  contact.fractions = pair.weights;
  contact.inverseMasses = inverseMasses;
  contact.point = point;
  contact.normal = normal;
  contact.impulse = toCollider(pair, pair.reaction);
  contact.leastMotion = min<f32>(overlap, 0);
  contact.weight = dot(pair.weights, mul(pair.weights, inverseMasses));
  const isFinal = overlap > pair.thickness || letsSlip(pair);
  contact.normalMass = isFinal ? 0 : 1 / (contact.weight + inverseEffectiveMass(pair, point, normal));
}

/** How the contact's point of the body has moved in this substep, as the collider sees it. */
// @inline
function motionOf(pair: PairRecord, contact: SoftContact): v128 {
  const moved = transform(
    particleMotion(pair, i32x4.extract_lane(contact.particles, 0)),
    particleMotion(pair, i32x4.extract_lane(contact.particles, 1)),
    particleMotion(pair, i32x4.extract_lane(contact.particles, 2)),
    contact.fractions,
  );
  return pair.dynamic ? sub(moved, dynamicDisplacement(pair, contact.point)) : moved;
}

/** Whether the colliders that came after a dynamic one have pushed the body back into it. */
export function isPinched(pair: PairRecord): bool {
  for (let i: u32 = 0; i < pair.contactCount; i++) {
    const contact = pair.body.collide.softContacts[pair.firstContact + i];
    const undone = contact.leastMotion - dot(motionOf(pair, contact), contact.normal);
    if (undone > PINCH_RECOVERY_FRACTION * pair.recovery) return true;
  }
  return false;
}

/** Returns the change in its impulse. */
function relaxContact(pair: PairRecord, contact: SoftContact): v128 {
  const normal = contact.normal;
  const motion = motionOf(pair, contact);
  const load = max<f32>(
    0,
    dot(contact.impulse, normal) + (contact.leastMotion - dot(motion, normal)) * contact.normalMass,
  );
  const slide = tangentOf(motion, normal);
  const k = contact.weight + inverseEffectiveMass(pair, contact.point, normalize(slide));
  const friction = capped(
    addProduct(tangentOf(contact.impulse, normal), slide, splat(-1 / k)),
    pair.friction * load,
  );
  const change = sub(addProduct(friction, normal, splat(load)), contact.impulse);
  // A body that has gone non-finite must not take the collider with it.
  if (!(dot(change, change) > 0 && dot(change, change) < Infinity)) return zero();
  contact.impulse = add(contact.impulse, change);
  pair.push = sub(pair.push, change);
  pair.torque = sub(pair.torque, cross(contact.point, change));
  pair.reaction = toBody(pair, change);
  if (pair.dynamic && length(change) * contact.weight > pair.thickness) pair.body.collide.strayed = true;
  applyReactions(pair, contact.particles, contact.fractions, contact.inverseMasses);
  return change;
}

export function relaxContacts(pair: PairRecord): void {
  const rigid = pair.collider;
  const state = pair.body.collide;
  const count = pair.contactCount;
  if (count < 2) return;
  pair.depenetration = zero();
  const tolerance =
    RELAX_RESOLUTION +
    RELAX_TOLERANCE *
      (pair.dynamic ? length(rigid.velocity) + length(rigid.angularVelocity) * rigid.extent : 0) *
      pair.body.params.step;
  for (let passes = max<u32>(MIN_RELAX_PASSES, RELAX_VISITS / count); passes > 0; passes--) {
    let settled = true;
    for (let i: u32 = 0; i < count; i++) {
      const contact = state.softContacts[pair.firstContact + i];
      if (contact.normalMass === 0) continue;
      if (length(relaxContact(pair, contact)) > tolerance * contact.normalMass) settled = false;
    }
    if (settled) break;
  }
}
