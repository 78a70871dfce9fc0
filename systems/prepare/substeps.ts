/** Fixes each island's substep count for the tick, once the heuristics have asked for more. */
import { SETTINGS } from '../../components/settings.js';
import type { Settings } from '../../components/settings.js';
import type { BodyState } from '../runtime/records.js';
import type { State } from '../runtime/state.js';

/** In lockstep, every island takes the highest count of any. */
/** The phase by which a solid's springs may swing in a substep, in rad. Past it, they soften and lose their damping. */
const MAX_PHASE = 0.5;
/** The most by which stiffness multiplies the setting. */
const MAX_FACTOR = 4;

/** The setting, or more for a solid that is stiff and fine. A setting below the default scales those down too. */
function substepsFor({ substeps, tickRate }: Settings, { record }: BodyState): number {
  const needed = record.constraints.frequency / (MAX_PHASE * tickRate);
  if (!(needed > substeps)) return substeps;
  const scaled = Math.ceil(needed * Math.min(1, substeps / SETTINGS.substeps.default));
  return Math.max(substeps, Math.min(scaled, MAX_FACTOR * substeps));
}

export function setSubstepCounts({ islands, scheduling, settings }: State): void {
  for (const island of islands.awake)
    for (const body of island.bodies)
      island.substeps = Math.max(island.substeps, substepsFor(settings, body));
  const tick = 1 / settings.tickRate;
  let most = 0;
  if (scheduling.lockstep) for (const island of islands.awake) most = Math.max(most, island.substeps);
  for (const island of islands.awake) {
    island.substeps = Math.max(island.substeps, most);
    island.record.lockstep = scheduling.lockstep;
    island.record.substeps = island.substeps;
    island.record.step = tick / island.substeps;
  }
}
