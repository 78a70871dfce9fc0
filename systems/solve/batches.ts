/** Keeps the awake bodies' constraint batches up to date. They depend on the length of a substep. */
import { Stale } from '../../components/schema.js';
import type { State } from '../runtime/state.js';

export function cookBatches({ islands, kernels }: State): void {
  for (const island of islands.awake) {
    for (const { record, cooking } of island.bodies) {
      const isStale = cooking.stale !== Stale.nothing;
      if (!isStale && record.params.step === island.record.step) continue;
      kernels.cookBatches(record.address, island.record.step, Number(isStale));
      cooking.stale = Stale.nothing;
    }
  }
}
