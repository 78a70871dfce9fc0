/** Softens cloth that its pins stretch past its size: see kernels/assembly/heuristics/yielding.ts. */
import type { State } from '../runtime/state.js';

export function updateYield({ islands, kernels }: State): void {
  for (const { record } of islands.awakeBodies) kernels.updateYield(record.address);
}
