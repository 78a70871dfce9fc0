/** Limits on tearing. `solve/tear/tear.ts` applies them before it looks for overloaded springs. */
import { has, Has } from '../../components/tags.js';
import type { BodyState } from '../runtime/records.js';
import type { State } from '../runtime/state.js';

/** Makes up for the internal damping that force springs lack. */
export function dampRecoil({ kernels }: State, { record }: BodyState): void {
  if (record.topology.torn && record.params.forceSprings) kernels.dampRecoil(record.address);
}

/**
 * Makes up for the cost of cooking: the tick of a tear cooks the surface again, and the next tick the batches. Cloth does
 * not tear in two ticks running, so that no tick pays for both, unless it is yanked.
 */
export function isTearPaused({ tables }: State, body: BodyState): boolean {
  return tables.Body.justTore[body.slot] === 1 && has(body, Has.Cloth) && body.record.topology.torn;
}
