/** Passes a collider's support on through the layers that lie on it, by their unresolved contacts. */
import { MAX_CONTACT_LEVERAGE } from '../../tolerances/collide';
import { applyRecoil } from '../collide/dynamic';
import { BodyRecord } from '../layout/body';
import { Contact, ContactKind, ContactPair } from '../layout/contact-pair';
import { PairRecord } from '../layout/collider';
import { laneAt } from '../math/lanes';
import { add, dot, lane3, length, mix, scale, sum, TINY, zero } from '../math/vector';
import { List } from '../memory';
import {
  addSupport,
  alongSupport,
  beginSupports,
  firmnessOf,
  ON_PIN,
  supportAgainst,
} from '../solve/mass/support';
import { reportPush } from './contacts';
import { movesOf } from './response';
import { firstLanes, movedBy, restoreCoreGap, separationOf } from './unresolved';

function sizeOf(moves: v128): f32 {
  const sizes = f32x4.abs(moves);
  return sum(sizes) + lane3(sizes);
}

/** A bit for each particle that takes part on one side of a contact. */
// @inline
function lanesOn(pair: ContactPair, contact: Contact, isFirst: bool): u32 {
  const side = isFirst ? firstLanes(pair) : v128.not(firstLanes(pair));
  return i32x4.bitmask(v128.and(side, f32x4.ne(contact.weights, zero())));
}

// @inline
function pushOn(contact: Contact, isFirst: bool): v128 {
  return isFirst ? contact.normal : f32x4.neg(contact.normal);
}

// @inline
function weightAt(contact: Contact, lane: u32): f32 {
  return laneAt(changetype<usize>(contact) + offsetof<Contact>('weights'), lane);
}

/** The firmest support of the particles on one side of a contact, against the contact's push. */
function supportOf(pair: ContactPair, contact: Contact, isFirst: bool): usize {
  const body = isFirst ? pair.first : pair.second;
  let firmest: usize = 0;
  for (let lanes = lanesOn(pair, contact, isFirst); lanes; lanes &= lanes - 1) {
    const support = supportAgainst(
      body,
      changetype<List<u32>>(contact)[ctz(lanes)],
      pushOn(contact, isFirst),
    );
    if (firmnessOf(support) > firmnessOf(firmest)) firmest = support;
  }
  return firmest;
}

/** Positive if the first of two supports holds better, and negative if the second does. Of two with a mass, the heavier does. */
function advantageOf(first: usize, second: usize): i32 {
  if (firmnessOf(first) !== 1 || firmnessOf(second) !== 1) return firmnessOf(first) - firmnessOf(second);
  const one = changetype<PairRecord>(first).collider;
  const other = changetype<PairRecord>(second).collider;
  return one === other ? 0 : one.inverseMass <= other.inverseMass ? 1 : -1;
}

/** Whether one side of a contact is so near a pin that it cannot make way. */
function isOnPin(pair: ContactPair, contact: Contact, isFirst: bool): bool {
  const body = isFirst ? pair.first : pair.second;
  let free: f32 = 0;
  for (let lanes = lanesOn(pair, contact, isFirst); lanes; lanes &= lanes - 1)
    if (body.particles.inverseMass[changetype<List<u32>>(contact)[ctz(lanes)]] > 0)
      free += abs(weightAt(contact, ctz(lanes)));
  return free < 1 / MAX_CONTACT_LEVERAGE;
}

/** One side of a contact now lies on the other, and so on that one's support. */
function inheritSupport(pair: ContactPair, contact: Contact, isFirst: bool, support: PairRecord): void {
  const body = isFirst ? pair.first : pair.second;
  beginSupports(body);
  for (let lanes = lanesOn(pair, contact, isFirst); lanes; lanes &= lanes - 1)
    addSupport(body, changetype<List<u32>>(contact)[ctz(lanes)], support, pushOn(contact, isFirst));
}

// @inline
function bodyAt(pair: ContactPair, lane: u32): BodyRecord {
  return i32x4.bitmask(firstLanes(pair)) & (1 << lane) ? pair.first : pair.second;
}

/** The part of the contact's normal, times a lane's weight, that the lane's particle is free to move along. */
function freeGradient(pair: ContactPair, contact: Contact, lane: u32): v128 {
  return alongSupport(
    bodyAt(pair, lane),
    changetype<List<u32>>(contact)[lane],
    scale(contact.normal, weightAt(contact, lane)),
  );
}

/**
 * Opens a core that is wedged at a slant against a collider. With the gradients gᵢ projected on to the supports, particle i
 * moves by wᵢ gᵢ × depth / Σ wⱼ |gⱼ|², so no collider has anything to undo.
 */
function slideApart(pair: ContactPair, contact: Contact, depth: f32): void {
  const particles = changetype<List<u32>>(contact);
  let weight = TINY;
  let greatest: f32 = 0;
  for (let lane: u32 = 0; lane < 4; lane++) {
    const size = length(freeGradient(pair, contact, lane));
    const move = bodyAt(pair, lane).particles.inverseMass[particles[lane]] * size;
    weight += move * size;
    greatest = max(greatest, move);
  }
  const impulse = depth / max(weight, greatest / MAX_CONTACT_LEVERAGE);
  for (let lane: u32 = 0; lane < 4; lane++) {
    const body = bodyAt(pair, lane);
    const p = particles[lane];
    const move = scale(freeGradient(pair, contact, lane), body.particles.inverseMass[p] * impulse);
    body.particles.position[p] = add(body.particles.position[p], move);
    if (length(move) > contact.core) body.collide.strayed = true;
  }
  reportPush(pair, contact, contact.normal, 1, impulse, pair.kind === ContactKind.edgeEdge);
}

/** The deepest that the colliders have closed a core in the island that is being solved, in m. */
let deepest: f32 = 0;

export function forgetClosedGaps(): void {
  deepest = 0;
}

/** Comes before `enforceSupportedGaps`, and returns whether that has anything to do. */
export function measureClosedGaps(pair: ContactPair): bool {
  for (let i: u32 = 0; pair.kind !== ContactKind.particles && i < pair.unresolvedCount; i++) {
    const contact = pair.contacts[pair.unresolved[i]];
    const depth = contact.core - separationOf(pair, contact);
    if (depth > deepest) deepest = depth;
  }
  return deepest > 0;
}

/**
 * Restores the core gaps that the colliders have closed: the side with the weaker support makes way. Returns whether
 * a layer rose by more than recovery makes up for, since that may close the gap above it. A contact yields once in a
 * substep: crossed layers would lift each other in turn, and take any momentum from the support.
 */
export function enforceSupportedGaps(pair: ContactPair): bool {
  if (pair.kind === ContactKind.particles) return false;
  let closed = false;
  for (let i: u32 = 0; i < pair.unresolvedCount; i++) {
    const contact = pair.contacts[pair.unresolved[i]];
    const depth = contact.core - separationOf(pair, contact);
    if (!(depth > 0) || contact.hasYielded) continue;
    // A layer need rise no more than the one below. Any more comes of the contacts' levers, and would grow with each.
    if (depth > deepest + abs(contact.core)) continue;
    let first = supportOf(pair, contact, true);
    let second = supportOf(pair, contact, false);
    if (!first && !second) {
      if (isOnPin(pair, contact, true)) first = ON_PIN;
      if (isOnPin(pair, contact, false)) second = ON_PIN;
    }
    const advantage = advantageOf(first, second);
    if (!first && !second) slideApart(pair, contact, depth);
    if (advantage === 0) continue;
    contact.hasYielded = 1;
    if (depth > pair.recovery) closed = true;
    const weaker = advantage > 0 ? v128.not(firstLanes(pair)) : firstLanes(pair);
    const fractions = v128.and(contact.moves, weaker);
    let moves = movesOf(contact.weights, fractions);
    let mass = (contact.mass * sizeOf(moves)) / (sizeOf(fractions) + TINY);
    const support = changetype<PairRecord>(advantage > 0 ? first : second);
    if (support.dynamic) {
      // The supported side goes back with its collider: all the way, if the other is a pin.
      const weight: f32 = mass > 0 ? 1 / mass : 0;
      const closer = -dot(contact.normal, movedBy(pair, contact, v128.and(contact.weights, weaker)));
      const yielded =
        applyRecoil(support, pushOn(contact, advantage > 0), depth, weight, closer, pair.first.params.step) /
        depth;
      moves = mix(movesOf(contact.weights, v128.andnot(contact.moves, weaker)), moves, yielded);
      mass *= yielded;
    }
    restoreCoreGap(pair, contact, moves, mass, depth);
    inheritSupport(pair, contact, advantage < 0, support);
    if (depth > contact.core) (advantage < 0 ? pair.first : pair.second).collide.strayed = true;
  }
  return closed;
}
