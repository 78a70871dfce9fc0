import { blend, shade } from './draw';
import { measure } from './measure';
import { IslandRecord } from './records';

/** After an island's last substep, measures and draws its bodies while they are still in this thread's cache. */
export function finishIsland(island: IslandRecord, substep: u32): void {
  if (substep + 1 < island.substeps) return;
  for (let i: u32 = 0; i < island.bodyCount; i++) {
    const body = island.bodies[i];
    if (body.measuredEarly) measure(body);
    if (!body.drawnEarly) continue;
    blend(body);
    shade(body);
  }
}
