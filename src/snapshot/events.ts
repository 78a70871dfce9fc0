/** The events that are still to fire. */
import { EVENT_NAMES } from '../../components/event.js';
import type { BodyState } from '../../systems/runtime/records.js';
import { requireValid } from './container.js';
import { isIndex, records } from './records.js';
import type { SimulationPart } from './saved.js';

function pending(name: 'tears' | 'faults'): SimulationPart {
  const list = records(name, { place: 1, point: 3 });
  return {
    store: (lists, { state, placeOf }) =>
      list.store(
        lists,
        [...state.events[name]].map(([body, point]) => ({ place: placeOf(body), point })),
      ),
    read(lists, { state, kinds }) {
      const rows = list.read(lists);
      requireValid(
        rows.every(({ place }) => kinds[place] === 'body'),
        `${name} names something that is no body`,
      );
      return (_, entities) => {
        state.events[name].clear();
        for (const { place, point } of rows) state.events[name].set(entities[place] as BodyState, point);
      };
    },
  };
}

function queue(name: 'queued' | 'severed'): SimulationPart {
  const layout = { name: 1, serial: 1, other: 1, otherIsBody: 1, point: 3, normal: 3, force: 1 } as const;
  const list = records(`events.${name}`, layout, Number.MAX_VALUE);
  return {
    store: (lists, { state }) =>
      list.store(
        lists,
        state.events[name].map((event) => ({ ...event, name: EVENT_NAMES.indexOf(event.name) })),
      ),
    read(lists, { state, nextSerial }) {
      const events = list.read(lists).map((row) => {
        requireValid(
          EVENT_NAMES[row.name] && isIndex(row.serial, nextSerial) && isIndex(row.other, nextSerial),
          `events.${name} has an unknown event`,
        );
        return { ...row, name: EVENT_NAMES[row.name], otherIsBody: row.otherIsBody === 1 };
      });
      return () => void (state.events[name] = events);
    },
  };
}

export const EVENTS = [pending('tears'), pending('faults'), queue('queued'), queue('severed')];
