/** Helps soft bodies that have all but stopped to fall asleep. */
import type { State } from './state.js';

export function settleSolids({ settings, awake, kernels }: State): void {
  // With no weight nothing comes to rest on anything, and a slow drift must keep its momentum.
  if (!settings.sleeping || settings.gravity.every((part) => part === 0)) return;
  for (const { record } of awake) if (record.corners === 4) kernels.settle(record.address, 1 / settings.tickRate);
}
