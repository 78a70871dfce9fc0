/** Helps soft bodies and balloons that have all but stopped to fall asleep. */
import type { BodyRecord } from '../kernels/generated/records.js';
import type { State } from './state.js';

/** Whether it is a soft body or a balloon, which unlike a sheet the air hardly calms. */
export function isBulky(record: BodyRecord): boolean {
  return record.topology.corners === 4 || (record.params.pressure > 0 && record.surface.closed);
}

export function settleBodies({ settings, awake, kernels }: State): void {
  // With no weight nothing comes to rest on anything, and a slow drift must keep its momentum.
  if (!settings.sleeping || settings.gravity.every((part) => part === 0)) return;
  for (const { record } of awake) if (isBulky(record)) kernels.dampSettling(record.address);
}
