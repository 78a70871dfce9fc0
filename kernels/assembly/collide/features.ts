/**
 * Finds the triangles that a collider's corners and feature edges could poke through. Particles keep a whole
 * thickness and triangles half of it, so a surface too smooth to bulge that far between particles costs nothing here.
 */
import { Shape } from '../../../components/enums';
import { PairRecord } from '../layout/collider';
import { boxesApart, squaredToBox } from '../math/box';
import { fromSegment } from '../math/closest';
import {
  add,
  cross,
  dot,
  greater,
  lane1,
  lane3,
  length,
  lesser,
  mul,
  scale,
  splat,
  sub,
  sums,
  vector,
  xyz,
  zero,
} from '../math/vector';
import { BLOCK, blockEnd, blockIsFar, pathIsFar } from './blocks';
import { localMotion, localPosition, toBody } from './frame';
import { distanceOf, probeFace, probeOf, probeShape } from './shapes';
import { clearanceOf, collideFeature, loadTriangle } from './triangle';

/** Edges may have grown by this factor since they were measured. */
export const GROWTH: f32 = 1.25;

/**
 * A crease that turns by θ rises Lθ/4 under an edge of length L, and a ball of curvature κ rises L²κ/6 into a
 * triangle.
 */
// @inline
export function canPoke(pair: PairRecord, bend: f32, curvature: f32): bool {
  const edge = pair.body.collide.longestEdge;
  return max<f32>((edge * bend) / 4, (edge * edge * curvature) / 6) > pair.thickness - clearanceOf(pair);
}

/** At most the distance from p to a feature that can poke, and exact if that is within `range`. */
function searchFeatures(pair: PairRecord, p: v128, range: f32): f32 {
  const collider = pair.collider;
  let least: f32 = 1e15;
  for (let n: u32 = 0; n < collider.featureNodeCount;) {
    const node = collider.featureNodes[n++];
    const distance: f32 = canPoke(pair, node.bend, node.curvature)
      ? sqrt<f32>(squaredToBox(p, node.lower, node.upper))
      : 1e15;
    if (!(distance <= range && distance < least)) {
      least = min<f32>(least, distance);
      n = node.after;
      continue;
    }
    for (let i = node.first, end = i + node.count; i < end; i++) {
      const feature = collider.features[i];
      if (canPoke(pair, feature.bend, feature.curvature))
        least = min<f32>(least, length(fromSegment(sub(p, feature.a), sub(feature.b, feature.a))));
    }
  }
  return least;
}

/** A feature edge of a convex shape lies in two of its faces' planes, so a point near one is near both. */
// @inline
function isClose(pair: PairRecord, particle: u32, p: v128, range: f32): bool {
  const collider = pair.collider;
  if (collider.shape === Shape.mesh) {
    const cache = pair.proximityCaches[particle];
    if (v128.any_true(cache.exit)) return false;
    const offCenter = length(sub(p, cache.featureBall));
    const distance = lane3(cache.featureBall);
    if (distance - offCenter > range) return false;
    if (distance > 0 && offCenter < range / 4) return true;
    cache.featureBall = probeOf(p, searchFeatures(pair, p, 1.5 * range));
    return lane3(cache.featureBall) <= range;
  }
  let heights = splat(0);
  if (collider.shape === Shape.box) {
    heights = probeOf(sub(f32x4.abs(p), collider.upper), -Infinity);
  } else if (collider.shape === Shape.tetrahedron) {
    heights = f32x4(
      distanceOf(probeFace(collider, 0, p)),
      distanceOf(probeFace(collider, 1, p)),
      distanceOf(probeFace(collider, 2, p)),
      distanceOf(probeFace(collider, 3, p)),
    );
  } else if (collider.shape === Shape.cylinder) {
    const cap: f32 = canPoke(pair, 0, 1 / collider.radius) ? 0 : abs<f32>(lane1(p)) - lane1(collider.upper);
    heights = f32x4(length(mul(p, vector(1, 0, 1))) - collider.radius, cap, -Infinity, -Infinity);
  }
  return (
    !v128.any_true(f32x4.gt(heights, splat(range))) &&
    popcnt(i32x4.bitmask(f32x4.gt(heights, splat(-range)))) >= 2 &&
    distanceOf(probeShape(collider, p)) <= range
  );
}

/**
 * A convex shape lies behind the plane that is probed from the loaded triangle's middle. Whether that clears its
 * path.
 */
// @inline
function isClear(pair: PairRecord): bool {
  if (pair.collider.shape === Shape.mesh) return false;
  const middle = scale(add(add(pair.local0, pair.local1), pair.local2), 1 / <f32>3);
  const probe = probeShape(pair.collider, middle);
  const normal = xyz(probe);
  const ends = sums(mul(normal, pair.local0), mul(normal, pair.local1), mul(normal, pair.local2), zero());
  const moves = sums(mul(normal, pair.motion0), mul(normal, pair.motion1), mul(normal, pair.motion2), zero());
  const least = splat(dot(normal, middle) - distanceOf(probe) + clearanceOf(pair));
  return (i32x4.bitmask(f32x4.gt(lesser(ends, sub(ends, moves)), least)) & 7) === 7;
}

/** Tries the loaded triangle against every feature in the box that it sweeps. */
function collideTriangle(pair: PairRecord): void {
  const collider = pair.collider;
  const start0 = sub(pair.local0, pair.motion0);
  const start1 = sub(pair.local1, pair.motion1);
  const start2 = sub(pair.local2, pair.motion2);
  const margin = splat(clearanceOf(pair));
  const lower = sub(
    lesser(lesser(lesser(start0, start1), start2), lesser(lesser(pair.local0, pair.local1), pair.local2)),
    margin,
  );
  const upper = add(
    greater(
      greater(greater(start0, start1), start2),
      greater(greater(pair.local0, pair.local1), pair.local2),
    ),
    margin,
  );
  for (let n: u32 = 0; n < collider.featureNodeCount;) {
    const node = collider.featureNodes[n++];
    if (boxesApart(lower, upper, node.lower, node.upper) || !canPoke(pair, node.bend, node.curvature)) {
      n = node.after;
      continue;
    }
    for (let i = node.first, end = i + node.count; i < end; i++) {
      const feature = collider.features[i];
      const cover = splat(feature.radius);
      if (
        boxesApart(
          lower,
          upper,
          sub(lesser(feature.a, feature.b), cover),
          add(greater(feature.a, feature.b), cover),
        )
      )
        continue;
      if (canPoke(pair, feature.bend, feature.curvature)) collideFeature(pair, feature);
    }
  }
}

/** Each triangle's contact shifts its neighbours' a little, so cloth would creep even under static friction. */
export function stopCreep(pair: PairRecord, particle: u32): void {
  const body = pair.body;
  body.collide.gripped[particle] = 0;
  const motion = localMotion(pair, body.particles.previous[particle], body.particles.position[particle]);
  if (!(length(motion) < pair.creep && body.particles.inverseMass[particle] > 0)) return;
  const push = scale(motion, 1 / body.particles.inverseMass[particle]);
  pair.push = add(pair.push, push);
  pair.torque = add(pair.torque, cross(localPosition(pair, body.particles.position[particle]), push));
  body.particles.position[particle] = sub(body.particles.position[particle], toBody(pair, motion));
}

/** A triangle can touch a feature only if all its corners are within an edge's length of it. */
export function collideTriangles(pair: PairRecord): void {
  const root = pair.collider.featureNodes[0];
  if (pair.collider.featureNodeCount === 0 || !canPoke(pair, root.bend, root.curvature)) return;
  const body = pair.body;
  const close = body.collide.close;
  const listed = body.collide.closeParticles;
  const range = GROWTH * body.collide.longestEdge + clearanceOf(pair);
  let count: u32 = 0;
  for (let first: u32 = 0; first < body.particles.count; first += BLOCK) {
    if (blockIsFar(pair, first, range)) continue;
    for (let p = first, end = blockEnd(body, first); p < end; p++) {
      if (pathIsFar(pair, p, range)) continue;
      const travel = length(localMotion(pair, body.particles.previous[p], body.particles.position[p]));
      if (
        !(travel < Infinity) ||
        !isClose(pair, p, localPosition(pair, body.particles.position[p]), range + travel)
      )
        continue;
      close[p] = 1;
      listed[count++] = p;
    }
  }
  for (let i: u32 = 0; i < count; i++) {
    const p = listed[i];
    for (let fan = body.surface.fanStarts[p], end = body.surface.fanStarts[p + 1]; fan < end; fan++) {
      const at = 3 * body.surface.fans[fan];
      const a = body.surface.triangles[at];
      const b = body.surface.triangles[at + 1];
      const c = body.surface.triangles[at + 2];
      if (!(close[a] & close[b] & close[c])) continue;
      pair.particles = i32x4(a, b, c, 0);
      loadTriangle(pair);
      if (!isClear(pair)) collideTriangle(pair);
    }
    // Its triangles are done, and its neighbours will now pass them over.
    close[p] = 0;
  }
  for (let i: u32 = 0; i < count; i++) if (body.collide.gripped[listed[i]]) stopCreep(pair, listed[i]);
}
