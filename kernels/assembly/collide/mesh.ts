/** The distance to a triangle mesh, which is a thin shell that is solid from both sides. It may deform during the tick. */
import { PROBE_RANGE_FACTOR } from '../../tolerances/collide';
import { ColliderRecord } from '../layout/collider';
import { ProximityCacheRecord } from '../layout/proximity-cache';
import { FacetRecord } from '../layout/shape';
import { squaredToBox } from '../math/box';
import { fromTriangle, nearestOnTriangle } from '../math/closest';
import { addProduct, dot, greater, lane3, length, splat, sub, transform, xyz, zero } from '../math/vector';
import { List } from '../memory';
import { probeAway, probeOf, probePlane } from './shapes';

const MAX_FACETS: u32 = 8;

// @inline
function facetsOf(cache: ProximityCacheRecord): List<FacetRecord> {
  return changetype<List<FacetRecord>>(changetype<usize>(cache) + offsetof<ProximityCacheRecord>('facets0'));
}

// @inline
function distancesOf(cache: ProximityCacheRecord): List<f32> {
  return changetype<List<f32>>(changetype<usize>(cache) + offsetof<ProximityCacheRecord>('distances0'));
}

// @inline
function motionOf(collider: ColliderRecord, facet: FacetRecord): FacetRecord {
  return changetype<FacetRecord>(
    changetype<usize>(facet) - changetype<usize>(collider.facets) + changetype<usize>(collider.facetMotions),
  );
}

/** The vector from the nearest point of a facet to p, at the cache's time. */
function fromFacet(collider: ColliderRecord, cache: ProximityCacheRecord, facet: FacetRecord, p: v128): v128 {
  let a = facet.a;
  let b = facet.b;
  let c = facet.c;
  if (collider.facetMotions) {
    const motion = motionOf(collider, facet);
    const time = splat(cache.time);
    a = addProduct(a, motion.a, time);
    b = addProduct(b, motion.b, time);
    c = addProduct(c, motion.c, time);
  }
  return fromTriangle(p, a, b, c);
}

/** Lists the facets within `range` of p that are at most `margin` farther than the nearest. */
export function fillCache(
  collider: ColliderRecord,
  cache: ProximityCacheRecord,
  p: v128,
  range: f32,
  margin: f32,
): void {
  const facets = facetsOf(cache);
  const distances = distancesOf(cache);
  let count: u32 = 0;
  let bound = range * range;
  // The squared distance to the nearest thing that is left out.
  let clear: f32 = 1e30;
  let fastest = zero();
  for (let n: u32 = 0; n < collider.facetNodeCount;) {
    const node = collider.facetNodes[n++];
    const toNode = squaredToBox(p, node.lower, node.upper);
    if (!(toNode <= bound)) {
      if (toNode < clear) clear = toNode;
      n = node.after;
      continue;
    }
    for (let i = node.first, end = i + node.count; i < end; i++) {
      const facet = collider.facets[i];
      if (collider.facetMotions) {
        const motion = motionOf(collider, facet);
        fastest = greater(
          greater(fastest, f32x4.abs(motion.a)),
          greater(f32x4.abs(motion.b), f32x4.abs(motion.c)),
        );
      }
      const away = fromFacet(collider, cache, facet, p);
      const squared = dot(away, away);
      const distance = sqrt<f32>(squared);
      if (!(squared <= bound) || (count === MAX_FACETS && distance >= distances[count - 1])) {
        if (squared < clear) clear = squared;
        continue;
      }
      if (count === MAX_FACETS) {
        count--;
        clear = min<f32>(clear, distances[count] * distances[count]);
      }
      let at = count++;
      for (; at > 0 && distances[at - 1] > distance; at--) {
        facets[at] = facets[at - 1];
        distances[at] = distances[at - 1];
      }
      facets[at] = facet;
      distances[at] = distance;
      const last = count === MAX_FACETS ? distances[count - 1] : range;
      const farthest = min<f32>(last, distances[0] + margin);
      bound = min<f32>(bound, farthest * farthest);
    }
  }
  cache.count = count;
  cache.listedAt = cache.time;
  cache.speed = length(fastest);
  cache.facetClearance = probeOf(p, sqrt<f32>(clear));
}

/** The vector from the nearest listed facet to p. `offCenter` is p's distance from where the facets were listed. */
export function fromCachedFacets(
  collider: ColliderRecord,
  cache: ProximityCacheRecord,
  p: v128,
  offCenter: f32,
): v128 {
  let nearest = xyz(splat(1e15));
  let least: f32 = Infinity;
  let found = facetsOf(cache)[0];
  for (let i: u32 = 0; i < cache.count && distancesOf(cache)[i] - offCenter < least; i++) {
    const facet = facetsOf(cache)[i];
    const away = fromFacet(collider, cache, facet, p);
    const distance = length(away);
    if (distance < least) {
      least = distance;
      nearest = away;
      found = facet;
    }
  }
  cache.nearest = changetype<usize>(found);
  if (collider.facetMotions) {
    const motion = motionOf(collider, found);
    const time = splat(cache.time);
    const weights = nearestOnTriangle(
      addProduct(sub(found.a, p), motion.a, time),
      addProduct(sub(found.b, p), motion.b, time),
      addProduct(sub(found.c, p), motion.c, time),
    );
    cache.surfaceMotion = transform(motion.a, motion.b, motion.c, weights);
  }
  return xyz(nearest);
}

/** A probe of the nearest facet. Farther than `range`, it may give just a lesser distance that is still past `range`. */
export function probeMesh(collider: ColliderRecord, cache: ProximityCacheRecord, p: v128, range: f32): v128 {
  if (v128.any_true(cache.exit))
    return probePlane(cache.exit, addProduct(p, cache.surfaceMotion, splat(-cache.time)));
  const offCenter =
    length(sub(p, cache.facetClearance)) + cache.speed * abs<f32>(cache.time - cache.listedAt);
  const clear = lane3(cache.facetClearance) - offCenter;
  if (cache.count > 0) {
    const probe = probeAway(fromCachedFacets(collider, cache, p, offCenter), 0);
    if (lane3(probe) <= clear) return probe;
  }
  if (clear > range) return probeOf(zero(), clear);
  fillCache(collider, cache, p, PROBE_RANGE_FACTOR * range, 0.5 * range);
  return cache.count > 0
    ? probeAway(fromCachedFacets(collider, cache, p, 0), 0)
    : probeOf(zero(), lane3(cache.facetClearance));
}
