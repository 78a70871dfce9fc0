/** Stores, checks and restores the contacts that a body remembers: see kernels/assembly/self-collide/saving.ts. */
import { ABSURD, CONTACT_KEYS, CONTACT_VALUES, REPORT_WIDTH } from '../../components/enums.js';
import type { Rest } from '../../components/topology.js';
import { reportsOf } from '../../systems/finalize/contact-reports.js';
import type { BodyState } from '../../systems/runtime/records.js';
import type { State } from '../../systems/runtime/state.js';
import { requireValid } from './container.js';
import type { Lists } from './container.js';
import { checkRange, doublesOf, listOf, rowsOf } from './lists.js';

export interface SavedContacts {
  keys: Uint32Array;
  values: Float32Array;
}

/** Views of the heap. */
function packedOf({ heap }: State, { record }: BodyState, count: number): SavedContacts {
  const start = record.contact.packed >>> 2;
  const middle = start + CONTACT_KEYS * count;
  return {
    keys: heap.u32.subarray(start, middle),
    values: heap.f32.subarray(middle, middle + CONTACT_VALUES * count),
  };
}

/** It may grow the heap, so it comes before a snapshot's first view. */
export function packContacts({ kernels }: State, { record }: BodyState): void {
  record.contact.packedCount = kernels.packContacts(record.address);
}

export function storeContacts(lists: Lists, state: State, body: BodyState): void {
  const { keys, values } = packedOf(state, body, body.record.contact.packedCount);
  if (keys.length > 0) lists.set('contacts.keys', keys).set('contacts.values', values);
  if (body.record.contact.reportCount > 0) lists.set('contacts.reports', reportsOf(state, body));
  const rests = body.topology.rests?.flatMap(({ serial, particle, loadParticle, place, gap, speed }) => [
    serial,
    particle,
    loadParticle,
    ...place,
    gap,
    speed,
  ]);
  if (rests) lists.set('contacts.rests', Float64Array.from(rests));
}

/** A contact whose bodies or particles do not exist is dropped in the next tick, as it would be without a snapshot. */
export function readContacts(lists: Lists): SavedContacts | undefined {
  if (!lists.has('contacts.keys')) return undefined;
  const keys = listOf(lists, 'contacts.keys', Uint32Array);
  requireValid(keys.length % CONTACT_KEYS === 0, 'contacts.keys has the wrong length');
  const values = listOf(
    lists,
    'contacts.values',
    Float32Array,
    (keys.length / CONTACT_KEYS) * CONTACT_VALUES,
  );
  return { keys, values: checkRange(values, 'contacts.values', -ABSURD, ABSURD) };
}

export function restoreContacts(state: State, body: BodyState, saved: SavedContacts | undefined): void {
  body.record.contact.pairCount = 0;
  if (!saved) return;
  const count = saved.keys.length / CONTACT_KEYS;
  state.kernels.reservePackedContacts(body.record.address, count);
  const { keys, values } = packedOf(state, body, count);
  keys.set(saved.keys);
  values.set(saved.values);
  state.kernels.unpackContacts(body.record.address, count);
}

export function readReports(lists: Lists): Float64Array {
  const { length } = listOf(lists, 'contacts.reports', Float64Array);
  return doublesOf(lists, 'contacts.reports', length - (length % REPORT_WIDTH), Number.MAX_VALUE);
}

/** A rest whose load or particles do not exist is dropped in the next tick. */
export function readRests(lists: Lists): Rest[] {
  return rowsOf(lists, 'contacts.rests', 8, Number.MAX_VALUE).map(
    ([serial, particle, loadParticle, x, y, z, gap, speed]) => {
      const areIndices = [serial, particle, loadParticle].every(
        (index) => Number.isInteger(index) && index >= 0,
      );
      requireValid(areIndices, 'contacts.rests has an index that is not a whole number');
      return { serial, particle, loadParticle, place: [x, y, z], gap, speed };
    },
  );
}

export function restoreReports(state: State, body: BodyState, reports: Float64Array): void {
  body.record.contact.reportCount = 0;
  if (reports.length === 0) return;
  state.kernels.reserveContactReports(body.record.address, reports.length / REPORT_WIDTH);
  reportsOf(state, body).set(reports);
}
