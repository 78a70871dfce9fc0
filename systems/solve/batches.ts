/** Keeps the awake bodies' constraint batches up to date. They depend on the length of a substep. */
import type { State } from '../runtime/state.js';

export function cookBatches({ islands, kernels }: State): void {
  for (const island of islands.awake) {
    for (const { record, cooking } of island.bodies) {
      if (!cooking.staleBatches && record.params.step === island.record.step) continue;
      kernels.cookBatches(record.address, island.record.step);
      cooking.staleBatches = false;
    }
  }
}
