/** Interpolates a skinned body for rendering. */
import { BodyRecord } from '../layout/body';
import { conjugate, rotate } from '../math/quaternion';
import { add, addProduct, mix, splat, sub } from '../math/vector';

/** A particle that may stray this far, in m, is drawn with none of its skin's latest change. */
const LOOSE: f32 = 0.3;

/**
 * Blends the last two ticks in the anchor's frame, and draws that where the anchor is drawn. What is held close to its
 * skin also takes the change that the ticks have not caught up with, so it never slips on the character.
 */
export function interpolateSkinned(body: BodyRecord): void {
  const skin = body.skin;
  for (let p: u32 = 0; p < body.particles.count; p++) {
    const point = body.skin.points[body.particles.source[p]];
    const now = rotate(conjugate(skin.toRotation), sub(body.particles.position[p], skin.toPosition));
    const before = rotate(conjugate(skin.fromRotation), sub(body.particles.start[p], skin.fromPosition));
    const pending = sub(point.target, mix(point.point, point.previous, body.render.lag));
    const closeness = max<f32>(0, 1 - point.maxDistance / LOOSE);
    const place = body.particles.pinned[p]
      ? point.target
      : addProduct(mix(now, before, body.render.lag), pending, splat(closeness));
    body.render.positions[p] = add(skin.drawnPosition, rotate(skin.drawnRotation, place));
  }
}
