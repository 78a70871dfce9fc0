/** Follows a point through a substep, so that however fast it is, it is stopped on the side that it came from. */
import { Shape } from '../../../components/enums';
import { MAX_SWEEP_STEPS, SWEEP_AIM_FRACTION, SWEEP_HIT_FRACTION } from '../../tolerances/collide';
import { ColliderRecord, PairRecord } from '../layout/collider';
import { ProximityCacheRecord } from '../layout/proximity-cache';
import { addProduct, dot, length, splat } from '../math/vector';
import { growRows } from '../memory';
import { probeHeightfield } from './heightfield';
import { probeMesh } from './mesh';
import { distanceOf, isConvex, probeOf, probeShape } from './shapes';

/** For one probe of a point that has no cache of its own. */
export function emptyCache(pair: PairRecord): ProximityCacheRecord {
  const cache = (pair.body.collide.spareCache = growRows(pair.body, pair.body.collide.spareCache, 1))[0];
  memory.fill(changetype<usize>(cache), 0, offsetof<ProximityCacheRecord>());
  cache.time = pair.time;
  return cache;
}

/** As `probeMesh`, for any shape. */
// @inline
export function probe(collider: ColliderRecord, cache: ProximityCacheRecord, p: v128, range: f32): v128 {
  if (collider.shape === Shape.heightfield) return probeHeightfield(collider.heightfield, p, range);
  return collider.shape === Shape.mesh ? probeMesh(collider, cache, p, range) : probeShape(collider, p);
}

/** Conservative advancement (Mirtich 1996). A convex shape lies behind each probe's plane, which allows longer steps. */
function advance(
  collider: ColliderRecord,
  cache: ProximityCacheRecord,
  local: v128,
  motion: v128,
  gap: f32,
  atEnd: v128,
  span: f32,
): v128 {
  const travel = length(motion);
  const end: f32 = span ? cache.time : 0;
  let left: f32 = 1;
  for (let step = 0; ; step++) {
    if (span) cache.time = end - left * span;
    const found = probe(collider, cache, addProduct(local, motion, splat(-left)), gap + left * travel);
    const approach = -dot(found, span ? addProduct(motion, cache.surfaceMotion, splat(-span)) : motion);
    if (!(distanceOf(found) > SWEEP_HIT_FRACTION * gap) || step === MAX_SWEEP_STEPS)
      return probeOf(found, distanceOf(found) - left * approach);
    const rate = isConvex(collider) ? approach : span ? travel + cache.speed * span : travel;
    const room = distanceOf(found) - SWEEP_AIM_FRACTION * gap;
    if (!(rate * left > room)) break;
    left -= room / rate;
  }
  return atEnd;
}

/**
 * The plane that a point must stay `gap` above, having come to `local` by `motion`: its normal, and the point's
 * height. For a mesh that deforms, `span` is the fraction of the tick that this took, up to the cache's time. Otherwise it is 0.
 */
export function sweepPoint(
  collider: ColliderRecord,
  cache: ProximityCacheRecord,
  local: v128,
  motion: v128,
  gap: f32,
  span: f32,
): v128 {
  let squared = dot(motion, motion);
  const slow = squared <= SWEEP_HIT_FRACTION * SWEEP_HIT_FRACTION * gap * gap;
  const atEnd = probe(collider, cache, local, slow ? gap : gap + sqrt<f32>(squared));
  const distance = distanceOf(atEnd);
  if (span) {
    const travel = sqrt<f32>(squared) + cache.speed * span;
    squared = travel * travel;
  }
  // Pressed nearer to a shell than the gap, even a slow point could cross it.
  const safe = (distance > 0 && squared <= distance * distance) || (slow && collider.shape !== Shape.mesh);
  return safe || collider.shape === Shape.plane
    ? atEnd
    : advance(collider, cache, local, motion, gap, atEnd, span);
}
