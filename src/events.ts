/** Tells a game's listeners of tears, faults, breaks and contacts. */
import { isLive } from '../systems/runtime/lifecycle.js';
import { guardCallback } from '../systems/runtime/state.js';
import type { State } from '../systems/runtime/state.js';
import { touchingPairs } from './contacts.js';
import { pointAt } from './handles/handle.js';
import type { Contact } from './types/body.js';
import { callback, oneOf, parse } from './validate.js';

const NAMES = ['tear', 'fault', 'break', 'contactStart', 'contactEnd'] as const;
type Name = (typeof NAMES)[number];
type Listener = (event: object) => void;

export class Events {
  /** Each is wrapped, so that one function can be added twice and undone once. */
  readonly #listeners = new Set<{ name: Name; listener: Listener }>();
  /** The pairs that touched when the events last fired. It is kept only while something listens for contacts. */
  #touching: Map<string, Contact> | undefined;

  on(state: State, event: unknown, listener: unknown): () => void {
    const entry = {
      name: parse(oneOf(...NAMES), event, 'on', 'event'),
      listener: parse(callback<Listener>(), listener, 'on', 'listener'),
    };
    this.#listeners.add(entry);
    if (!this.#touching) this.resetContacts(state);
    return () => {
      this.#listeners.delete(entry);
      if (!this.#watchesContacts()) this.#touching = undefined;
    };
  }

  /** Takes the current contacts as known, with no event. */
  resetContacts(state: State): void {
    if (this.#watchesContacts()) this.#touching = touchingPairs(state);
  }

  /** Fires the pending events. Events that the listeners cause wait for the next tick. */
  fire(state: State): void {
    const { tears, faults, breaks } = state.events;
    if (tears.size + faults.size + breaks.size > 0) {
      const pending = [
        ['tear', [...tears]],
        ['fault', [...faults]],
      ] as const;
      const broken = [...breaks];
      for (const events of [tears, faults, breaks]) events.clear();
      for (const [name, events] of pending)
        for (const [body, point] of events)
          this.#emit(state, name, () => isLive(state, body) && { body: body.handle, point: pointAt(point) });
      for (const [{ handle }, point] of broken)
        this.#emit(state, 'break', () => ({ attachment: handle, point: pointAt(point) }));
    }
    this.fireContacts(state);
  }

  /** Every start gets its end, so a contact's event fires even if a listener has just removed one side. */
  fireContacts(state: State): void {
    const before = this.#touching;
    if (!before || state.status.disposed) return;
    const now = (this.#touching = touchingPairs(state));
    for (const [key, contact] of before)
      if (!now.has(key)) this.#emit(state, 'contactEnd', () => ({ ...contact, force: 0 }));
    // A listener may restore a snapshot, in which these never started.
    for (const [key, contact] of now)
      if (!before.has(key)) this.#emit(state, 'contactStart', () => this.#touching === now && { ...contact });
  }

  #watchesContacts(): boolean {
    return [...this.#listeners].some(({ name }) => name.startsWith('contact'));
  }

  /** `make` gives each listener its own event, or false once that no longer holds. */
  #emit(state: State, name: Name, make: () => object | false): void {
    for (const entry of [...this.#listeners]) {
      const event = entry.name === name && this.#listeners.has(entry) && !state.status.disposed && make();
      if (event) guardCallback(state, () => entry.listener(event));
    }
  }
}
