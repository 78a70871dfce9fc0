/** Carries a contact's push and friction anchor from one substep, one list and one tick to the next. */
import {
  BLOWN_UP_DISTANCE,
  IMPACT_PUSH_FRACTION,
  IMPACT_WARM_START_FRACTION,
  WARM_START_FRACTION,
} from '../../tolerances/self-collide';
import { BodyRecord } from '../layout/body';
import { Contact, ContactKind, ContactPair } from '../layout/contact-pair';
import { Candidate } from '../layout/search';
import { dot, length, scale, sub, zero } from '../math/vector';
import { growList, List } from '../memory';
import { bearsLoad, moveApart, separationIn, weigh } from './contacts';

/** Whether a contact is part of the state between ticks. */
export function isRemembered(contact: Contact): bool {
  return (
    bearsLoad(contact) &&
    dot(contact.push, contact.push) + dot(contact.anchor, contact.anchor) <
      BLOWN_UP_DISTANCE * BLOWN_UP_DISTANCE
  );
}

/** Starts a tick with the contacts that bore a load at the end of the last. The particles may have changed since. */
export function resumeContacts(pair: ContactPair): void {
  const edges = pair.kind === ContactKind.edgeEdge;
  const firstCount = pair.first.particles.count;
  const secondCount = pair.second.particles.count;
  const counts = i32x4(firstCount, edges ? firstCount : secondCount, secondCount, secondCount);
  // A push is a force times h².
  const ratio = min<f32>(2, pair.owner.params.step / pair.step);
  for (let i: u32 = 0; i < pair.contactCount; i++) {
    const contact = pair.contacts[i];
    const lasts = isRemembered(contact) && i32x4.all_true(i32x4.lt_u(contact.particles, counts));
    contact.push = lasts ? scale(contact.push, ratio * ratio) : zero();
  }
}

// @inline
function massesChange(body: BodyRecord): bool {
  return body.solverMass.measuring || body.solverMass.borrows;
}

export function warmStart(pair: ContactPair, isFirst: bool): void {
  const impact = IMPACT_PUSH_FRACTION * (pair.first.params.thickness + pair.second.params.thickness);
  const edges = pair.kind === ContactKind.edgeEdge;
  const isMeasuring = massesChange(pair.first) || massesChange(pair.second);
  for (let i: u32 = 0, count = pair.contactCount; i < count; i++) {
    const contact = pair.contacts[i];
    // Masses change between ticks, and while added mass is being adapted.
    if (isFirst ? bearsLoad(contact) : isMeasuring) weigh(pair, contact, edges);
    if (!bearsLoad(contact)) continue;
    const isImpact = dot(contact.push, contact.push) > impact * impact;
    if (isImpact)
      contact.anchor = separationIn(
        pair,
        pair.first.particles.previous,
        pair.second.particles.previous,
        contact,
        edges,
      );
    contact.push = scale(contact.push, isImpact ? IMPACT_WARM_START_FRACTION : WARM_START_FRACTION);
    moveApart(pair, contact, contact.push, edges);
  }
}

/** Makes room in the owner's `heads` for the first body's particles. */
export function reserveHeads(pair: ContactPair): List<u32> {
  const owner = pair.owner;
  return (owner.contact.heads = growList(owner, owner.contact.heads, pair.first.particles.count));
}

/** Empties the pair's list, and keeps what bore a load in `oldContacts`, by first particle. Returns how many rows that has. */
export function indexOldContacts(pair: ContactPair): u32 {
  const count = pair.contactCount;
  const old = pair.contacts;
  pair.contacts = pair.oldContacts;
  pair.oldContacts = old;
  pair.contactCount = 0;
  const heads = reserveHeads(pair);
  for (let i: u32 = 0; i < count; i++) {
    if (!bearsLoad(old[i])) {
      old[i].particles = zero();
      continue;
    }
    const a = changetype<Candidate>(old[i]).a;
    old[i].link = heads[a];
    heads[a] = i + 1;
  }
  return count;
}

/** The old contact with the same particles that bore a load, counted from 1; or 0. */
function findOld(pair: ContactPair, particles: v128): u32 {
  let link = pair.owner.contact.heads[i32x4.extract_lane(particles, 0)];
  while (link !== 0 && v128.any_true(v128.xor(pair.oldContacts[link - 1].particles, particles)))
    link = pair.oldContacts[link - 1].link;
  return link;
}

/** Whether these particles were last pushed against `normal`: their load has since forced them through each other. */
export function hasCrossed(pair: ContactPair, particles: v128, normal: v128): bool {
  const link = findOld(pair, particles);
  if (link === 0) return false;
  const push = pair.oldContacts[link - 1].push;
  return dot(push, normal) < -0.5 * length(push);
}

/** Takes back the warm start of the old contact with the same particles, and returns how far that is from its anchor. */
export function takeOverSlip(pair: ContactPair, contact: Contact, edges: bool): v128 {
  const link = findOld(pair, contact.particles);
  if (link === 0) return zero();
  const old = pair.oldContacts[link - 1];
  moveApart(pair, old, f32x4.neg(old.push), edges);
  old.push = zero();
  return sub(
    separationIn(pair, pair.first.particles.previous, pair.second.particles.previous, old, edges),
    old.anchor,
  );
}

/** Takes back the warm start of the old contacts that have ended. */
export function dropOldContacts(pair: ContactPair, count: u32): void {
  for (let i: u32 = 0; i < count; i++) {
    const old = pair.oldContacts[i];
    pair.owner.contact.heads[changetype<Candidate>(old).a] = 0;
    if (bearsLoad(old)) moveApart(pair, old, f32x4.neg(old.push), pair.kind === ContactKind.edgeEdge);
  }
}
