/** Every part of the state that is not in the tables, by its owner. */
import type { EntityRecord } from '../../components/entity.js';
import type { Kind } from '../../components/registry.js';
import { FIRST_PACE, type Clock } from '../../components/settings.js';
import { BODY } from './bodies.js';
import { COLLIDER } from './colliders.js';
import type { Lists } from './container.js';
import { EVENTS } from './events.js';
import { checkRange, doublesOf, LARGEST_COUNT } from './lists.js';
import { inOrder } from './saved.js';
import type { Part, Saved, SimulationPart } from './saved.js';
import { STROKES } from './strokes.js';
import { BLASTS, WIND } from './wind.js';

/** In ticks. It passes 1 only where a game interpolates the long steps of a rigid-body engine. */
const MAX_LAG = 1e4;

function readClock(lists: Lists): Clock {
  const read = (name: string, least: number, most: number): number =>
    checkRange(doublesOf(lists, name, 1), name, least, most)[0];
  const names = Object.keys(FIRST_PACE);
  const pace = lists.has('clock.pace')
    ? checkRange(doublesOf(lists, 'clock.pace', names.length), 'clock.pace', -LARGEST_COUNT, LARGEST_COUNT)
    : [];
  // The remainder of a frame is under a tick, and so under a second, give or take rounding.
  return {
    base: read('clock.base', 0, LARGEST_COUNT),
    ticks: read('clock.ticks', 0, LARGEST_COUNT),
    buffer: read('clock.buffer', -1e-3, 1.001),
    lag: read('clock.lag', -1e-3, MAX_LAG),
    pace: { ...FIRST_PACE, ...Object.fromEntries(Array.from(pace, (value, i) => [names[i], value])) },
  };
}

const CLOCK: SimulationPart = {
  store(lists, { state: { clock } }) {
    for (const name of ['base', 'ticks', 'buffer', 'lag'] as const)
      lists.set(`clock.${name}`, Float64Array.of(clock[name]));
    lists.set('clock.pace', new Float64Array(Object.values(clock.pace)));
  },
  read(lists, { state }) {
    const clock = readClock(lists);
    return () => void Object.assign(state.clock, clock);
  },
};

export const SIMULATION = inOrder(CLOCK, BLASTS, STROKES, ...EVENTS);

export const BY_KIND = { body: BODY, collider: COLLIDER, wind: WIND } as Partial<
  Record<Kind, Part<EntityRecord, Saved>>
>;
