/**
 * Contact with a sphere or a capsule that has no mass, such as a limb. The distance to one is so cheap, and it moves so
 * much, that finding its contacts in every substep costs less than keeping candidates. All is in the body's frame.
 */
import {
  SPECULATIVE_GAP_FRACTION,
  SQUARED_DISTANCE_ROUNDING,
  SWEEP_HIT_FRACTION,
  UNSWEPT_TRAVEL_FRACTION,
} from '../../tolerances/collide';
import { ColliderRecord, PairRecord } from '../layout/collider';
import {
  add,
  addProduct,
  div,
  dot,
  greater,
  lane1,
  lane3,
  length,
  lesser,
  mul,
  scale,
  splat,
  squaredLengths,
  sub,
  sums,
  TINY,
  turn,
  vector,
  zero,
} from '../math/vector';
import { blockEnd, listNearBlocks } from './blocks';
import { closeRangeOf, hasPenetratingFeatures, rangeOf, stopCreep } from './features';
import { nearestBall } from './shapes';
import { collidePart, FACE, loadTriangle } from './triangle';

/** Lists the particles that come within `range` of the surface in the substep, four at a time. */
function findClose(pair: PairRecord, range: f32): void {
  const body = pair.body;
  const state = body.collide;
  const position = body.particles.position;
  const previous = body.particles.previous;
  const center = pair.center;
  const axis = pair.axisY;
  const shift = pair.stepDisplacement;
  // A tapered capsule counts as the straight one round it.
  const half = splat(max<f32>(0, lane1(pair.collider.upper) - pair.collider.radius));
  const swing = pair.sweep - length(shift);
  const cover = splat(pair.collider.radius + swing);
  let farthest = zero();
  let count: u32 = 0;
  for (let i: u32 = 0, blockCount = listNearBlocks(pair, range); i < blockCount; i++) {
    const first = state.nearBlocks[i];
    for (let p = first, last = blockEnd(body, first) - 1; p <= last; p += 4) {
      const q = min<u32>(p + 1, last);
      const r = min<u32>(p + 2, last);
      const s = min<u32>(p + 3, last);
      const a = sub(position[p], center);
      const b = sub(position[q], center);
      const c = sub(position[r], center);
      const d = sub(position[s], center);
      const along = f32x4.abs(sums(mul(a, axis), mul(b, axis), mul(c, axis), mul(d, axis)));
      const foot = lesser(along, half);
      const squared = addProduct(
        scale(squaredLengths(a, b, c, d), 1 - SQUARED_DISTANCE_ROUNDING),
        foot,
        sub(foot, add(along, along)),
      );
      const travel = squaredLengths(
        sub(sub(position[p], previous[p]), shift),
        sub(sub(position[q], previous[q]), shift),
        sub(sub(position[r], previous[r]), shift),
        sub(sub(position[s], previous[s]), shift),
      );
      const moved = f32x4.sqrt(travel);
      const gaps = sub(sub(f32x4.sqrt(greater(squared, zero())), moved), cover);
      farthest = greater(farthest, moved);
      for (let lanes = i32x4.bitmask(f32x4.le(gaps, splat(range))); lanes; lanes &= lanes - 1)
        if (p + ctz(lanes) <= last) state.closeParticles[count++] = p + ctz(lanes);
    }
  }
  state.closeCount = count;
  state.isFast = v128.any_true(
    f32x4.gt(farthest, splat(UNSWEPT_TRAVEL_FRACTION * pair.collider.leastRadius - swing)),
  );
}

/** Whether three points, given by their heights along `up` and then the axis's, are all a gap above the shape. */
// @inline
function areAbove(collider: ColliderRecord, heights: v128, unit: f32, gap: f32): bool {
  const rise = lane3(heights) + collider.slope * unit;
  const top = rise * (rise > 0 ? collider.top : collider.bottom) + (collider.midRadius + gap) * unit;
  return (i32x4.bitmask(f32x4.gt(heights, splat(top))) & 7) === 7;
}

/** Whether a plane separates three particles from the shape: by the clearance now, and by too much for a hit before. */
function isClear(pair: PairRecord, a: u32, b: u32, c: u32): bool {
  const collider = pair.collider;
  const position = pair.body.particles.position;
  const axis = pair.axisY;
  const x = sub(position[a], pair.center);
  const y = sub(position[b], pair.center);
  const z = sub(position[c], pair.center);
  const middle = b === c ? scale(add(x, y), 0.5) : scale(add(add(x, y), z), 1 / <f32>3);
  const height = dot(middle, axis);
  const ball = nearestBall(collider, height, dot(middle, middle) - height * height);
  const up = addProduct(middle, axis, splat(-ball));
  const unit = length(up);
  if (!areAbove(collider, sums(mul(up, x), mul(up, y), mul(up, z), mul(up, axis)), unit, pair.clearance))
    return false;
  if (!pair.body.collide.isFast) return true;
  const previous = pair.body.particles.previous;
  const start = sub(pair.center, pair.stepDisplacement);
  const before = sums(
    mul(up, sub(previous[a], start)),
    mul(up, sub(previous[b], start)),
    mul(up, sub(previous[c], start)),
    mul(up, sub(axis, vector(lane1(pair.driftX), lane1(pair.driftY), lane1(pair.driftZ)))),
  );
  return areAbove(collider, before, unit, SWEEP_HIT_FRACTION * pair.clearance);
}

/** In the bits of `nearParts`, after those of the edges ab, bc and ca. */
const NEAR_FACE = 8;
const ALL_PARTS = 15;

/**
 * Which parts of a slow triangle may touch a capsule, with one edge in each lane. Seen along the axis, the capsule is a disc, and
 * an edge is a segment in the plane. The face can touch only an end, and so not while it lies between the two.
 */
// @inline
function nearParts(pair: PairRecord, a: u32, b: u32, c: u32): i32 {
  const position = pair.body.particles.position;
  const p = sub(position[a], pair.center);
  const q = sub(position[b], pair.center);
  const r = sub(position[c], pair.center);
  const x = sums(mul(p, pair.axisX), mul(q, pair.axisX), mul(r, pair.axisX), zero());
  const y = sums(mul(p, pair.axisY), mul(q, pair.axisY), mul(r, pair.axisY), zero());
  const z = sums(mul(p, pair.axisZ), mul(q, pair.axisZ), mul(r, pair.axisZ), zero());
  const backX = sub(x, turn(x));
  const backZ = sub(z, turn(z));
  const along = div(
    addProduct(mul(x, backX), z, backZ),
    addProduct(addProduct(splat(TINY), backX, backX), backZ, backZ),
  );
  const t = lesser(greater(along, zero()), splat(1));
  const nearestX = sub(x, mul(backX, t));
  const nearestZ = sub(z, mul(backZ, t));
  const reach = splat(pair.collider.radius + pair.clearance * (1 + SPECULATIVE_GAP_FRACTION));
  const edges = i32x4.bitmask(
    f32x4.le(addProduct(mul(nearestX, nearestX), nearestZ, nearestZ), mul(reach, reach)),
  );
  const isBetween = v128.and(
    f32x4.gt(y, add(splat(pair.collider.bottom), reach)),
    f32x4.lt(y, sub(splat(pair.collider.top), reach)),
  );
  return (edges & 7) | ((i32x4.bitmask(isBetween) & 7) === 7 ? 0 : NEAR_FACE);
}

/** Keeps a face off the ends, or an edge, where c is b, off the side. */
function collideWith(pair: PairRecord, a: u32, b: u32, c: u32, range: f32): void {
  const collider = pair.collider;
  for (let i: u32 = 0; i < collider.featureCount; i++) {
    const feature = collider.features[i];
    if ((feature.isCorner !== 0) === (b === c)) continue;
    if (feature.isCorner) {
      // A face that is nowhere near this end.
      const from = sub(
        pair.body.particles.position[a],
        addProduct(pair.center, pair.axisY, splat(lane1(feature.a))),
      );
      const travel = length(sub(pair.body.particles.position[a], pair.body.particles.previous[a]));
      if (length(from) > feature.radius + range + travel + pair.sweep) continue;
    }
    pair.particles = i32x4(a, b, c, 0);
    loadTriangle(pair);
    collidePart(pair, feature, feature.isCorner ? FACE : 0);
  }
}

export function collideRoundTriangles(pair: PairRecord): void {
  if (!hasPenetratingFeatures(pair)) return;
  const state = pair.body.collide;
  const surface = pair.body.surface;
  findClose(pair, closeRangeOf(pair));
  const done = state.close;
  const reach = rangeOf(pair);
  const hasSide = pair.collider.featureCount > 1;
  for (let i: u32 = 0; i < state.closeCount; i++) {
    const p = state.closeParticles[i];
    for (let fan = surface.fanStarts[p], end = surface.fanStarts[p + 1]; fan < end; fan++) {
      const at = 3 * surface.fans[fan];
      const a = surface.triangles[at];
      const b = surface.triangles[at + 1];
      const c = surface.triangles[at + 2];
      if (done[a] | done[b] | done[c]) continue;
      const parts = !hasSide ? NEAR_FACE : state.isFast ? ALL_PARTS : nearParts(pair, a, b, c);
      if (parts & NEAR_FACE) {
        if (isClear(pair, a, b, c)) continue;
        collideWith(pair, a, b, c, reach);
      }
      if (parts & 1 && !isClear(pair, a, b, b)) collideWith(pair, a, b, b, reach);
      if (a === c) continue;
      if (parts & 2 && !isClear(pair, b, c, c)) collideWith(pair, b, c, c, reach);
      if (parts & 4 && !isClear(pair, c, a, a)) collideWith(pair, c, a, a, reach);
    }
    done[p] = 1;
  }
  for (let i: u32 = 0; i < state.closeCount; i++) done[state.closeParticles[i]] = 0;
  stopCreep(pair);
}
