/** Tells a game's listeners of tears, faults and breaks. */
import { isLive } from '../systems/runtime/lifecycle.js';
import { guardCallback } from '../systems/runtime/state.js';
import type { State } from '../systems/runtime/state.js';
import { pointAt } from './handles/handle.js';
import type { Attachment, BreakEvent } from './types/attachment.js';
import type { Body } from './types/body.js';
import type { BodyEvent } from './types/simulation.js';
import { callback, oneOf, parse } from './validate.js';

type Listener = (event: BodyEvent | BreakEvent) => void;

export class Events {
  /** Each is wrapped, so that one function can be added twice and undone once. */
  readonly #listeners = {
    tear: new Set<{ listener: Listener }>(),
    fault: new Set<{ listener: Listener }>(),
    break: new Set<{ listener: Listener }>(),
  };

  on(event: unknown, listener: unknown): () => void {
    const entries = this.#listeners[parse(oneOf('tear', 'fault', 'break'), event, 'on', 'event')];
    const entry = { listener: parse(callback<Listener>(), listener, 'on', 'listener') };
    entries.add(entry);
    return () => void entries.delete(entry);
  }

  /** Fires the pending events. Events that the listeners cause wait for the next tick. */
  fire(state: State): void {
    if (state.events.tears.size + state.events.faults.size + state.events.breaks.size === 0) return;
    const pending = [
      [this.#listeners.tear, [...state.events.tears]],
      [this.#listeners.fault, [...state.events.faults]],
    ] as const;
    const breaks = [...state.events.breaks];
    state.events.breaks.clear();
    state.events.tears.clear();
    state.events.faults.clear();
    for (const [entries, events] of pending) {
      for (const [body, point] of events) {
        for (const entry of [...entries]) {
          if (!entries.has(entry) || !isLive(state, body)) continue;
          guardCallback(state, () => entry.listener({ body: body.handle as Body, point: pointAt(point) }));
        }
      }
    }
    for (const [{ handle }, point] of breaks) {
      for (const entry of [...this.#listeners.break]) {
        if (!this.#listeners.break.has(entry) || state.status.disposed) continue;
        guardCallback(state, () =>
          entry.listener({ attachment: handle as Attachment, point: pointAt(point) }),
        );
      }
    }
  }
}
