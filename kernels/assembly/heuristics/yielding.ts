/**
 * Softens cloth that its pins pull far past its size, where real cloth would rip. The forces would be thousands of times
 * the cloth's weight, and it would flail for good.
 */
import {
  EVEN_STRETCH_FRACTION,
  TORN_TETHER_RECOIL,
  YIELD_RECOVERY_RATE,
  YIELD_STRAIN,
} from '../../tolerances/heuristics';
import { searchGeodesics } from '../cook/geodesics';
import { BodyRecord } from '../layout/body';
import { add, length, scale, sub, TINY } from '../math/vector';
import { NONE } from '../memory';

/** How far the pins will stretch the cloth between them by the end of the tick, as a ratio. */
function pinStretch(body: BodyRecord): f32 {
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
  return stretch;
}

/** A tear frees stretched cloth all at once. Tethers that snapped back to length would crack it like a whip. */
function easeTethers(body: BodyRecord): void {
  let now: f32 = 0;
  let atRest: f32 = TINY;
  for (let p: u32 = 0; p < body.particles.count; p++) {
    if (body.tethers.pins[p] === NONE) continue;
    now += length(sub(body.particles.position[p], body.particles.position[body.tethers.pins[p]]));
    atRest += body.tethers.distances[p];
  }
  body.tethers.lengthScale = max<f32>(
    body.tethers.lengthScale,
    min<f32>(now / atRest - TORN_TETHER_RECOIL, 1 + EVEN_STRETCH_FRACTION * (body.params.tearRatio - 1)),
  );
}

/** Before a tick. Tethers lengthen to match the stretch, or one row of springs would take all of it. */
export function updateYield(body: BodyRecord): void {
  let stretch = pinStretch(body);
  // Half of the strain that yields leaves room for rounding.
  if (body.tethers.hasStraightPaths && (stretch > 1 + YIELD_STRAIN / 2 || isFinite(body.params.maxStretch))) {
    searchGeodesics(body);
    stretch = pinStretch(body);
  }
  const recovered: f32 = (1 + body.constraints.yielded) / (1 + YIELD_RECOVERY_RATE * body.params.tick);
  body.constraints.pinStretch = stretch;
  body.constraints.yielded = max<f32>(1, max<f32>((stretch - 1) / YIELD_STRAIN, recovered)) - 1;
  if (body.tethers.batchCount === 0) return;
  body.tethers.lengthScale =
    body.params.tearRatio > 0
      ? min<f32>(stretch, 1 + EVEN_STRETCH_FRACTION * (body.params.tearRatio - 1))
      : stretch;
  body.tethers.overstretched = body.tethers.lengthScale < stretch;
  if (body.topology.torn) easeTethers(body);
}
