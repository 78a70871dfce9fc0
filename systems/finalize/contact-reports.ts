/** Keeps, for each body, what pressed on it in the last tick in which it was awake. */
import { REPORT_WIDTH } from '../../components/enums.js';
import { has, Has } from '../../components/tags.js';
import { BODIES } from '../runtime/queries.js';
import type { BodyState } from '../runtime/records.js';
import type { State } from '../runtime/state.js';

export function reportContacts({ entities, islands, kernels }: State): void {
  for (const { record } of islands.awake) kernels.reportContacts(record.address);
  for (const body of entities.query(BODIES)) if (!has(body, Has.Enabled)) body.record.contact.reportCount = 0;
}

/** A view of the heap, with `REPORT_WIDTH` numbers a report. */
export function reportsOf({ heap }: State, { record: { contact } }: BodyState): Float64Array {
  return heap.f64.subarray(
    contact.reports >>> 3,
    (contact.reports >>> 3) + REPORT_WIDTH * contact.reportCount,
  );
}
