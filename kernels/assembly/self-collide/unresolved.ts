/**
 * One sweep leaves some contacts unresolved: those under an impact, a squeeze or a penetration. They are listed, and
 * visited again to keep a minimum gap (the core), to pass on a collider's support, and to clamp separation velocity.
 */
import { Contact, ContactKind, ContactPair } from '../layout/contact-pair';
import { Candidate } from '../layout/search';
import {
  add,
  addProduct,
  div,
  dot,
  lane0,
  lane1,
  lane3,
  mul,
  scale,
  spread0,
  spread1,
  spread2,
  spread3,
  sub,
  sum,
  sums,
  TINY,
  zero,
} from '../math/vector';
import { List } from '../memory';
import { reportPush, SEPARATION_SPEED } from './contacts';
import { correction, distribute, movesOf } from './response';

/** A core gap counts as restored at this share of its width. */
const OPEN: f32 = 0.9;

/** The lanes of a row that belong to the pair's first body. */
// @inline
function firstLanes(pair: ContactPair): v128 {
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

/** The first side's part of the separation along the normal, and the second's, in the first two lanes. */
function heightsOf(pair: ContactPair, contact: Contact): v128 {
  const row = changetype<Candidate>(contact);
  const first = pair.first.particles.position;
  const second = pair.second.particles.position;
  const a = mul(first[row.a], spread0(contact.weights));
  const others = addProduct(
    mul(second[row.c], spread2(contact.weights)),
    second[row.d],
    spread3(contact.weights),
  );
  const edges = pair.kind === ContactKind.edgeEdge;
  const b = mul((edges ? first : second)[row.b], spread1(contact.weights));
  const one = mul(contact.normal, add(edges ? add(a, b) : a, pair.offset));
  const other = mul(contact.normal, edges ? others : add(others, b));
  return sums(one, other, one, other);
}

/** Opens the core by `depth`, with friction. */
function restoreCoreGap(pair: ContactPair, contact: Contact, moves: v128, mass: f32, depth: f32): void {
  const first = pair.first;
  const second = pair.second;
  const moved = sub(
    weightedSum(pair, first.particles.position, second.particles.position, contact, contact.weights),
    weightedSum(pair, first.particles.previous, second.particles.previous, contact, contact.weights),
  );
  const push = correction(pair, contact.normal, depth, moved);
  spread(pair, first.particles.position, second.particles.position, contact, moves, push);
  reportPush(pair, contact, push, depth, mass, pair.kind === ContactKind.edgeEdge);
}

/** Restores the core gaps that later contacts have closed, and returns whether there were any. */
export function enforceCoreGaps(pair: ContactPair): bool {
  if (pair.kind === ContactKind.particles) return false;
  let closed = false;
  for (let i = pair.unresolvedCount; i-- > 0;) {
    const contact = pair.contacts[pair.unresolved[i]];
    const heights = heightsOf(pair, contact);
    const depth = contact.core - lane0(heights) - lane1(heights);
    if (!(depth > (1 - OPEN) * abs<f32>(contact.core))) continue;
    restoreCoreGap(pair, contact, contact.moves, contact.mass, depth);
    closed = true;
  }
  return closed;
}

/** Records where the sides of each contact are, so that `transferSupport` can tell which one a collider moved. */
export function recordSides(pair: ContactPair): bool {
  if (pair.kind === ContactKind.particles) return false;
  for (let i: u32 = 0; i < pair.unresolvedCount; i++) {
    const contact = pair.contacts[pair.unresolved[i]];
    const heights = heightsOf(pair, contact);
    contact.firstHeight = lane0(heights);
    contact.secondHeight = lane1(heights);
  }
  return false;
}

// @inline
function sizeOf(moves: v128): f32 {
  const sizes = f32x4.abs(moves);
  return sum(sizes) + lane3(sizes);
}

/** Where a collider has pushed one side into the core, the other makes way: so a rug on the floor bears a heavy jelly. */
export function transferSupport(pair: ContactPair): bool {
  if (pair.kind === ContactKind.particles) return false;
  const lanes = firstLanes(pair);
  for (let i: u32 = 0; i < pair.unresolvedCount; i++) {
    const contact = pair.contacts[pair.unresolved[i]];
    const heights = heightsOf(pair, contact);
    const firstPushed = contact.firstHeight - lane0(heights);
    const secondPushed = contact.secondHeight - lane1(heights);
    const depth = min<f32>(
      contact.core - lane0(heights) - lane1(heights),
      abs<f32>(firstPushed - secondPushed),
    );
    if (!(depth > 0) || firstPushed > 0 === secondPushed > 0) continue;
    const shares = v128.and(contact.moves, firstPushed > 0 ? v128.not(lanes) : lanes);
    const moves = movesOf(contact.weights, shares);
    restoreCoreGap(pair, contact, moves, (contact.mass * sizeOf(moves)) / (sizeOf(shares) + TINY), depth);
  }
  return false;
}

/** A contact's `moves` without added inertia, whose momentum has been accounted for by the time velocities are derived. */
function trueMovesOf(pair: ContactPair, contact: Contact): v128 {
  const row = changetype<Candidate>(contact);
  const first = pair.first.particles.mass;
  const second = pair.second.particles.mass;
  const either = pair.kind === ContactKind.edgeEdge ? first : second;
  const masses = f32x4(first[row.a], either[row.b], second[row.c], second[row.d]);
  return movesOf(contact.weights, v128.and(div(contact.weights, masses), f32x4.ne(contact.moves, zero())));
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
    if (excess > 0)
      spread(pair, first, second, contact, trueMovesOf(pair, contact), scale(contact.normal, -excess));
  }
  return false;
}
