/**
 * Lengthens tethers where they would overconstrain the cloth. Tethers themselves make up for one solver sweep being
 * unable to carry a pull across a sheet.
 */
import type { State } from '../runtime/state.js';

/** Scaling makes up for pins that are pulled apart, and easing for the sudden slack that a tear leaves. */
export function adjustTethers({ islands, kernels }: State): void {
  for (const { record } of islands.awakeBodies) {
    if (record.tethers.batchCount === 0) continue;
    kernels.scaleTethers(record.address);
    if (record.topology.torn) kernels.easeTethers(record.address);
  }
}
