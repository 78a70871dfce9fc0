/**
 * One sweep leaves some contacts unresolved: those under an impact, a squeeze or a penetration. They are listed, and
 * visited again to keep a minimum gap (the core), to pass on a collider's support, and to clamp separation velocity.
 */
import { ContactKind, ContactPair, UnresolvedContact } from '../layout/contact-pair';
import { Candidate } from '../layout/search';
import { add, addProduct, dot, mul, scale, spread0, spread1, spread2, spread3, sub } from '../math/vector';
import { growRows, List } from '../memory';
import { correction, distribute, movesOf } from './response';

/** What is left of the speed of recovery once the substep is over, in m/s. */
export const SEPARATION_SPEED: f32 = 0.05;
/** The most unresolved contacts for each particle. It bounds the work when a body is crushed to a point. */
const MAX_UNRESOLVED: u32 = 8;
/** A core gap counts as restored at this share of its width. */
const OPEN: f32 = 0.9;

export function addUnresolved(
  pair: ContactPair,
  particles: v128,
  weights: v128,
  moves: v128,
  normal: v128,
  core: f32,
  recovered: bool,
): void {
  if (pair.unresolvedCount === pair.unresolvedCapacity) {
    pair.unresolvedCapacity += 16 + (pair.unresolvedCapacity >> 1);
    pair.unresolved = growRows(pair.owner, pair.unresolved, pair.unresolvedCapacity);
  }
  pair.owner.contact.unresolved = true;
  const contact = pair.unresolved[pair.unresolvedCount];
  contact.particles = particles;
  contact.weights = weights;
  contact.moves = moves;
  contact.normal = normal;
  contact.core = core;
  contact.recovered = recovered;
  pair.unresolvedCount += u32(
    pair.unresolvedCount < MAX_UNRESOLVED * (pair.first.particles.count + pair.second.particles.count),
  );
}

/** The lanes of a row that belong to the pair's first body. */
// @inline
function firstLanes(pair: ContactPair): v128 {
  return i32x4(-1, pair.kind === ContactKind.edgeEdge ? -1 : 0, 0, 0);
}

// @inline
function weightedSum(
  pair: ContactPair,
  first: List<v128>,
  second: List<v128>,
  contact: UnresolvedContact,
  weights: v128,
): v128 {
  const row = changetype<Candidate>(contact);
  const either = pair.kind === ContactKind.edgeEdge ? first : second;
  return add(
    addProduct(mul(first[row.a], spread0(weights)), either[row.b], spread1(weights)),
    addProduct(mul(second[row.c], spread2(weights)), second[row.d], spread3(weights)),
  );
}

// @inline
function spread(
  pair: ContactPair,
  first: List<v128>,
  second: List<v128>,
  contact: UnresolvedContact,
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

/** One side's part of the separation along the normal. */
// @inline
function heightOf(pair: ContactPair, contact: UnresolvedContact, lanes: v128): f32 {
  return dot(
    contact.normal,
    weightedSum(
      pair,
      pair.first.particles.position,
      pair.second.particles.position,
      contact,
      v128.and(contact.weights, lanes),
    ),
  );
}

/** Opens the core by `depth`, with friction. */
function restoreCoreGap(pair: ContactPair, contact: UnresolvedContact, moves: v128, depth: f32): void {
  const first = pair.first;
  const second = pair.second;
  const moved = sub(
    weightedSum(pair, first.particles.position, second.particles.position, contact, contact.weights),
    weightedSum(pair, first.particles.previous, second.particles.previous, contact, contact.weights),
  );
  spread(
    pair,
    first.particles.position,
    second.particles.position,
    contact,
    moves,
    correction(pair, contact.normal, depth, moved),
  );
}

/** Restores the core gaps that later contacts have closed, and returns whether there were any. */
export function enforceCoreGaps(pair: ContactPair): bool {
  if (pair.kind === ContactKind.particles) return false;
  let closed = false;
  for (let i = pair.unresolvedCount; i-- > 0;) {
    const contact = pair.unresolved[i];
    const line = weightedSum(
      pair,
      pair.first.particles.position,
      pair.second.particles.position,
      contact,
      contact.weights,
    );
    const depth = contact.core - dot(contact.normal, add(line, pair.offset));
    if (!(depth > (1 - OPEN) * abs<f32>(contact.core))) continue;
    restoreCoreGap(pair, contact, contact.moves, depth);
    closed = true;
  }
  return closed;
}

/** Records where the sides of each contact are, so that `transferSupport` can tell which one a collider moved. */
export function recordSides(pair: ContactPair): bool {
  if (pair.kind === ContactKind.particles) return false;
  const lanes = firstLanes(pair);
  for (let i: u32 = 0; i < pair.unresolvedCount; i++) {
    const contact = pair.unresolved[i];
    contact.firstHeight = heightOf(pair, contact, lanes);
    contact.secondHeight = heightOf(pair, contact, v128.not(lanes));
  }
  return false;
}

/** Where a collider has pushed one side into the core, the other makes way: so a rug on the floor bears a heavy jelly. */
export function transferSupport(pair: ContactPair): bool {
  if (pair.kind === ContactKind.particles) return false;
  const lanes = firstLanes(pair);
  for (let i: u32 = 0; i < pair.unresolvedCount; i++) {
    const contact = pair.unresolved[i];
    const firstHeight = heightOf(pair, contact, lanes);
    const secondHeight = heightOf(pair, contact, v128.not(lanes));
    const firstPushed = contact.firstHeight - firstHeight;
    const secondPushed = contact.secondHeight - secondHeight;
    const depth = min<f32>(
      contact.core - firstHeight - secondHeight - dot(contact.normal, pair.offset),
      abs<f32>(firstPushed - secondPushed),
    );
    if (!(depth > 0) || firstPushed > 0 === secondPushed > 0) continue;
    const shares = v128.and(contact.moves, firstPushed > 0 ? v128.not(lanes) : lanes);
    restoreCoreGap(pair, contact, movesOf(contact.weights, shares), depth);
  }
  return false;
}

/** Takes back the speed that recovery gave, so that overlaps part without flying apart (Müller et al. 2020). */
export function clampSeparationVelocity(pair: ContactPair): bool {
  const first = pair.first.particles.velocity;
  const second = pair.second.particles.velocity;
  for (let i = pair.unresolvedCount; i-- > 0;) {
    const contact = pair.unresolved[i];
    if (!contact.recovered) continue;
    const excess =
      dot(weightedSum(pair, first, second, contact, contact.weights), contact.normal) - SEPARATION_SPEED;
    if (excess > 0) spread(pair, first, second, contact, contact.moves, scale(contact.normal, -excess));
  }
  return false;
}
