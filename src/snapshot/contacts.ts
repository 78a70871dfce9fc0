/** The contacts that a body remembers: see kernels/assembly/self-collide/saving.ts. */
import { ABSURD, CONTACT_KEYS, CONTACT_VALUES, REPORT_WIDTH } from '../../components/enums.js';
import { reportsOf } from '../../systems/finalize/contact-reports.js';
import type { BodyState } from '../../systems/runtime/records.js';
import type { State } from '../../systems/runtime/state.js';
import { requireValid } from './container.js';
import { checkRange, doublesOf, listOf } from './lists.js';
import { isIndex, records } from './records.js';
import type { BodyPart } from './saved.js';

/** Views of the heap. */
function packedOf(
  { heap }: State,
  { record }: BodyState,
  count: number,
): { keys: Uint32Array; values: Float32Array } {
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

/** A contact whose bodies or particles do not exist is dropped in the next tick, as it would be without a snapshot. */
export const CONTACTS: BodyPart = {
  store(lists, { state }, body) {
    const { keys, values } = packedOf(state, body, body.record.contact.packedCount);
    if (keys.length > 0) lists.set('contacts.keys', keys).set('contacts.values', values);
  },
  read(lists, { state }) {
    const keys = listOf(lists, 'contacts.keys', Uint32Array);
    const count = keys.length / CONTACT_KEYS;
    requireValid(isIndex(count), 'contacts.keys has the wrong length');
    const values = listOf(lists, 'contacts.values', Float32Array, count * CONTACT_VALUES);
    checkRange(values, 'contacts.values', -ABSURD, ABSURD);
    return (body) => {
      body.record.contact.pairCount = 0;
      if (count === 0) return;
      state.kernels.reservePackedContacts(body.record.address, count);
      const packed = packedOf(state, body, count);
      packed.keys.set(keys);
      packed.values.set(values);
      state.kernels.unpackContacts(body.record.address, count);
    };
  },
};

export const REPORTS: BodyPart = {
  store(lists, { state }, body) {
    if (body.record.contact.reportCount > 0) lists.set('contacts.reports', reportsOf(state, body));
  },
  read(lists, { state }) {
    const count = Math.floor(listOf(lists, 'contacts.reports', Float64Array).length / REPORT_WIDTH);
    const reports = doublesOf(lists, 'contacts.reports', count * REPORT_WIDTH, Number.MAX_VALUE);
    return (body) => {
      body.record.contact.reportCount = 0;
      if (count > 0) state.kernels.reserveContactReports(body.record.address, count);
      reportsOf(state, body).set(reports);
    };
  },
};

const LOADS = records(
  'contacts.rests',
  { serial: 1, particle: 1, loadParticle: 1, place: 3, gap: 1, speed: 1 },
  Number.MAX_VALUE,
);

/** A rest whose load or particles do not exist is dropped in the next tick. */
export const RESTS: BodyPart = {
  store: (lists, _, body) => LOADS.store(lists, body.topology.rests),
  read(lists) {
    const rests = LOADS.read(lists);
    requireValid(
      rests.every(
        ({ serial, particle, loadParticle }) => isIndex(serial) && isIndex(particle) && isIndex(loadParticle),
      ),
      'contacts.rests has an index that is not a whole number',
    );
    return (body) => void (body.topology.rests = rests.length > 0 ? rests : undefined);
  },
};
