/** Tells the contact kernels, once a tick, what each awake body may touch: itself, and the bodies near it. */
import type { State } from '../runtime/state.js';

export function addContactPairs({ islands, kernels }: State): void {
  for (const body of islands.awakeBodies) kernels.addPairsWithin(body.record.address, body.serial);
  for (const body of islands.awakeBodies) {
    for (const other of body.nearBodies) {
      if (body.serial < other.serial) kernels.addPairsBetween(body.record.address, other.record.address);
    }
  }
}
