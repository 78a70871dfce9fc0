/** Tells a game's listeners of tears, faults, breaks and contacts. */
import { EVENT_NAMES } from '../components/event.js';
import type { EventName, EventRecord } from '../components/event.js';
import type { Triple } from '../components/math/vector.js';
import { touchingPairs } from '../systems/finalize/contact-reports.js';
import { guardCallback } from '../systems/runtime/state.js';
import type { State } from '../systems/runtime/state.js';
import { pointAt } from './handles/handle.js';
import { handleOf } from './handles/of-entity.js';
import { callback, oneOf, parse } from './validate.js';

type Listener = (event: object) => void;

const NO_CONTACT = { other: 0, otherIsBody: false, normal: [0, 0, 0] as Triple, force: 0 };

const byPair = (contacts: EventRecord[]): Map<string, EventRecord> =>
  new Map(contacts.map((contact) => [`${contact.serial} ${contact.other}`, contact]));

/**
 * What a listener is given. A body that has been removed has no tear or fault. But every start gets its end, so a
 * contact's event fires even if one side has been removed.
 */
function eventOf(state: State, record: EventRecord): object | undefined {
  const { name, serial, point, normal, force } = record;
  if (name.startsWith('contact')) {
    const other = handleOf(state, record.otherIsBody ? 'body' : 'collider', record.other);
    return {
      body: handleOf(state, 'body', serial),
      other,
      point: pointAt(point),
      normal: pointAt(normal),
      force,
    };
  }
  if (name === 'break') return { attachment: handleOf(state, 'attachment', serial), point: pointAt(point) };
  const body = state.entities.bySerial.get(serial)?.handle;
  return body && { body, point: pointAt(point) };
}

export class Events {
  /** Each is wrapped, so that one function can be added twice and undone once. */
  readonly #listeners = new Set<{ name: EventName; listener: Listener }>();
  /** The pairs that touched when the events last fired. It is kept only while something listens for contacts. */
  #touching: Map<string, EventRecord> | undefined;

  on(state: State, event: unknown, listener: unknown): () => void {
    const entry = {
      name: parse(oneOf(...EVENT_NAMES), event, 'on', 'event'),
      listener: parse(callback<Listener>(), listener, 'on', 'listener'),
    };
    this.#listeners.add(entry);
    if (!this.#touching) this.resetContacts(state);
    return () => {
      this.#listeners.delete(entry);
      if (!this.#watchesContacts()) this.#touching = undefined;
    };
  }

  /** Takes the last tick's contacts as known, with no event. Those that a removal has severed since will end in the next. */
  resetContacts(state: State): void {
    if (!this.#watchesContacts()) return;
    this.#touching = byPair([...touchingPairs(state), ...state.events.severed]);
  }

  /** Fires the pending events. Events that the listeners cause wait for the next tick. */
  fire(state: State): void {
    const { tears, faults, breaks, queued } = state.events;
    if (tears.size + faults.size + breaks.size > 0) {
      [tears, faults, breaks].forEach((events, i) => {
        for (const [{ serial }, point] of events)
          queued.push({ name: EVENT_NAMES[i], serial, point, ...NO_CONTACT });
        events.clear();
      });
    }
    this.fireContacts(state);
  }

  /** Queues the contacts that have ended or started, and fires the whole queue. */
  fireContacts(state: State): void {
    const { events } = state;
    const { queued } = events;
    const before = this.#touching;
    events.severed.length = 0;
    if (before) {
      const now = (this.#touching = byPair(touchingPairs(state)));
      // Sorted, so that their order is the same after a restore.
      const ended = [...before].filter(([key]) => !now.has(key)).map(([, contact]) => contact);
      for (const contact of ended.sort((a, b) => a.serial - b.serial || a.other - b.other))
        queued.push({ ...contact, name: 'contactEnd', force: 0 });
      for (const [key, contact] of now) if (!before.has(key)) queued.push(contact);
    }
    // One at a time, so that a listener's snapshot holds the rest. A listener's restore replaces the queue.
    while (events.queued === queued && queued.length > 0) this.#emit(state, queued.shift() as EventRecord);
  }

  #watchesContacts(): boolean {
    return [...this.#listeners].some(({ name }) => name.startsWith('contact'));
  }

  #emit(state: State, record: EventRecord): void {
    const { queued } = state.events;
    for (const entry of [...this.#listeners]) {
      if (entry.name !== record.name || !this.#listeners.has(entry) || state.status.disposed) continue;
      // An earlier listener has restored a snapshot, in which this contact never started.
      if (record.name === 'contactStart' && state.events.queued !== queued) return;
      const event = eventOf(state, record);
      if (event) guardCallback(state, () => entry.listener(event));
    }
  }
}
