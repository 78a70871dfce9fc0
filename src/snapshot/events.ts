/** Stores and checks the lists of event records. */
import { EVENT_NAMES } from '../../components/event.js';
import type { EventRecord } from '../../components/event.js';
import { tripleAt } from '../../components/math/vector.js';
import type { State } from '../../systems/runtime/state.js';
import { requireValid } from './container.js';
import type { Lists } from './container.js';
import { rowsOf } from './lists.js';

/** An event's name, its two serials, whether the second is a body's, its point, its normal and its force. */
const WIDTH = 11;

export function storeEventRecords({ events }: State, lists: Lists): void {
  for (const list of ['queued', 'severed'] as const) {
    const numbers = events[list].flatMap(({ name, serial, other, otherIsBody, point, normal, force }) => [
      ...[EVENT_NAMES.indexOf(name), serial, other, Number(otherIsBody)],
      ...[...point, ...normal, force],
    ]);
    if (numbers.length > 0) lists.set(`events.${list}`, new Float64Array(numbers));
  }
}

export function readEventRecords(lists: Lists, list: string, nextSerial: number): EventRecord[] {
  return rowsOf(lists, `events.${list}`, WIDTH, Number.MAX_VALUE).map((row) => {
    const [name, serial, other, otherIsBody] = row;
    const isSerial = (value: number): boolean => Number.isInteger(value) && value >= 0 && value < nextSerial;
    requireValid(
      EVENT_NAMES[name] && isSerial(serial) && isSerial(other),
      `events.${list} has an unknown event`,
    );
    const [point, normal] = [tripleAt(row, 4), tripleAt(row, 7)];
    return {
      name: EVENT_NAMES[name],
      serial,
      other,
      otherIsBody: otherIsBody === 1,
      point,
      normal,
      force: row[10],
    };
  });
}
