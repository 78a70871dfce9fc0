/** Cooks what only the substeps read, for the awake bodies. The batches depend on the length of a substep. */
import { Stale } from '../../components/schema.js';
import { releasePast } from '../bodies/cooked-topology.js';
import type { State } from '../runtime/state.js';

export function cookBatches(state: State): void {
  const { islands, kernels } = state;
  for (const island of islands.awake) {
    for (const body of island.bodies) {
      const { record, cooking } = body;
      const { deferred } = cooking;
      if (deferred >= Stale.masses) kernels.weighFaces(record.address);
      if (deferred >= Stale.batches || record.params.step !== island.record.step)
        kernels.cookBatches(record.address, island.record.step);
      if (cooking.past) releasePast(state, body);
      cooking.deferred = Stale.nothing;
    }
  }
}
