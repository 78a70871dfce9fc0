/**
 * One sweep leaves some contacts unresolved: those under an impact, a squeeze or a penetration. They are listed, and
 * visited again to keep a minimum gap (the core), to pass on support (`supported.ts`), and to clamp separation velocity.
 */
import { RESTORED_CORE_FRACTION, SEPARATION_SPEED } from '../../tolerances/self-collide';
import { Contact, ContactKind, ContactPair } from '../layout/contact-pair';
import { Candidate } from '../layout/search';
import { add, addProduct, dot, mul, scale, spread0, spread1, spread2, spread3, sub } from '../math/vector';
import { List } from '../memory';
import { reportPush, separationIn } from './contacts';
import { correction, distribute } from './response';

/** The lanes of a row that belong to the pair's first body. */
// @inline
export function firstLanes(pair: ContactPair): v128 {
  return i32x4(-1, pair.kind === ContactKind.edgeEdge ? -1 : 0, 0, 0);
}

function weightedSum(
  pair: ContactPair,
  first: List<v128>,
  second: List<v128>,
  contact: Contact,
  weights: v128,
): v128 {
  const row = changetype<Candidate>(contact);
  const either = pair.kind === ContactKind.edgeEdge ? first : second;
  return add(
    addProduct(mul(first[row.a], spread0(weights)), either[row.b], spread1(weights)),
    addProduct(mul(second[row.c], spread2(weights)), second[row.d], spread3(weights)),
  );
}

function spread(
  pair: ContactPair,
  first: List<v128>,
  second: List<v128>,
  contact: Contact,
  moves: v128,
  change: v128,
): void {
  distribute(
    first,
    pair.kind === ContactKind.edgeEdge ? first : second,
    second,
    changetype<Candidate>(contact),
    moves,
    change,
  );
}

/** Along the contact's normal, in m. */
export function separationOf(pair: ContactPair, contact: Contact): f32 {
  const edges = pair.kind === ContactKind.edgeEdge;
  return dot(
    contact.normal,
    separationIn(pair, pair.first.particles.position, pair.second.particles.position, contact, edges),
  );
}

/** The weighted sum of the moves of a contact's particles in this substep. */
export function movedBy(pair: ContactPair, contact: Contact, weights: v128): v128 {
  const first = pair.first.particles;
  const second = pair.second.particles;
  return sub(
    weightedSum(pair, first.position, second.position, contact, weights),
    weightedSum(pair, first.previous, second.previous, contact, weights),
  );
}

/** Opens the core by `depth`, with friction. */
export function restoreCoreGap(
  pair: ContactPair,
  contact: Contact,
  moves: v128,
  mass: f32,
  depth: f32,
): void {
  const push = correction(pair, contact.normal, depth, movedBy(pair, contact, contact.weights));
  spread(pair, pair.first.particles.position, pair.second.particles.position, contact, moves, push);
  reportPush(pair, contact, push, depth, mass, pair.kind === ContactKind.edgeEdge);
}

/** Restores the core gaps that later contacts have closed, and returns whether there were any. */
export function enforceCoreGaps(pair: ContactPair): bool {
  if (pair.kind === ContactKind.particles) return false;
  let closed = false;
  for (let i = pair.unresolvedCount; i-- > 0;) {
    const contact = pair.contacts[pair.unresolved[i]];
    const depth = contact.core - separationOf(pair, contact);
    if (!(depth > (1 - RESTORED_CORE_FRACTION) * abs<f32>(contact.core))) continue;
    restoreCoreGap(pair, contact, contact.moves, contact.mass, depth);
    closed = true;
  }
  return closed;
}

/** Takes back the speed that recovery gave, so that overlaps part without flying apart (Müller et al. 2020). */
export function clampSeparationVelocity(pair: ContactPair): bool {
  const first = pair.first.particles.velocity;
  const second = pair.second.particles.velocity;
  for (let i = pair.unresolvedCount; i-- > 0;) {
    const contact = pair.contacts[pair.unresolved[i]];
    if (!contact.recovered) continue;
    const excess =
      dot(weightedSum(pair, first, second, contact, contact.weights), contact.normal) - SEPARATION_SPEED;
    if (excess > 0) spread(pair, first, second, contact, contact.moves, scale(contact.normal, -excess));
  }
  return false;
}
