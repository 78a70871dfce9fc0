/** The contact forces that a dynamic collider's next substep starts from. They live in its kernel record, and snapshots store them. */
import { PastContactRecord } from '../../kernels/generated/records.js';
import type { ColliderState } from '../runtime/records.js';
import type { State } from '../runtime/state.js';

/** The floats of one contact. */
export const PAST_CONTACT_WIDTH = PastContactRecord.BYTES / 4;

/** A copy, or nothing if it has none. */
export function readPastContacts({ heap }: State, { record }: ColliderState): Float32Array | undefined {
  const at = record.pastContacts >>> 2;
  const { pastContactCount } = record;
  return pastContactCount > 0 ? heap.f32.slice(at, at + pastContactCount * PAST_CONTACT_WIDTH) : undefined;
}

export function writePastContacts(
  state: State,
  { record }: ColliderState,
  contacts: Float32Array | undefined,
): void {
  record.pastContactCount = (contacts?.length ?? 0) / PAST_CONTACT_WIDTH;
  if (!contacts) return;
  state.kernels.reservePastContacts(record.address);
  state.heap.f32.set(contacts, record.pastContacts >>> 2);
}
