/** How far apart two particles of one body stay. */
import { BodyRecord, isCloth } from '../layout/body';

/** A small particle stays this many of a large one's radii from it, or it would fit through the holes beside it. */
export const LARGER_RADII: f32 = 1.5;
/** Particles keep at most this fraction of their distance at rest, so the rest shape is free of contact. */
export const REST_FRACTION: f32 = 0.75;
/**
 * In cloth that is no weave, a thin triangle can fold through its neighbours while their corners stay well apart. So its
 * radii are this many times larger, which keeps folds rounder; and particles collide even if, at rest, they are only the
 * second fraction of the sum of their radii apart. Without both, one dropped sheet in five ends with a crossing.
 */
const IRREGULAR_RADII: f32 = 1.25;
const IRREGULAR_NEAREST: f32 = 0.6;

// @inline
function isIrregular(body: BodyRecord): bool {
  return isCloth(body) && !body.params.woven;
}

/** A particle's radius, given the one at which it closes the holes round it. In m. */
function widened(body: BodyRecord, radius: f32): f32 {
  return max<f32>(isIrregular(body) ? IRREGULAR_RADII * radius : radius, body.params.thickness);
}

export function radiusOf(body: BodyRecord, p: u32): f32 {
  return widened(body, body.contact.radius[p]);
}

/** Two particles keep no more than the sum of their reaches, in m. */
export function reachOf(body: BodyRecord, p: u32): f32 {
  const radius = radiusOf(body, p);
  return max<f32>(radius, LARGER_RADII * radius - widened(body, body.contact.leastRadius));
}

/** Particles that at rest are nearer than this fraction of the distance that their radii give do not collide. */
export function nearestFraction(body: BodyRecord): f32 {
  return isIrregular(body) ? IRREGULAR_NEAREST : 1;
}

/** No two particles that collide keep less than this, in m. */
export function leastDistanceOf(body: BodyRecord): f32 {
  return REST_FRACTION * nearestFraction(body) * 2 * widened(body, body.contact.leastRadius);
}
