/** How far apart two particles of one body stay. */
import {
  IRREGULAR_NEAREST_FRACTION,
  IRREGULAR_RADIUS_FACTOR,
  LARGER_PARTICLE_RADII,
  PARTICLE_REST_FRACTION,
} from '../../tolerances/self-collide';
import { BodyRecord } from '../layout/body';
import { exists } from '../memory';

// @inline
function isIrregular(body: BodyRecord): bool {
  return exists(body.traced.nodes);
}

/** A particle's radius, given the one at which it closes the holes round it. In m. */
function widened(body: BodyRecord, radius: f32): f32 {
  return max<f32>(isIrregular(body) ? IRREGULAR_RADIUS_FACTOR * radius : radius, body.params.thickness);
}

export function radiusOf(body: BodyRecord, p: u32): f32 {
  return widened(body, body.contact.radius[p]);
}

/** Two particles keep no more than the sum of their reaches, in m. */
export function reachOf(body: BodyRecord, p: u32): f32 {
  const radius = radiusOf(body, p);
  return max<f32>(radius, LARGER_PARTICLE_RADII * radius - widened(body, body.contact.leastRadius));
}

/** Particles that at rest are nearer than this fraction of the distance that their radii give do not collide. */
export function nearestFraction(body: BodyRecord): f32 {
  return isIrregular(body) ? IRREGULAR_NEAREST_FRACTION : 1;
}

/** No two particles that collide keep less than this, in m. */
export function leastDistanceOf(body: BodyRecord): f32 {
  return PARTICLE_REST_FRACTION * nearestFraction(body) * 2 * widened(body, body.contact.leastRadius);
}
