/** Fixes each island's substep count for the tick, once the heuristics have asked for more. */
import type { State } from '../runtime/state.js';

/** In lockstep, every island takes the highest count of any. */
export function setSubstepCounts({ islands, scheduling, settings }: State): void {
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
