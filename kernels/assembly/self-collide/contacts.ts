/**
 * Solves a pair's list of linear contacts. Each starts the substep with a fraction of its last push (warm starting), and its
 * friction pulls towards the place where it began to stick, so that the error of one sweep does not add up to creep.
 */
import {
  CORE_GAP_FRACTION,
  DEEP_CONTACT_FRACTION,
  FRICTION_ANCHOR_SLACK,
  SEPARATION_SPEED,
} from '../../tolerances/self-collide';
import { isSlung, withoutLevers } from '../collide/levers';
import { Contact, ContactKind, ContactPair } from '../layout/contact-pair';
import { addLoad, loadOf } from '../layout/load';
import { Candidate } from '../layout/search';
import {
  addProduct,
  div,
  dot,
  lane0,
  lane1,
  lesser,
  mix,
  mul,
  scale,
  splat,
  spread1,
  spread3,
  sub,
  sums,
  zero,
} from '../math/vector';
import { growList, growRows, List } from '../memory';
import { spanR } from './closest';
import { distribute, inverseEffectiveMassOf, movesOf, targetOf } from './response';

/** The most contacts that are kept for each particle. It bounds the memory when a body is crushed to a point. */
const MAX_CONTACTS: u32 = 8;

/** The row after the pair's contacts. */
// @inline
export function nextContact(pair: ContactPair): Contact {
  pair.contacts = growRows(pair.owner, pair.contacts, pair.contactCount + 1);
  return pair.contacts[pair.contactCount];
}

// @inline
export function hasRoomForContact(pair: ContactPair): bool {
  return pair.contactCount < MAX_CONTACTS * (pair.first.particles.count + pair.second.particles.count);
}

export function addUnresolved(pair: ContactPair, index: u32): void {
  pair.unresolved = growList(pair.owner, pair.unresolved, pair.unresolvedCount + 1);
  pair.unresolved[pair.unresolvedCount++] = index;
  pair.contacts[index].hasYielded = 0;
  pair.owner.contact.unresolved = true;
}

// @inline
export function bearsLoad(contact: Contact): bool {
  return v128.any_true(contact.push);
}

/** The line from the second feature's point to the first's, in two lists of positions. */
// @inline
export function separationIn(
  pair: ContactPair,
  first: List<v128>,
  second: List<v128>,
  contact: Contact,
  edges: bool,
): v128 {
  const row = changetype<Candidate>(contact);
  const u = edges ? sub(first[row.b], first[row.a]) : sub(second[row.b], second[row.c]);
  const along = addProduct(spanR(pair, first, second, row), u, spread1(contact.weights));
  return addProduct(along, sub(second[row.d], second[row.c]), spread3(contact.weights));
}

/**
 * Sets `moves` and `gain`: each particle moves by its weight over its mass, which keeps momentum. Returns the weight of
 * the particles that are not pinned, up to 1.
 */
// @inline
export function weigh(pair: ContactPair, contact: Contact, edges: bool): f32 {
  const row = changetype<Candidate>(contact);
  const first = pair.first.particles.inverseMass;
  const second = pair.second.particles.inverseMass;
  const weights = contact.weights;
  let inverseMasses = f32x4(first[row.a], (edges ? first : second)[row.b], second[row.c], second[row.d]);
  if (isSlung(pair.first) || isSlung(pair.second)) inverseMasses = withoutLevers(weights, inverseMasses);
  const moves = (contact.moves = movesOf(weights, mul(weights, inverseMasses)));
  const free = v128.and(f32x4.abs(weights), f32x4.gt(inverseMasses, zero()));
  const totals = lesser(sums(mul(weights, moves), free, free, free), splat(1));
  contact.gain = lane0(totals);
  contact.mass = lane0(div(totals, inverseEffectiveMassOf(weights, mul(weights, inverseMasses))));
  return lane1(totals);
}

/** Changes a contact's separation. */
// @inline
export function moveApart(pair: ContactPair, contact: Contact, change: v128, edges: bool): void {
  const first = pair.first.particles.position;
  const second = pair.second.particles.position;
  distribute(first, edges ? first : second, second, changetype<Candidate>(contact), contact.moves, change);
}

/** Counts a push that moves `mass` towards the report of two bodies' contact. */
// @inline
export function reportPush(
  pair: ContactPair,
  contact: Contact,
  push: v128,
  depth: f32,
  mass: f32,
  edges: bool,
): void {
  pair.impulse = addProduct(pair.impulse, push, splat(mass));
  if (!pair.sampled) return;
  const row = changetype<Candidate>(contact);
  const position = pair.first.particles.position;
  const point = edges ? mix(position[row.a], position[row.b], lane1(contact.weights)) : position[row.a];
  addLoad(loadOf(pair), point, contact.normal, depth * mass);
}

/**
 * Replaces a contact's push. With no push the separation would be `to`, and at the start of the substep it was
 * `before`. Returns whether the contact must be visited again.
 */
// @inline
export function solveContact(pair: ContactPair, contact: Contact, to: v128, before: f32, edges: bool): bool {
  const normal = contact.normal;
  const gap = contact.gap;
  const target = targetOf(pair, gap, before);
  const depth = target - dot(normal, to);
  let push = zero();
  if (depth > 0) {
    // Coulomb's law allows μ × depth against sliding (Macklin et al. 2014). Past that, the anchor is dragged along.
    const moved = sub(to, contact.anchor);
    const slid = sub(moved, scale(normal, dot(moved, normal)));
    const grip = div(splat(pair.friction * depth), f32x4.sqrt(splat(dot(slid, slid))));
    push = sub(scale(normal, depth), mul(slid, lesser(splat(1), grip)));
    contact.anchor = sub(
      to,
      mul(slid, lesser(splat(1), scale(grip, pair.hasRope ? 1 : FRICTION_ANCHOR_SLACK))),
    );
    reportPush(pair, contact, push, depth, contact.mass, edges);
  }
  moveApart(pair, contact, sub(push, contact.push), edges);
  contact.push = push;
  const recovering = target - before > SEPARATION_SPEED * pair.step;
  if (!(recovering ? depth > -gap : depth > DEEP_CONTACT_FRACTION * gap)) return false;
  pair.first.solverMass.needsSupports = pair.second.solverMass.needsSupports = true;
  contact.core = min<f32>(CORE_GAP_FRACTION * gap, target);
  contact.recovered = u32(recovering && depth > 0);
  return true;
}

// @inline
function solveAll(pair: ContactPair, edges: bool): void {
  const first = pair.first.particles;
  const second = pair.second.particles;
  for (let i: u32 = 0, count = pair.contactCount; i < count; i++) {
    const contact = pair.contacts[i];
    const pushed = separationIn(pair, first.position, second.position, contact, edges);
    const to = sub(pushed, scale(contact.push, contact.gain));
    const isLoaded = bearsLoad(contact);
    if (!isLoaded && !(dot(contact.normal, to) < contact.gap)) continue;
    const from = separationIn(pair, first.previous, second.previous, contact, edges);
    if (!isLoaded) contact.anchor = from;
    if (solveContact(pair, contact, to, dot(contact.normal, from), edges)) addUnresolved(pair, i);
  }
}

export function solveContacts(pair: ContactPair): void {
  if (pair.kind === ContactKind.edgeEdge) solveAll(pair, true);
  else solveAll(pair, false);
}
