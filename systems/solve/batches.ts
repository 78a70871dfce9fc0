/** Cooks what only the substeps read, for the awake bodies. The batches depend on the length of a substep. */
import { Stale } from '../../components/schema.js';
import type { State } from '../runtime/state.js';

export function cookBatches({ islands, kernels }: State): void {
  for (const island of islands.awake) {
    for (const { record, cooking } of island.bodies) {
      const { deferred } = cooking;
      if (deferred >= Stale.masses) kernels.weighFaces(record.address);
      if (deferred >= Stale.batches || record.params.step !== island.record.step)
        kernels.cookBatches(record.address, island.record.step);
      cooking.deferred = Stale.nothing;
    }
  }
}
