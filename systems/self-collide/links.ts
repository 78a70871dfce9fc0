/** Tells the contact kernels, once a tick, what each awake body may touch: itself, and the bodies near it. */
import type { State } from '../state.js';

export function linkBodies({ awake, kernels }: State): void {
  for (const body of awake) kernels.addPairsWithin(body.record.address);
  for (const body of awake) {
    for (const other of body.nearBodies) {
      if (body.serial < other.serial) kernels.addPairsBetween(body.record.address, other.record.address);
    }
  }
}
