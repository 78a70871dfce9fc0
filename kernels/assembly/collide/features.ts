/**
 * The corners and feature edges of a collider that could penetrate through a body. Particles keep a whole thickness and
 * triangles half of it, so a surface too smooth to bulge that far between particles costs nothing here.
 */
import { Shape } from '../../../components/enums';
import { EDGE_GROWTH_FACTOR, PROBE_RANGE_FACTOR } from '../../tolerances/collide';
import { ColliderRecord, PairRecord } from '../layout/collider';
import { squaredToBox } from '../math/box';
import { fromSegment } from '../math/closest';
import {
  add,
  addProduct,
  cross,
  dot,
  greater,
  lane0,
  lane1,
  lane3,
  length,
  lesser,
  mul,
  scale,
  spread1,
  spread2,
  sub,
  turn,
  vector,
  zero,
} from '../math/vector';
import { localPosition, particleMotion, toBody } from './frame';
import { distanceOf, isRound, probeOf, probeShape } from './shapes';

/**
 * A crease that turns by θ rises Lθ/4 under an edge of length L, and a ball of curvature κ rises L²κ/6 into a
 * triangle. Either can penetrate if that is over half the thickness.
 */
// @inline
export function canPenetrate(pair: PairRecord, bend: f32, curvature: f32): bool {
  const edge = pair.body.collide.longestEdge;
  return (u32(edge * bend > 2 * pair.thickness) | u32(edge * edge * curvature > 3 * pair.thickness)) !== 0;
}

export function hasPenetratingFeatures(pair: PairRecord): bool {
  const root = pair.collider.featureNodes[0];
  return (
    pair.collider.featureNodeCount > 0 &&
    !(pair.body.collide.longestEdge <= pair.coveredEdge) &&
    canPenetrate(pair, root.bend, root.curvature)
  );
}

/** An edge or a face can touch a feature only if all its corners are within this distance of it, in m. */
// @inline
export function rangeOf(pair: PairRecord): f32 {
  return EDGE_GROWTH_FACTOR * pair.body.collide.longestEdge + pair.clearance;
}

/**
 * One of its corners must be within this distance too. For a point q of a triangle with edges up to L, and any s,
 * Σ wᵢ |xᵢ − s|² = |q − s|² + Σ wᵢ |xᵢ − q|² ≤ |q − s|² + L²/3, where w are q's barycentric coordinates.
 */
export function closeRangeOf(pair: PairRecord): f32 {
  const radius: f32 = isRound(pair.collider) ? pair.collider.leastRadius : 0;
  const reach = radius + pair.clearance;
  const edge = EDGE_GROWTH_FACTOR * pair.body.collide.longestEdge;
  return sqrt<f32>(reach * reach + (edge * edge) / 3) - radius;
}

/** At most the distance from p to a feature that can penetrate, and exact if that is within `range`. */
function searchFeatures(pair: PairRecord, p: v128, range: f32): f32 {
  const collider = pair.collider;
  let least: f32 = 1e15;
  for (let n: u32 = 0; n < collider.featureNodeCount;) {
    const node = collider.featureNodes[n++];
    const distance: f32 = canPenetrate(pair, node.bend, node.curvature)
      ? sqrt<f32>(squaredToBox(p, node.lower, node.upper))
      : 1e15;
    if (!(distance <= range && distance < least)) {
      least = min<f32>(least, distance);
      n = node.after;
      continue;
    }
    for (let i = node.first, end = i + node.count; i < end; i++) {
      const feature = collider.features[i];
      if (canPenetrate(pair, feature.bend, feature.curvature))
        least = min<f32>(least, length(fromSegment(sub(p, feature.a), sub(feature.b, feature.a))));
    }
  }
  return least;
}

/** At most the distance from a particle at p to a feature that can penetrate. */
// @inline
export function distanceToFeatures(pair: PairRecord, particle: u32, p: v128, range: f32): f32 {
  const collider = pair.collider;
  if (isRound(collider)) return distanceOf(probeShape(collider, p));
  if (collider.shape === Shape.box) {
    const heights = sub(f32x4.abs(p), collider.upper);
    const across = turn(mul(heights, heights));
    const along = greater(heights, zero());
    const squared = addProduct(add(across, turn(across)), along, along);
    return sqrt<f32>(lane0(lesser(lesser(squared, spread1(squared)), spread2(squared))));
  }
  if (collider.shape === Shape.cylinder) {
    const side = length(mul(p, vector(1, 0, 1))) - collider.radius;
    let cap = abs<f32>(lane1(p)) - lane1(collider.upper);
    if (cap < 0 && canPenetrate(pair, 0, 1 / collider.radius)) cap = 0;
    return sqrt<f32>(side * side + cap * cap);
  }
  if (collider.shape !== Shape.mesh) return searchFeatures(pair, p, range);
  const cache = pair.proximityCaches[particle];
  if (v128.any_true(cache.exit)) return Infinity;
  const offCenter = length(sub(p, cache.featureClearance));
  const distance = lane3(cache.featureClearance);
  if (distance - offCenter > range || (distance > 0 && offCenter < range / 8)) return distance - offCenter;
  cache.featureClearance = probeOf(p, searchFeatures(pair, p, PROBE_RANGE_FACTOR * range));
  return lane3(cache.featureClearance);
}

/** At most the distance from p to a corner. */
export function distanceToCorners(collider: ColliderRecord, p: v128): f32 {
  return collider.shape === Shape.box ? length(sub(f32x4.abs(p), collider.upper)) : 0;
}

/** Each triangle's contact shifts its neighbours' a little, so cloth would creep even under static friction. */
export function stopCreep(pair: PairRecord): void {
  const body = pair.body;
  const state = body.collide;
  for (let i: u32 = 0; i < state.grippedCount; i++) {
    const p = state.grippedParticles[i];
    state.gripped[p] = 0;
    const motion = particleMotion(pair, p);
    if (!(dot(motion, motion) < pair.creep * pair.creep && body.particles.inverseMass[p] > 0)) continue;
    const push = scale(motion, 1 / body.particles.inverseMass[p]);
    pair.push = add(pair.push, push);
    pair.torque = add(pair.torque, cross(localPosition(pair, body.particles.position[p]), push));
    body.particles.position[p] = sub(body.particles.position[p], toBody(pair, motion));
  }
  state.grippedCount = 0;
}
