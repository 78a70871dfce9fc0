/** Keeps one triangle of a body off one corner or feature edge of a collider. */
import {
  MAX_CONTACT_LEVERAGE,
  MAX_PUSH_LEAN_SINE,
  MAX_SWEEP_STEPS,
  SPECULATIVE_GAP_FRACTION,
  SWEEP_AIM_FRACTION,
  SWEEP_HIT_FRACTION,
  TRIANGLE_CONTACT_PASSES,
  UNSWEPT_TRAVEL_FRACTION,
} from '../../tolerances/collide';
import { releaseRatchet } from '../heuristics/ratchet';
import { PairRecord } from '../layout/collider';
import { FeatureRecord } from '../layout/shape';
import { isPointFiltered } from '../layout/filters';
import { fromSegment, nearestAlong, nearestOnTriangle } from '../math/closest';
import {
  add,
  addProduct,
  clamp,
  cross,
  dot,
  greater,
  lane0,
  length,
  mul,
  normalize,
  scale,
  splat,
  spread1,
  spread2,
  squaredLengths,
  sub,
  sum,
  sums,
  TINY,
  transform,
  vector,
  xyz,
  zero,
} from '../math/vector';
import { addSupport } from '../solve/mass/support';
import { dynamicDisplacement, localMotion, localPosition, toBody } from './frame';
import { isSlung, withoutLevers } from './levers';
import { keepSupported, keepContact } from './relax';
import { applyReactions, inverseMassOf, solveContact } from './response';
import { distanceOf, probeAway, probeCapsule, probeOf } from './shapes';

/** Stands for the whole triangle, where 0, 1 and 2 are its edges. */
export const FACE = 3;

// @inline
function particleAt(pair: PairRecord, corner: u32): u32 {
  return load<u32>(changetype<usize>(pair) + corner * sizeof<u32>(), offsetof<PairRecord>('particles'));
}

// @inline
function fractionAt(pair: PairRecord, corner: u32): f32 {
  return load<f32>(changetype<usize>(pair) + corner * sizeof<f32>(), offsetof<PairRecord>('weights'));
}

/** Fills in the local positions and displacements of the pair's `particles`. */
export function loadTriangle(pair: PairRecord): void {
  const body = pair.body;
  for (let corner: u32 = 0; corner < 3; corner++) {
    const p = particleAt(pair, corner);
    const local = localPosition(pair, body.particles.position[p]);
    const displaced = pair.dynamic ? dynamicDisplacement(pair, local) : zero();
    const at = changetype<usize>(pair) + corner * sizeof<v128>();
    v128.store(at, sub(local, displaced), offsetof<PairRecord>('local0'));
    v128.store(
      at,
      sub(localMotion(pair, body.particles.previous[p], body.particles.position[p]), displaced),
      offsetof<PairRecord>('motion0'),
    );
  }
}

/**
 * Probes a feature from the nearest point of the face or of an edge, with `left` of the substep to go. Sets
 * `weights`.
 */
export function probePart(pair: PairRecord, feature: FeatureRecord, part: i32, left: f32): v128 {
  const back = splat(-left);
  const a = addProduct(sub(pair.local0, feature.a), pair.motion0, back);
  const b = addProduct(sub(pair.local1, feature.a), pair.motion1, back);
  const c = addProduct(sub(pair.local2, feature.a), pair.motion2, back);
  if (part === FACE) {
    pair.weights = nearestOnTriangle(a, b, c);
    return probeAway(transform(a, b, c, pair.weights), feature.radius);
  }
  const segment = sub(feature.b, feature.a);
  const from = part === 0 ? a : part === 1 ? b : c;
  const edge = sub(part === 0 ? b : part === 1 ? c : a, from);
  let t = nearestAlong(from, edge, segment);
  if (feature.taper > 0) {
    // To first order in the taper, an oblique edge comes nearest this much farther towards the thick end.
    const normal = cross(edge, segment);
    const distance = length(fromSegment(addProduct(from, edge, splat(t)), segment));
    t = clamp(t - (feature.taper * distance * dot(edge, segment)) / (dot(normal, normal) + TINY), 0, 1);
  }
  pair.weights = part === 0 ? vector(1 - t, t, 0) : part === 1 ? vector(0, 1 - t, t) : vector(t, 0, 1 - t);
  const point = addProduct(from, edge, splat(t));
  return feature.taper > 0
    ? probeCapsule(pair.collider, add(point, feature.a))
    : probeAway(fromSegment(point, segment), feature.radius);
}

// @inline
export function greatest(a: v128): f32 {
  return lane0(greater(greater(a, spread1(a)), spread2(a)));
}

/** As `sweepPoint`, for a face or an edge whose corners move by at most `travel`. Sets `weights`. */
function sweepPart(pair: PairRecord, feature: FeatureRecord, part: i32, travel: f32): v128 {
  const atEnd = probePart(pair, feature, part, 0);
  if (travel <= distanceOf(atEnd) || travel <= UNSWEPT_TRAVEL_FRACTION * (feature.radius - feature.taper))
    return atEnd;
  const weights = pair.weights;
  const gap = pair.clearance;
  const corners = part === FACE ? vector(1, 1, 1) : vector(f32(part !== 1), f32(part !== 2), f32(part !== 0));
  let left: f32 = 1;
  for (let step = 0; ; step++) {
    const found = probePart(pair, feature, part, left);
    const approaches = f32x4.neg(
      sums(mul(found, pair.motion0), mul(found, pair.motion1), mul(found, pair.motion2), zero()),
    );
    if (!(distanceOf(found) > SWEEP_HIT_FRACTION * gap) || step === MAX_SWEEP_STEPS)
      return probeOf(found, distanceOf(found) - left * dot(approaches, pair.weights));
    const rate = greatest(mul(approaches, corners));
    const room = distanceOf(found) - SWEEP_AIM_FRACTION * gap;
    if (!(rate * left > room)) break;
    left -= room / rate;
  }
  pair.weights = weights;
  return atEnd;
}

/**
 * A corner that has come through a face is nearest to it from the wrong side. Its `stem` then pierces the face, and the
 * plane to keep is the face's own, turned towards the tip. Returns that and sets `weights`, or else returns `plane`.
 */
function probePierced(pair: PairRecord, feature: FeatureRecord, plane: v128): v128 {
  const a = sub(pair.local0, feature.a);
  const b = sub(pair.local1, feature.a);
  const c = sub(pair.local2, feature.a);
  const stem = feature.stem;
  const areas = sums(mul(stem, cross(b, c)), mul(stem, cross(c, a)), mul(stem, cross(a, b)), zero());
  const weights = scale(areas, 1 / sum(areas));
  if ((i32x4.bitmask(f32x4.ge(weights, zero())) & 7) !== 7) return plane;
  const point = transform(a, b, c, weights);
  if (!(dot(point, stem) > 0 && dot(point, stem) < dot(stem, stem))) return plane;
  const normal = normalize(scale(cross(sub(b, a), sub(c, a)), -sum(areas)));
  pair.weights = xyz(weights);
  return probeOf(normal, dot(normal, point));
}

/** Lists the loaded triangle's corners for `stopCreep`. */
export function markGripped(pair: PairRecord): void {
  const state = pair.body.collide;
  for (let corner: u32 = 0; corner < 3; corner++) {
    const p = particleAt(pair, corner);
    if (!state.gripped[p]) state.grippedParticles[state.grippedCount++] = p;
    state.gripped[p] = 1;
  }
}

/** Whether a push along `normal` belongs to a neighbouring face or feature. */
// @inline
export function leansInto(feature: FeatureRecord, normal: v128): bool {
  return (
    dot(normal, feature.inward0) > MAX_PUSH_LEAN_SINE || dot(normal, feature.inward1) > MAX_PUSH_LEAN_SINE
  );
}

/** As `pushTriangle`, unless the push is not the feature's to make. */
export function pushPoint(pair: PairRecord, feature: FeatureRecord, normal: v128, depth: f32): bool {
  if (leansInto(feature, normal)) return false;
  const pinned = pair.body.particles.pinned;
  // A pole through the cloth, or a pin inside the collider, is an overlap that no push can remove. An overlap with a
  // large sphere is removed by the particles' own contacts.
  const isOld =
    depth + dot(normal, transform(pair.motion0, pair.motion1, pair.motion2, pair.weights)) > pair.thickness &&
    (!feature.isCorner ||
      feature.radius > pair.body.collide.longestEdge ||
      (pinned[particleAt(pair, 0)] | pinned[particleAt(pair, 1)] | pinned[particleAt(pair, 2)]) !== 0);
  return !isOld && pushTriangle(pair, normal, depth);
}

/** Pushes the point at `weights` out by `depth`. Returns whether it did: the triangle must then be loaded again. */
export function pushTriangle(pair: PairRecord, normal: v128, depth: f32): bool {
  const body = pair.body;
  const fractions = pair.weights;
  if (pair.filterBit && isPointFiltered(body.filters, pair.filterBit, pair.particles, fractions))
    return false;
  const a = particleAt(pair, 0);
  const b = particleAt(pair, 1);
  const c = particleAt(pair, 2);
  let motion = transform(pair.motion0, pair.motion1, pair.motion2, fractions);
  const overlap = depth + dot(normal, motion);
  let weights = vector(
    inverseMassOf(pair, a, normal),
    inverseMassOf(pair, b, normal),
    inverseMassOf(pair, c, normal),
  );
  if (isSlung(body)) weights = withoutLevers(fractions, weights);
  const moves = mul(fractions, weights);
  let weight = max<f32>(dot(fractions, moves), greatest(moves) / MAX_CONTACT_LEVERAGE);
  if (!(weight > 0 || pair.dynamic)) return false;
  const snagged = body.collide.snagged;
  const point = transform(pair.local0, pair.local1, pair.local2, fractions);
  const isSupported = pair.dynamic && keepSupported(pair, point, normal, overlap, weights);
  if (isSupported) {
    // The support stops the collider. What is left is to stop the free corners, which takes no leverage.
    const free = v128.and(fractions, f32x4.gt(weights, zero()));
    const held = transform(pair.motion0, pair.motion1, pair.motion2, sub(fractions, free));
    motion = addProduct(motion, held, splat(-1 / (1 - sum(free))));
    depth = min<f32>(depth, -dot(normal, motion));
    weight = dot(fractions, moves);
    if (!(weight > 0)) return false;
  }
  const pushed =
    depth > 0 &&
    solveContact(pair, point, normal, depth, motion, weight, (snagged[a] | snagged[b] | snagged[c]) !== 0);
  if (pushed && pair.isLoad && !pair.dynamic) releaseRatchet(pair, point, normal);
  if (pushed) applyReactions(pair, pair.particles, fractions, weights);
  else pair.reaction = zero();
  for (let corner: u32 = 0; pushed && body.solverMass.needsSupports && corner < 3; corner++)
    if (fractionAt(pair, corner) > 0) addSupport(body, particleAt(pair, corner), pair, toBody(pair, normal));
  if (isSupported) return pushed;
  if (pair.relaxed) keepContact(pair, point, normal, overlap, weights);
  else if (pushed && pair.gripped) markGripped(pair);
  return pushed;
}

/** The farthest that a corner of the loaded triangle moves in the substep, in m. */
// @inline
function travelOf(pair: PairRecord): f32 {
  return sqrt<f32>(greatest(squaredLengths(pair.motion0, pair.motion1, pair.motion2, zero())));
}

/** Whether the whole feature lies to one side of the loaded triangle's plane, out of its reach. */
// @inline
function isBesidePlane(pair: PairRecord, feature: FeatureRecord): bool {
  const normal = cross(sub(pair.local1, pair.local0), sub(pair.local2, pair.local0));
  const reach = (pair.clearance + feature.radius + travelOf(pair)) * length(normal);
  const a = dot(normal, sub(feature.a, pair.local0));
  const b = dot(normal, sub(feature.b, pair.local0));
  return (a > reach && b > reach) || (a < -reach && b < -reach);
}

/** Keeps the loaded triangle's face, or one of its edges, off a feature. Returns a plane that separates them, or zero. */
export function collidePart(pair: PairRecord, feature: FeatureRecord, part: i32): v128 {
  const gap = pair.clearance;
  for (let pass = 0; pass < TRIANGLE_CONTACT_PASSES; pass++) {
    const travel = travelOf(pair);
    let plane = sweepPart(pair, feature, part, travel);
    if (part === FACE && dot(plane, feature.inward0) > 0) plane = probePierced(pair, feature, plane);
    const depth = gap - distanceOf(plane);
    if (depth <= 0 && !(pair.relaxed && pass === 0 && depth > -SPECULATIVE_GAP_FRACTION * pair.thickness))
      return probeOf(
        plane,
        dot(plane, transform(pair.local0, pair.local1, pair.local2, pair.weights)) + depth,
      );
    if (isNaN(depth) || !pushPoint(pair, feature, xyz(plane), depth)) break;
    if (min<f32>(depth, travel) < SWEEP_AIM_FRACTION * gap + feature.radius / 16) break;
    pair.needsAnotherRound = 1;
    loadTriangle(pair);
  }
  return zero();
}

/** A corner meets the loaded triangle's face, and a feature edge meets its edges. */
export function collideFeature(pair: PairRecord, feature: FeatureRecord): void {
  if (isBesidePlane(pair, feature)) return;
  for (let part = feature.isCorner ? FACE : 0, last = feature.isCorner ? FACE : 2; part <= last; part++)
    if (!v128.any_true(collidePart(pair, feature, part))) loadTriangle(pair);
}
