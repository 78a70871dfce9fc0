/** Contact between particles, each a ball large enough that no other slips between it and its neighbours. */
import { BodyRecord } from '../layout/body';
import { ContactPair, ContactScope } from '../layout/contact-pair';
import { Search } from '../layout/search';
import { isTied } from '../layout/ties';
import {
  add,
  addProduct,
  div,
  dot,
  greater,
  lane0,
  lesser,
  mul,
  scale,
  splat,
  squaredLengths,
  sub,
  sums,
  TINY,
  vector,
  zero,
} from '../math/vector';
import { growList, List, next } from '../memory';
import { inScope } from './candidates';
import { addUnresolved, hasRoomForContact, nextContact, SEPARATION_SPEED } from './contacts';
import { correction, targetOf } from './response';

/** A small particle stays this many of a large one's radii from it, or it would fit through the holes beside it. */
export const LARGER_RADII: f32 = 1.5;
/** Particles of one body keep at most this share of their distance at rest, so the rest shape is free of contact. */
const REST_SHARE: f32 = 0.75;
/** A pair this many times its distance apart may yet be pushed into touch by the contacts before it. */
const NEARLY: f32 = 1.005;
/** A pair that moves less than this share of its distance in a substep touches along the line it started on. */
const SLOW: f32 = 0.05;

/** A candidate as this kind reads it. */
@unmanaged
class ParticlePair {
  a: u32;
  /** In m. */
  distance: f32;
  b: u32;
  unused: u32;
}

// @inline
function candidateAt(pair: ContactPair, index: u32): ParticlePair {
  return changetype<ParticlePair>(pair.candidates[index]);
}

// @inline
function between(first: List<v128>, second: List<v128>, offset: v128, a: u32, b: u32): v128 {
  return add(sub(first[a], second[b]), offset);
}

/** The line between the particles of one of four overlaps. */
// @inline
function lineOf(first: List<v128>, second: List<v128>, offset: v128, ends: List<u32>, lane: u32): v128 {
  return between(first, second, offset, ends[2 * lane], ends[2 * lane + 1]);
}

// @inline
function radiiOf(body: BodyRecord, ends: List<u32>, side: u32): v128 {
  const radius = body.contact.radius;
  const radii = f32x4(
    radius[ends[side]],
    radius[ends[2 + side]],
    radius[ends[4 + side]],
    radius[ends[6 + side]],
  );
  return greater(radii, splat(body.params.thickness));
}

/** The distances that four pairs keep; 0 for two particles of one body that are closer than that at rest. */
// @inline
function distancesOf(pair: ContactPair, ends: List<u32>): v128 {
  const first = radiiOf(pair.first, ends, 0);
  const second = radiiOf(pair.second, ends, 1);
  const distances = greater(add(first, second), scale(greater(first, second), LARGER_RADII));
  if (pair.first !== pair.second) return distances;
  const rest = pair.first.particles.rest;
  const none = zero();
  const atRest = f32x4.sqrt(
    squaredLengths(
      lineOf(rest, rest, none, ends, 0),
      lineOf(rest, rest, none, ends, 1),
      lineOf(rest, rest, none, ends, 2),
      lineOf(rest, rest, none, ends, 3),
    ),
  );
  return v128.and(lesser(distances, scale(atRest, REST_SHARE)), f32x4.ge(atRest, distances));
}

/** The least squared distances of four pairs during the substep. */
// @inline
function nearestOnPaths(pair: ContactPair, ends: List<u32>): v128 {
  const first = pair.first;
  const second = pair.second;
  const a = lineOf(first.particles.previous, second.particles.previous, pair.offset, ends, 0);
  const b = lineOf(first.particles.previous, second.particles.previous, pair.offset, ends, 1);
  const c = lineOf(first.particles.previous, second.particles.previous, pair.offset, ends, 2);
  const d = lineOf(first.particles.previous, second.particles.previous, pair.offset, ends, 3);
  const backA = sub(a, lineOf(first.particles.position, second.particles.position, pair.offset, ends, 0));
  const backB = sub(b, lineOf(first.particles.position, second.particles.position, pair.offset, ends, 1));
  const backC = sub(c, lineOf(first.particles.position, second.particles.position, pair.offset, ends, 2));
  const backD = sub(d, lineOf(first.particles.position, second.particles.position, pair.offset, ends, 3));
  const closing = sums(mul(a, backA), mul(b, backB), mul(c, backC), mul(d, backD));
  const squared = greater(squaredLengths(backA, backB, backC, backD), splat(TINY));
  const time = lesser(greater(div(closing, squared), zero()), splat(1));
  return addProduct(squaredLengths(a, b, c, d), time, sub(mul(time, squared), add(closing, closing)));
}

/** Drops the overlaps that are outside the pair's scope. */
function keepInScope(pair: ContactPair, search: Search): void {
  const overlaps = changetype<List<u64>>(search.overlaps);
  let kept: u32 = 0;
  for (let i: u32 = 0; i < search.overlapCount; i++) {
    overlaps[kept] = overlaps[i];
    kept += u32(inScope(pair, search.overlaps[2 * i], search.overlaps[2 * i + 1]));
  }
  search.overlapCount = kept;
}

/** Keeps the overlaps that may touch before the pair's margin is used up. */
export function filterParticles(pair: ContactPair, search: Search): void {
  if (pair.scope !== ContactScope.all) keepInScope(pair, search);
  const total = search.overlapCount;
  memory.fill(search.overlaps.addressOf(2 * total), 0, 6 * sizeof<u32>());
  let count = pair.count;
  for (let i: u32 = 0; i < total; i += 4) {
    const ends = changetype<List<u32>>(search.overlaps.addressOf(2 * i));
    const distances = distancesOf(pair, ends);
    const reach = add(distances, splat(pair.searchMargin));
    const near = v128.and(
      f32x4.lt(nearestOnPaths(pair, ends), mul(reach, reach)),
      f32x4.gt(distances, zero()),
    );
    const kept: u32 = i32x4.bitmask(near) & ((1 << min<u32>(4, total - i)) - 1);
    const early = v128.load(ends.addressOf(0));
    const late = v128.load(ends.addressOf(4));
    // Every row is written, and only those that are kept move the count on: no branch to guess.
    v128.store(changetype<usize>(candidateAt(pair, count)), v128.shuffle<u32>(early, distances, 0, 4, 1, 1));
    v128.store(
      changetype<usize>(candidateAt(pair, (count += kept & 1))),
      v128.shuffle<u32>(early, distances, 2, 5, 3, 3),
    );
    v128.store(
      changetype<usize>(candidateAt(pair, (count += (kept >> 1) & 1))),
      v128.shuffle<u32>(late, distances, 0, 6, 1, 1),
    );
    v128.store(
      changetype<usize>(candidateAt(pair, (count += (kept >> 2) & 1))),
      v128.shuffle<u32>(late, distances, 2, 7, 3, 3),
    );
    count += kept >> 3;
  }
  pair.count = count;
}

/** The share of the substep at which |from + time × moved| first falls to `distance`; over 1 if it does not. */
function timeOfTouch(from: v128, moved: v128, distance: f32): f32 {
  const outside = dot(from, from) - distance * distance;
  if (outside <= 0) return 0;
  const closing = -dot(from, moved);
  const discriminant = closing * closing - dot(moved, moved) * outside;
  return closing > 0 && discriminant > 0 ? outside / (closing + sqrt<f32>(discriminant)) : 2;
}

/**
 * Pushes two particles apart along the line on which they first touched, so that no speed takes one through the
 * other.
 */
// @inline
function separate(pair: ContactPair, first: BodyRecord, second: BodyRecord, candidate: ParticlePair): void {
  const a = candidate.a;
  const b = candidate.b;
  if (isTied(first.ties, pair.firstTie, a) && isTied(second.ties, pair.secondTie, b)) return;
  const distance = candidate.distance;
  const to = between(first.particles.position, second.particles.position, pair.offset, a, b);
  let touching = between(first.particles.previous, second.particles.previous, pair.offset, a, b);
  const moved = sub(to, touching);
  if (!(dot(moved, moved) < SLOW * SLOW * distance * distance)) {
    const time = timeOfTouch(touching, moved, distance);
    if (!(time <= 1)) return;
    touching = addProduct(touching, moved, splat(time));
  }
  const before = sqrt<f32>(dot(touching, touching));
  const inverseEffectiveMass = first.particles.inverseMass[a] + second.particles.inverseMass[b];
  if (!(inverseEffectiveMass > 0 && before >= 0)) return;
  // Particles in the very same place part along a line that no grid follows.
  const normal = before > 1e-3 * distance ? div(touching, splat(before)) : vector(0.48, -0.64, 0.6);
  const target = targetOf(pair, distance, before);
  const depth = lane0(greater(zero(), splat(target - dot(normal, to))));
  const change = correction(pair, normal, depth, moved);
  const share = first.particles.inverseMass[a] / inverseEffectiveMass;
  const otherShare = -second.particles.inverseMass[b] / inverseEffectiveMass;
  first.particles.position[a] = addProduct(first.particles.position[a], change, splat(share));
  second.particles.position[b] = addProduct(second.particles.position[b], change, splat(otherShare));
  if (!(target - before > SEPARATION_SPEED * pair.step)) return;
  const contact = nextContact(pair);
  contact.particles = i32x4(a, b, b, b);
  contact.weights = vector(1, 0, -1);
  contact.moves = vector(share, 0, otherShare);
  contact.normal = normal;
  contact.recovered = 1;
  if (!hasRoomForContact(pair)) return;
  addUnresolved(pair, pair.contactCount++);
}

export function solveParticles(pair: ContactPair): void {
  const first = pair.first;
  const second = pair.second;
  const here = first.particles.position;
  const there = second.particles.position;
  const offset = pair.offset;
  const touching = (first.contact.touching = growList(first, first.contact.touching, pair.count + 4));
  pair.contactCount = 0;
  // A pair that ends the substep outside can have dipped inside on the way only by so much.
  const dip = splat(pair.motion * pair.motion);
  let found: u32 = 0;
  for (let i: u32 = 0, count = pair.count; i < count; i += 4) {
    const a = candidateAt(pair, i);
    const b = next(a);
    const c = next(b);
    const d = next(c);
    const squared = squaredLengths(
      between(here, there, offset, a.a, a.b),
      between(here, there, offset, b.a, b.b),
      between(here, there, offset, c.a, c.b),
      between(here, there, offset, d.a, d.b),
    );
    const reach = scale(f32x4(a.distance, b.distance, c.distance, d.distance), NEARLY);
    const near: u32 =
      i32x4.bitmask(f32x4.lt(squared, addProduct(dip, reach, reach))) & ((1 << min<u32>(4, count - i)) - 1);
    touching[found] = i;
    touching[(found += near & 1)] = i + 1;
    touching[(found += (near >> 1) & 1)] = i + 2;
    touching[(found += (near >> 2) & 1)] = i + 3;
    found += near >> 3;
  }
  for (let i: u32 = 0; i < found; i++) separate(pair, first, second, candidateAt(pair, touching[i]));
}
