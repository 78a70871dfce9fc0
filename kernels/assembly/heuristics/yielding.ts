/** Heuristics that lengthen tethers and soften springs. They make up for a solver that cannot follow a large stretch. */
import { BodyRecord } from '../layout/body';
import { add, length, scale, sub, TINY } from '../math/vector';
import { NONE } from '../memory';

/**
 * Tearable cloth that is pulled apart stretches evenly this far towards its tear ratio. Then it gives way in one
 * place.
 */
const EVEN_STRETCH: f32 = 1 / 3;

/**
 * Taut springs that each close by much more than this share of their length in a sweep overshoot sideways, and the
 * cloth flails for good. So cloth yields, once its pins stretch it by more than this.
 */
const MAX_CLOSING: f32 = 0.1;

/**
 * Pins that are pulled apart stretch the cloth between them. Tethers lengthen to match, or one seam would take it
 * all.
 */
export function scaleTethers(body: BodyRecord): void {
  let stretch: f32 = 1;
  for (let i: u32 = 0; i < body.tethers.pinPairCount; i++) {
    const pair = body.tethers.pinPairs[i];
    const gap = sub(body.particles.position[pair.a], body.particles.position[pair.b]);
    const apart = length(
      add(
        gap,
        scale(sub(body.particles.velocity[pair.a], body.particles.velocity[pair.b]), body.params.tick),
      ),
    );
    if (apart > stretch * pair.path && pair.path > 0) stretch = apart / pair.path;
  }
  body.constraints.stiffnessScale = min<f32>(1, MAX_CLOSING / (stretch - 1));
  body.tethers.lengthScale =
    body.params.tearRatio > 0 ? min<f32>(stretch, 1 + EVEN_STRETCH * (body.params.tearRatio - 1)) : stretch;
  body.tethers.overstretched = body.tethers.lengthScale < stretch;
}

/** How much of its stretch torn cloth gives up in a tick. */
const RECOIL: f32 = 0.05;

/** A tear frees stretched cloth all at once. Tethers that snapped back to length would crack it like a whip. */
export function easeTethers(body: BodyRecord): void {
  let now: f32 = 0;
  let atRest: f32 = TINY;
  for (let p: u32 = 0; p < body.particles.count; p++) {
    if (body.tethers.pins[p] === NONE) continue;
    now += length(sub(body.particles.position[p], body.particles.position[body.tethers.pins[p]]));
    atRest += body.tethers.distances[p];
  }
  body.tethers.lengthScale = max<f32>(
    body.tethers.lengthScale,
    min<f32>(now / atRest - RECOIL, 1 + EVEN_STRETCH * (body.params.tearRatio - 1)),
  );
}
