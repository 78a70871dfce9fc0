/** Cooks what only the substeps read, for the awake bodies. The batches depend on the length of a substep. */
import { Stale } from '../../components/schema.js';
import { releasePast } from '../bodies/cooked-topology.js';
import type { BodyState } from '../runtime/records.js';
import type { State } from '../runtime/state.js';

export function cookBodyBatches(state: State, body: BodyState, step: number): void {
  const { record, cooking } = body;
  if (cooking.deferred >= Stale.masses) state.kernels.weighFaces(record.address);
  if (cooking.deferred >= Stale.batches || record.params.step !== step)
    state.kernels.cookBatches(record.address, step);
  if (cooking.past) releasePast(state, body);
  cooking.deferred = Stale.nothing;
}

export function cookBatches(state: State): void {
  for (const island of state.islands.awake)
    for (const body of island.bodies) cookBodyBatches(state, body, island.record.step);
}
