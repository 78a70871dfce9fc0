/** Reads the bodies' contact reports as the game sees them. */
import { REPORT_WIDTH } from '../components/enums.js';
import { has, Has } from '../components/tags.js';
import { reportsOf } from '../systems/finalize/contact-reports.js';
import { isLive } from '../systems/runtime/lifecycle.js';
import { BODIES } from '../systems/runtime/queries.js';
import type { BodyState } from '../systems/runtime/records.js';
import type { State } from '../systems/runtime/state.js';
import { pointAt } from './handles/handle.js';
import type { Body, Contact } from './types/body.js';

/** By the other side's serial, oldest first. With `once`, a contact between two bodies is only the older one's. */
export function contactsOf(state: State, body: BodyState, once: boolean): [number, Contact][] {
  const rows = reportsOf(state, body);
  const found: [number, Contact][] = [];
  for (let at = 0; at < rows.length; at += REPORT_WIDTH) {
    const other = state.entities.bySerial.get(rows[at]);
    if (!other || !isLive(state, other) || !has(other, Has.Body | Has.Collider)) continue;
    if (once && has(other, Has.Body) && other.serial < body.serial) continue;
    found.push([
      other.serial,
      {
        body: body.handle as Body,
        other: other.handle as Contact['other'],
        point: pointAt(rows, at + 1),
        normal: pointAt(rows, at + 4),
        force: rows[at + 7],
      },
    ]);
  }
  return found.sort((a, b) => a[0] - b[0]);
}

/** Every pair that touches, by its two serials. */
export function touchingPairs(state: State): Map<string, Contact> {
  const pairs = new Map<string, Contact>();
  for (const body of state.entities.query(BODIES))
    for (const [serial, contact] of contactsOf(state, body, true))
      pairs.set(`${body.serial} ${serial}`, contact);
  return pairs;
}
