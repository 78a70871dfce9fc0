/** Interpolates a skinned body for rendering. */
import { LOOSE_SKIN_DISTANCE } from '../../tolerances/render-sync';
import { placeTargets } from '../integrate/skin';
import { BodyRecord, isLoose } from '../layout/body';
import { axisOf, conjugate } from '../math/quaternion';
import { add, addProduct, mix, splat, sub, transform } from '../math/vector';

/**
 * Blends the last two ticks in the anchor's frame, and draws that where the anchor is drawn. What is held close to its
 * skin also takes the change that the ticks have not caught up with, so it never slips on the character.
 * A `blend` below 1 draws it part of the way to its skin.
 */
export function interpolateSkinned(body: BodyRecord): void {
  const skin = body.skin;
  if (skin.blend === 0)
    return placeTargets(body, skin.drawnPosition, skin.drawnRotation, body.render.positions);
  const toX = axisOf(conjugate(skin.toRotation), 0);
  const toY = axisOf(conjugate(skin.toRotation), 1);
  const toZ = axisOf(conjugate(skin.toRotation), 2);
  const fromX = axisOf(conjugate(skin.fromRotation), 0);
  const fromY = axisOf(conjugate(skin.fromRotation), 1);
  const fromZ = axisOf(conjugate(skin.fromRotation), 2);
  const drawnX = axisOf(skin.drawnRotation, 0);
  const drawnY = axisOf(skin.drawnRotation, 1);
  const drawnZ = axisOf(skin.drawnRotation, 2);
  for (let p: u32 = 0; p < body.particles.count; p++) {
    if (isLoose(body, p)) {
      body.render.positions[p] = mix(body.particles.position[p], body.particles.start[p], body.render.lag);
      continue;
    }
    const point = body.skin.points[body.particles.source[p]];
    let place = point.target;
    if (!body.particles.pinned[p]) {
      const now = transform(toX, toY, toZ, sub(body.particles.position[p], skin.toPosition));
      const before = transform(fromX, fromY, fromZ, sub(body.particles.start[p], skin.fromPosition));
      const pending = sub(place, mix(point.point, point.previous, body.render.lag));
      const closeness = max<f32>(0, 1 - point.maxDistance / LOOSE_SKIN_DISTANCE);
      place = mix(
        addProduct(mix(now, before, body.render.lag), pending, splat(closeness)),
        place,
        1 - skin.blend,
      );
    }
    body.render.positions[p] = add(skin.drawnPosition, transform(drawnX, drawnY, drawnZ, place));
  }
}
