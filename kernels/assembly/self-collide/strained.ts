/**
 * One sweep leaves some contacts unmet: those under a blow, a squeeze or an overlap. They are noted, and visited again
 * to keep a core of the gap open, to pass a collider's support on, and to take back the speed that recovery gave.
 */
import { List, reserveRows } from '../memory';
import { add, addProduct, dot, mul, scale, spread0, spread1, spread2, spread3, sub } from '../vector';
import { Candidate, Kind, Link } from './records';
import { correction, movesOf, share } from './response';

/** What is left of the speed of recovery once the substep is over, in m/s. */
export const PARTING_SPEED: f32 = 0.05;
/** Bounds the notes for each particle of a link, when all are in one place. */
const MOST_NOTES: u32 = 8;
/** A core counts as open at this share of its width. */
const OPEN: f32 = 0.9;

@unmanaged
export class Strained {
  /** These come first, as in a Candidate. */
  particles: v128;
  /** Each particle's share of the separation, and of a change in it. */
  weights: v128;
  moves: v128;
  normal: v128;
  /** The separation that it must keep, in m. */
  core: f32;
  /** Where each side was along the normal, before the colliders had their turn. */
  firstHeight: f32;
  secondHeight: f32;
  /** Whether it was pushed farther apart than it began. */
  recovered: u32;
}

export function noteStrained(
  link: Link,
  particles: v128,
  weights: v128,
  moves: v128,
  normal: v128,
  core: f32,
  recovered: bool,
): void {
  if (link.strainedCount === link.strainedCapacity) {
    link.strainedCapacity += 16 + (link.strainedCapacity >> 1);
    link.strained = reserveRows(link.owner, link.strained, link.strainedCapacity);
  }
  link.owner.contact.strained = true;
  const contact = link.strained[link.strainedCount];
  contact.particles = particles;
  contact.weights = weights;
  contact.moves = moves;
  contact.normal = normal;
  contact.core = core;
  contact.recovered = recovered;
  link.strainedCount += u32(
    link.strainedCount < MOST_NOTES * (link.first.particleCount + link.second.particleCount),
  );
}

/** The lanes of a row that belong to the link's first body. */
// @inline
function firstLanes(link: Link): v128 {
  return i32x4(-1, link.kind === Kind.edgeEdge ? -1 : 0, 0, 0);
}

// @inline
function weigh(link: Link, first: List<v128>, second: List<v128>, contact: Strained, weights: v128): v128 {
  const row = changetype<Candidate>(contact);
  const either = link.kind === Kind.edgeEdge ? first : second;
  return add(
    addProduct(mul(first[row.a], spread0(weights)), either[row.b], spread1(weights)),
    addProduct(mul(second[row.c], spread2(weights)), second[row.d], spread3(weights)),
  );
}

// @inline
function spread(
  link: Link,
  first: List<v128>,
  second: List<v128>,
  contact: Strained,
  moves: v128,
  change: v128,
): void {
  share(
    first,
    link.kind === Kind.edgeEdge ? first : second,
    second,
    changetype<Candidate>(contact),
    moves,
    change,
  );
}

/** One side's part of the separation along the normal. */
// @inline
function heightOf(link: Link, contact: Strained, lanes: v128): f32 {
  return dot(
    contact.normal,
    weigh(link, link.first.position, link.second.position, contact, v128.and(contact.weights, lanes)),
  );
}

/** Opens the core by `depth`, with friction. */
function reopen(link: Link, contact: Strained, moves: v128, depth: f32): void {
  const first = link.first;
  const second = link.second;
  const moved = sub(
    weigh(link, first.position, second.position, contact, contact.weights),
    weigh(link, first.previous, second.previous, contact, contact.weights),
  );
  spread(
    link,
    first.position,
    second.position,
    contact,
    moves,
    correction(link, contact.normal, depth, moved),
  );
}

/** Opens the cores that later contacts have closed, and returns whether there were any. */
export function guardCores(link: Link): bool {
  if (link.kind === Kind.particles) return false;
  let closed = false;
  for (let i = link.strainedCount; i-- > 0;) {
    const contact = link.strained[i];
    const line = weigh(link, link.first.position, link.second.position, contact, contact.weights);
    const depth = contact.core - dot(contact.normal, add(line, link.offset));
    if (!(depth > (1 - OPEN) * abs<f32>(contact.core))) continue;
    reopen(link, contact, contact.moves, depth);
    closed = true;
  }
  return closed;
}

/** Notes where the sides of each contact are, so that `passSupportOn` can tell which one a collider moved. */
export function markSides(link: Link): bool {
  if (link.kind === Kind.particles) return false;
  const lanes = firstLanes(link);
  for (let i: u32 = 0; i < link.strainedCount; i++) {
    const contact = link.strained[i];
    contact.firstHeight = heightOf(link, contact, lanes);
    contact.secondHeight = heightOf(link, contact, v128.not(lanes));
  }
  return false;
}

/** Where a collider has pushed one side into the core, the other makes way: so a rug on the floor bears a heavy jelly. */
export function passSupportOn(link: Link): bool {
  if (link.kind === Kind.particles) return false;
  const lanes = firstLanes(link);
  for (let i: u32 = 0; i < link.strainedCount; i++) {
    const contact = link.strained[i];
    const firstHeight = heightOf(link, contact, lanes);
    const secondHeight = heightOf(link, contact, v128.not(lanes));
    const firstPushed = contact.firstHeight - firstHeight;
    const secondPushed = contact.secondHeight - secondHeight;
    const depth = min<f32>(
      contact.core - firstHeight - secondHeight - dot(contact.normal, link.offset),
      abs<f32>(firstPushed - secondPushed),
    );
    if (!(depth > 0) || firstPushed > 0 === secondPushed > 0) continue;
    const shares = v128.and(contact.moves, firstPushed > 0 ? v128.not(lanes) : lanes);
    reopen(link, contact, movesOf(contact.weights, shares), depth);
  }
  return false;
}

/** Takes back the speed that recovery gave, so that overlaps part without flying apart (Müller et al. 2020). */
export function calm(link: Link): bool {
  const first = link.first.velocity;
  const second = link.second.velocity;
  for (let i = link.strainedCount; i-- > 0;) {
    const contact = link.strained[i];
    if (!contact.recovered) continue;
    const excess = dot(weigh(link, first, second, contact, contact.weights), contact.normal) - PARTING_SPEED;
    if (excess > 0) spread(link, first, second, contact, contact.moves, scale(contact.normal, -excess));
  }
  return false;
}
