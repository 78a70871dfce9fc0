/**
 * Makes up for the lack of internal damping: damps soft bodies and balloons that have almost stopped, so that they
 * sleep.
 */
import { has, Has } from '../../components/tags.js';
import type { BodyState } from '../runtime/records.js';
import type { State } from '../runtime/state.js';

/** Whether it is a soft body or a balloon. Air drag damps these far less than it does a sheet. */
export function isBulky(body: BodyState): boolean {
  const { record } = body;
  return has(body, Has.SoftBody) || (record.params.pressure > 0 && record.surface.closed);
}

export function dampSettlingBodies({ settings, islands, kernels }: State): void {
  // With no weight nothing comes to rest on anything, and a slow drift must keep its momentum.
  if (!settings.sleeping || settings.gravity.every((part) => part === 0)) return;
  for (const body of islands.awakeBodies) if (isBulky(body)) kernels.dampSettling(body.record.address);
}
