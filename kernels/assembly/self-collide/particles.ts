/** Contact between particles, each a ball large enough that no other slips between it and its neighbours. */
import { List, next } from '../memory';
import { BodyRecord } from '../records';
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
} from '../vector';
import { Grid } from './hash';
import { inScope, Link, Scope } from './records';
import { correction, targetOf } from './response';
import { noteStrained, PARTING_SPEED } from './strained';

/** A small particle stays this many of a large one's radii from it, or it would fit through the holes beside it. */
export const LARGER_RADII: f32 = 1.5;
/** Particles of one body keep at most this share of their distance at rest, so the rest shape feels nothing. */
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
function pairAt(link: Link, index: u32): ParticlePair {
  return changetype<ParticlePair>(link.candidates[index]);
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
  return greater(radii, splat(body.thickness));
}

/** The distances that four pairs keep; 0 for two particles of one body that are closer than that at rest. */
// @inline
function distancesOf(link: Link, ends: List<u32>): v128 {
  const first = radiiOf(link.first, ends, 0);
  const second = radiiOf(link.second, ends, 1);
  const distances = greater(add(first, second), scale(greater(first, second), LARGER_RADII));
  if (link.first !== link.second) return distances;
  const rest = link.first.rest;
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
function nearestOnPaths(link: Link, ends: List<u32>): v128 {
  const first = link.first;
  const second = link.second;
  const a = lineOf(first.previous, second.previous, link.offset, ends, 0);
  const b = lineOf(first.previous, second.previous, link.offset, ends, 1);
  const c = lineOf(first.previous, second.previous, link.offset, ends, 2);
  const d = lineOf(first.previous, second.previous, link.offset, ends, 3);
  const backA = sub(a, lineOf(first.position, second.position, link.offset, ends, 0));
  const backB = sub(b, lineOf(first.position, second.position, link.offset, ends, 1));
  const backC = sub(c, lineOf(first.position, second.position, link.offset, ends, 2));
  const backD = sub(d, lineOf(first.position, second.position, link.offset, ends, 3));
  const closing = sums(mul(a, backA), mul(b, backB), mul(c, backC), mul(d, backD));
  const squared = greater(squaredLengths(backA, backB, backC, backD), splat(TINY));
  const time = lesser(greater(div(closing, squared), zero()), splat(1));
  return addProduct(squaredLengths(a, b, c, d), time, sub(mul(time, squared), add(closing, closing)));
}

/** Drops the overlaps that the link does not pair. */
function keepInScope(link: Link, grid: Grid): void {
  const pairs = changetype<List<u64>>(grid.overlaps);
  let kept: u32 = 0;
  for (let i: u32 = 0; i < grid.overlapCount; i++) {
    pairs[kept] = pairs[i];
    kept += u32(inScope(link, grid.overlaps[2 * i], grid.overlaps[2 * i + 1]));
  }
  grid.overlapCount = kept;
}

/** Keeps the overlaps that may touch before the link's slack is spent. */
export function siftParticles(link: Link, grid: Grid): void {
  if (link.scope !== Scope.all) keepInScope(link, grid);
  const total = grid.overlapCount;
  memory.fill(grid.overlaps.addressOf(2 * total), 0, 6 * sizeof<u32>());
  let count = link.count;
  for (let i: u32 = 0; i < total; i += 4) {
    const ends = changetype<List<u32>>(grid.overlaps.addressOf(2 * i));
    const distances = distancesOf(link, ends);
    const reach = add(distances, splat(link.slack));
    const near = v128.and(
      f32x4.lt(nearestOnPaths(link, ends), mul(reach, reach)),
      f32x4.gt(distances, zero()),
    );
    const kept: u32 = i32x4.bitmask(near) & ((1 << min<u32>(4, total - i)) - 1);
    const early = v128.load(ends.addressOf(0));
    const late = v128.load(ends.addressOf(4));
    // Every row is written, and only those that are kept move the count on: no branch to guess.
    v128.store(changetype<usize>(pairAt(link, count)), v128.shuffle<u32>(early, distances, 0, 4, 1, 1));
    v128.store(
      changetype<usize>(pairAt(link, (count += kept & 1))),
      v128.shuffle<u32>(early, distances, 2, 5, 3, 3),
    );
    v128.store(
      changetype<usize>(pairAt(link, (count += (kept >> 1) & 1))),
      v128.shuffle<u32>(late, distances, 0, 6, 1, 1),
    );
    v128.store(
      changetype<usize>(pairAt(link, (count += (kept >> 2) & 1))),
      v128.shuffle<u32>(late, distances, 2, 7, 3, 3),
    );
    count += kept >> 3;
  }
  link.count = count;
}

/** The share of the substep at which |from + time × moved| first falls to `distance`; over 1 if it does not. */
function timeOfTouch(from: v128, moved: v128, distance: f32): f32 {
  const outside = dot(from, from) - distance * distance;
  if (outside <= 0) return 0;
  const closing = -dot(from, moved);
  const discriminant = closing * closing - dot(moved, moved) * outside;
  return closing > 0 && discriminant > 0 ? outside / (closing + sqrt<f32>(discriminant)) : 2;
}

/** Pushes two particles apart along the line on which they first touched, so that no speed takes one through the other. */
// @inline
function separate(link: Link, first: BodyRecord, second: BodyRecord, pair: ParticlePair): void {
  const a = pair.a;
  const b = pair.b;
  const distance = pair.distance;
  const to = between(first.position, second.position, link.offset, a, b);
  let touching = between(first.previous, second.previous, link.offset, a, b);
  const moved = sub(to, touching);
  if (!(dot(moved, moved) < SLOW * SLOW * distance * distance)) {
    const time = timeOfTouch(touching, moved, distance);
    if (!(time <= 1)) return;
    touching = addProduct(touching, moved, splat(time));
  }
  const before = sqrt<f32>(dot(touching, touching));
  const mobility = first.inverseMass[a] + second.inverseMass[b];
  if (!(mobility > 0 && before >= 0)) return;
  // Particles in the very same place part along a line that no grid follows.
  const normal = before > 1e-3 * distance ? div(touching, splat(before)) : vector(0.48, -0.64, 0.6);
  const target = targetOf(link, distance, before);
  const depth = lane0(greater(zero(), splat(target - dot(normal, to))));
  const change = correction(link, normal, depth, moved);
  const share = first.inverseMass[a] / mobility;
  const otherShare = -second.inverseMass[b] / mobility;
  first.position[a] = addProduct(first.position[a], change, splat(share));
  second.position[b] = addProduct(second.position[b], change, splat(otherShare));
  if (target - before > PARTING_SPEED * link.step)
    noteStrained(link, i32x4(a, b, b, b), vector(1, 0, -1), vector(share, 0, otherShare), normal, 0, true);
}

export function solveParticles(link: Link): void {
  const first = link.first;
  const second = link.second;
  const here = first.position;
  const there = second.position;
  const offset = link.offset;
  const touching = link.touching;
  // A pair that ends the substep outside can have dipped inside on the way only by so much.
  const dip = splat(link.motion * link.motion);
  let found: u32 = 0;
  for (let i: u32 = 0, count = link.count; i < count; i += 4) {
    const a = pairAt(link, i);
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
  for (let i: u32 = 0; i < found; i++) separate(link, first, second, pairAt(link, touching[i]));
}
