/**
 * Tethers, for force springs: no particle gets farther from its nearest pin than `maxStretch` times as far as at rest (Kim et
 * al. 2012). Threads need none, since their direct solve carries a pull from end to end.
 */
import { MIN_STRETCH_LIMIT_DAMPING } from '../../tolerances/solve';
import { BodyRecord } from '../layout/body';
import { addProduct, dot, length, splat, sub } from '../math/vector';
import { NONE } from '../memory';

export function solveTethers(body: BodyRecord): void {
  // Tethers lengthen when the pins are pulled apart, or one row of springs would take all of that stretch.
  const cap = max<f32>(body.params.maxStretch, body.constraints.pinStretch);
  if (!body.tethers.used || !isFinite(cap)) return;
  const position = body.particles.position;
  const previous = body.particles.previous;
  const pins = body.tethers.pins;
  const distances = body.tethers.distances;
  for (let p: u32 = 0, count = body.particles.count; p < count; p++) {
    const pin = pins[p];
    if (pin === NONE) continue;
    const span = sub(position[pin], position[p]);
    const most = cap * distances[p];
    if (!(dot(span, span) > most * most)) continue;
    const distance = length(span);
    let excess = distance - most;
    // Under a load the stop has a damper, as a chain's has. Without one, it would be a trampoline.
    if (body.solverMass.heavyCount > 0)
      excess -= MIN_STRETCH_LIMIT_DAMPING * max<f32>(0, length(sub(previous[pin], previous[p])) - most);
    if (excess > 0) position[p] = addProduct(position[p], span, splat(excess / distance));
  }
}
