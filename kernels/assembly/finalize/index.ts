/** Work that follows the last substep on the same thread. */
import { IslandRecord } from '../layout/island';
import { computeNormalsAndBounds, interpolatePositions } from '../render-sync/index';
import { measure } from './measure';

/** After an island's last substep, measures and draws its bodies while they are still in this thread's cache. */
export function finishIsland(island: IslandRecord, substep: u32): void {
  if (substep + 1 < island.substeps) return;
  for (let i: u32 = 0; i < island.bodyCount; i++) {
    const body = island.bodies[i];
    if (body.bounds.measuredEarly) measure(body);
    if (!body.render.syncedEarly) continue;
    interpolatePositions(body);
    computeNormalsAndBounds(body);
  }
}
