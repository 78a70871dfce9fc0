/**
 * Softens cloth that its pins pull far past its size, where real cloth would rip. The forces would be thousands of times
 * the cloth's weight, and it would flail for good.
 */
import { TEARING_PIN_PAIR_TICKS, YIELD_RECOVERY_RATE, YIELD_STRAIN } from '../../tolerances/heuristics';
import { searchGeodesics } from '../cook/geodesics';
import { BodyRecord } from '../layout/body';
import { add, length, scale, sub } from '../math/vector';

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

/** Before a tick. */
export function updateYield(body: BodyRecord): void {
  let stretch = pinStretch(body);
  const tethers = body.tethers;
  const isCostly =
    tethers.pinPairCount > body.particles.count && ++tethers.straightTicks > TEARING_PIN_PAIR_TICKS;
  // Half of the strain that yields leaves room for rounding.
  if (
    tethers.hasStraightPaths &&
    (isCostly || stretch > 1 + YIELD_STRAIN / 2 || isFinite(body.params.maxStretch))
  ) {
    searchGeodesics(body);
    stretch = pinStretch(body);
  }
  const recovered: f32 = (1 + body.constraints.yielded) / (1 + YIELD_RECOVERY_RATE * body.params.tick);
  body.constraints.pinStretch = stretch;
  body.constraints.yielded = max<f32>(1, max<f32>((stretch - 1) / YIELD_STRAIN, recovered)) - 1;
}
