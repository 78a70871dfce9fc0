/** Tells a game's listeners of tears and faults. */
import { isLive } from '../systems/lifecycle.js';
import { attempt } from '../systems/state.js';
import type { State } from '../systems/state.js';
import { pointAt } from './handles/handle.js';
import type { Body } from './types/body.js';
import type { BodyEvent } from './types/simulation.js';
import { callback, oneOf, parse } from './validate.js';

type Listener = (event: BodyEvent) => void;

export class Events {
  /** Each is wrapped, so that one function can be added twice and undone once. */
  readonly #listeners = { tear: new Set<{ listener: Listener }>(), fault: new Set<{ listener: Listener }>() };

  on(event: unknown, listener: unknown): () => void {
    const entries = this.#listeners[parse(oneOf('tear', 'fault'), event, 'on', 'event')];
    const entry = { listener: parse(callback<Listener>(), listener, 'on', 'listener') };
    entries.add(entry);
    return () => void entries.delete(entry);
  }

  /** Fires what has gathered. What the listeners themselves cause waits for the next tick. */
  fire(state: State): void {
    if (state.tears.size + state.faults.size === 0) return;
    const pending = [
      [this.#listeners.tear, [...state.tears]],
      [this.#listeners.fault, [...state.faults]],
    ] as const;
    state.tears.clear();
    state.faults.clear();
    for (const [entries, happenings] of pending) {
      for (const [body, point] of happenings) {
        for (const entry of [...entries]) {
          if (!entries.has(entry) || !isLive(state, body)) continue;
          attempt(state, () => entry.listener({ body: body.handle as Body, point: pointAt(point) }));
        }
      }
    }
  }
}
