/** Keeps, for each body, what pressed on it in the last tick in which it was awake. */
import type { EntityRecord } from '../../components/entity.js';
import { REPORT_WIDTH } from '../../components/enums.js';
import type { EventRecord } from '../../components/event.js';
import { tripleAt } from '../../components/math/vector.js';
import { has, Has } from '../../components/tags.js';
import { forgetDependents } from '../bodies/dependents.js';
import { BODIES, VISITED_BODIES } from '../runtime/queries.js';
import type { BodyState } from '../runtime/records.js';
import type { State } from '../runtime/state.js';

export function reportContacts(state: State): void {
  const { entities, islands, kernels } = state;
  forgetDependents(state);
  for (const { record } of islands.awake) kernels.reportContacts(record.address);
  for (const body of entities.query(VISITED_BODIES))
    if (!has(body, Has.Enabled)) body.record.contact.reportCount = 0;
}

/** A view of the heap, with `REPORT_WIDTH` numbers a report. */
export function reportsOf({ heap }: State, { record: { contact } }: BodyState): Float64Array {
  return heap.f64.subarray(
    contact.reports >>> 3,
    (contact.reports >>> 3) + REPORT_WIDTH * contact.reportCount,
  );
}

/** A body's contacts, each as the event of its start, by the other side's serial. `wanted` picks among the other sides. */
export function contactsOf(
  { heap, entities }: State,
  body: BodyState,
  wanted: (other: EntityRecord) => boolean,
): EventRecord[] {
  const { reports, reportCount } = body.record.contact;
  const found: EventRecord[] = [];
  for (let i = 0, at = reports >>> 3; i < reportCount; i++, at += REPORT_WIDTH) {
    const other = entities.bySerial.get(heap.f64[at]);
    if (!other || !has(other, Has.Body | Has.Collider) || !wanted(other)) continue;
    found.push({
      name: 'contactStart',
      serial: body.serial,
      point: tripleAt(heap.f64, at + 1),
      other: other.serial,
      otherIsBody: has(other, Has.Body),
      normal: tripleAt(heap.f64, at + 4),
      force: heap.f64[at + 7],
    });
  }
  return found.sort((a, b) => a.other - b.other);
}

/**
 * The bodies that may report a contact with these entities, oldest first. Two bodies that touch both report it.
 * `dependents` are those of the colliders among them.
 */
function reportersOf(
  state: State,
  among: ReadonlySet<EntityRecord>,
  dependents: readonly BodyState[],
): BodyState[] {
  const { entities } = state;
  const found = new Set(dependents.filter(({ record }) => record.contact.reportCount > 0));
  for (const entity of among) {
    if (!has(entity, Has.Body)) continue;
    found.add(entity as BodyState);
    for (const { other } of contactsOf(state, entity as BodyState, (other) => has(other, Has.Body)))
      found.add(entities.bySerial.get(other) as BodyState);
  }
  return [...found].sort((a, b) => a.serial - b.serial);
}

/**
 * Every pair that touches, or those with a side `among` some entities. The older of two bodies reports their contact.
 */
export function touchingPairs(
  state: State,
  among?: ReadonlySet<EntityRecord>,
  dependents: readonly BodyState[] = [],
): EventRecord[] {
  const pairs: EventRecord[] = [];
  for (const body of among ? reportersOf(state, among, dependents) : state.entities.query(BODIES)) {
    if (body.record.contact.reportCount === 0) continue;
    const wanted = (other: EntityRecord): boolean =>
      (!has(other, Has.Body) || other.serial > body.serial) &&
      (!among || among.has(body) || among.has(other));
    pairs.push(...contactsOf(state, body, wanted));
  }
  return pairs;
}
