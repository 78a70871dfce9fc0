/** Frees a body that is partly inside a closed mesh, whose shell would otherwise hold it on both sides. */
import { ENCLOSED_FRACTION, INSIDE_TEST_PERIOD } from '../../tolerances/collide';
import { isPresent } from '../layout/body';
import { ColliderRecord, PairRecord } from '../layout/collider';
import { FacetRecord } from '../layout/shape';
import { boxesApart } from '../math/box';
import { conjugate, rotate } from '../math/quaternion';
import { cross, dot, lane0, lane2, normalize, scale, sub, vector } from '../math/vector';
import { fillCache, fromCachedFacets } from './mesh';
import { probeOf } from './shapes';

/** Which side of the edge from a to b the origin is on, seen from above. An edge through it counts for one side only. */
// @inline
function sideOf(a: v128, b: v128): i32 {
  const area = f64(lane2(a)) * f64(lane0(b)) - f64(lane0(a)) * f64(lane2(b));
  if (area !== 0) return area > 0 ? 1 : -1;
  if (lane0(a) !== lane0(b)) return lane0(a) > lane0(b) ? 1 : -1;
  return lane2(a) > lane2(b) ? 1 : -1;
}

/** Counts the facets straight above p, by the way they face. They cancel unless the mesh winds round it. */
function isInside(collider: ColliderRecord, p: v128): bool {
  if (boxesApart(p, p, collider.lower, collider.upper)) return false;
  const top = vector(lane0(p), Infinity, lane2(p));
  let winding = 0;
  for (let n: u32 = 0; n < collider.facetNodeCount;) {
    const node = collider.facetNodes[n++];
    if (boxesApart(p, top, node.lower, node.upper)) {
      n = node.after;
      continue;
    }
    for (let i = node.first, end = i + node.count; i < end; i++) {
      const facet = collider.facets[i];
      const a = sub(facet.a, p);
      const b = sub(facet.b, p);
      const c = sub(facet.c, p);
      const side = sideOf(a, b);
      if (
        side === sideOf(b, c) &&
        side === sideOf(c, a) &&
        f32(side) * dot(a, cross(sub(b, a), sub(c, a))) > 0
      )
        winding += side;
    }
  }
  return winding !== 0;
}

// @inline
function startOf(pair: PairRecord, particle: u32): v128 {
  return rotate(
    conjugate(pair.collider.startRotation),
    sub(pair.body.particles.position[particle], pair.start),
  );
}

function fractionInside(pair: PairRecord, first: u32, stride: u32): f32 {
  let inside = 0;
  let count = 0;
  for (let p = first; p < pair.body.particles.count; p += stride) {
    if (!isPresent(pair.body, p)) continue;
    count++;
    inside += i32(isInside(pair.collider, startOf(pair, p)));
  }
  return count > 0 ? f32(inside) / f32(count) : 0;
}

/** If a particle at `local` is on the wrong side, gives it an exit for the rest of the tick: the plane of the nearest facet. */
function findExit(pair: PairRecord, particle: u32, local: v128): bool {
  const collider = pair.collider;
  if (!(pair.body.particles.inverseMass[particle] > 0) || isInside(collider, local) === pair.encloses)
    return false;
  const cache = pair.proximityCaches[particle];
  cache.count = 0;
  for (let range = pair.thickness; cache.count === 0 && range < 1e9; range *= 4)
    fillCache(collider, cache, local, range, 0);
  if (cache.count === 0) return false;
  const away = fromCachedFacets(collider, cache, local, 0);
  const normal = scale(normalize(away), -1);
  cache.exit = probeOf(normal, dot(normal, sub(local, away)));
  return true;
}

/** Before a tick: decides on which side the body belongs, and gives an exit to each particle on the other. */
export function findExits(pair: PairRecord, tick: u32): void {
  const count = pair.body.particles.count;
  const stride = count > INSIDE_TEST_PERIOD * INSIDE_TEST_PERIOD ? INSIDE_TEST_PERIOD + 1 : 1;
  const sampled = fractionInside(pair, tick % stride, stride);
  pair.encloses = sampled === 1;
  if (sampled === 0 || sampled === 1) return;
  pair.encloses = fractionInside(pair, 0, 1) > ENCLOSED_FRACTION;
  for (let p: u32 = 0; p < count; p++) findExit(pair, p, startOf(pair, p));
}

/**
 * Another contact may push a particle through the shell during the tick. Its probe, with this `normal`, then comes from the back
 * of a facet. Returns whether that is so for a particle that began the substep at `start`, and it has now been given an exit.
 */
export function findLateExit(pair: PairRecord, particle: u32, start: v128, normal: v128): bool {
  const cache = pair.proximityCaches[particle];
  if (pair.collider.facetMotions || !cache.nearest || v128.any_true(cache.exit)) return false;
  const facet = changetype<FacetRecord>(cache.nearest);
  const outwards =
    pair.collider.sixVolumes * dot(normal, cross(sub(facet.b, facet.a), sub(facet.c, facet.a)));
  return (pair.encloses ? outwards > 0 : outwards < 0) && findExit(pair, particle, start);
}
