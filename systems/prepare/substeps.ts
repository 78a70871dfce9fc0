/** Fixes each island's substep count for the tick, once the heuristics have asked for more. */
import { SETTINGS } from '../../components/settings.js';
import { MAX_SOLID_SPRING_PHASE, MAX_STIFFNESS_SUBSTEP_FACTOR } from '../../kernels/tolerances/prepare.js';
import type { BodyState } from '../runtime/records.js';
import type { State } from '../runtime/state.js';

/** The body's own setting, or else the simulation's. Its island never takes fewer. */
export function baseSubsteps({ tables, settings }: State, { slot }: BodyState): number {
  return tables.Body.substeps[slot] || settings.substeps;
}

/** The setting, or more for a solid that is stiff and fine. A setting below the default scales those down too. */
function substepsForStiffness(state: State, body: BodyState): number {
  const substeps = baseSubsteps(state, body);
  const needed = body.record.constraints.frequency / (MAX_SOLID_SPRING_PHASE * state.settings.tickRate);
  if (!(needed > substeps)) return substeps;
  const scaled = Math.ceil(needed * Math.min(1, substeps / SETTINGS.substeps.default));
  return Math.min(scaled, MAX_STIFFNESS_SUBSTEP_FACTOR * substeps);
}

export function setSubstepCounts(state: State): void {
  const { islands, scheduling, settings } = state;
  const tick = 1 / settings.tickRate;
  for (const island of islands.awake) {
    let base = 0;
    let wanted = island.substeps;
    for (const body of island.bodies) {
      base = Math.max(base, baseSubsteps(state, body));
      wanted = Math.max(wanted, substepsForStiffness(state, body));
    }
    island.substeps = Math.max(base, Math.min(wanted, settings.maxSubsteps));
    island.record.lockstep = scheduling.lockstep;
    island.record.substeps = island.substeps;
    island.record.step = tick / island.substeps;
  }
}
