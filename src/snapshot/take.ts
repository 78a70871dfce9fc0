/** Gathers the whole state into a snapshot. */
import { KIND_NAMES } from '../../components/tables.js';
import type { Thing } from '../../components/things.js';
import { checkBody } from '../../systems/bodies/check.js';
import { refresh } from '../../systems/bodies/cook.js';
import type { BodyState, ColliderState, State, WindState } from '../../systems/state.js';
import { storeBody } from './bodies.js';
import type { ShapeCache } from './bodies.js';
import { encode } from './container.js';
import type { Lists } from './container.js';
import { storeCollider, storeWind } from './others.js';
import { CLOCK, EVENTS, SETTINGS } from './plan.js';
import { storeRows } from './rows.js';

export function takeSnapshot(state: State, shapes: ShapeCache): Uint8Array {
  // Cooking may grow the heap, so it all comes before the first view. A NaN that has just got in is not worth saving.
  for (const body of state.bodies) {
    refresh(state, body);
    checkBody(state, body);
  }
  const things = [...state.things.values()].sort((a, b) => a.serial - b.serial);
  const places = new Map(things.map((thing, place) => [thing, place]));
  const placeOf = (thing: Thing): number => places.get(thing) as number;

  const lists: Lists = new Map();
  const put = (name: string, values: number[]): unknown => lists.set(name, new Float64Array(values));
  for (const name of SETTINGS) put(`settings.${name}`, [state.settings[name]].flat().map(Number));
  for (const name of CLOCK) put(`clock.${name}`, [state.clock[name]]);
  for (const name of EVENTS)
    put(
      name,
      [...state[name]].flatMap(([body, point]) => [placeOf(body), ...point]),
    );
  put('nextSerial', [state.nextSerial]);
  put(
    'things.serial',
    things.map(({ serial }) => serial),
  );
  put(
    'things.revision',
    things.map(({ revision }) => revision),
  );
  lists.set('things.kind', new Uint8Array(things.map(({ kind }) => KIND_NAMES.indexOf(kind))));
  storeRows(lists, state.tables, things);

  const owners = things.map((thing): Lists => {
    const { kind } = thing;
    if (kind === 'body') return storeBody(state, shapes, thing as BodyState, placeOf);
    if (kind === 'collider') return storeCollider(thing as ColliderState);
    return kind === 'wind' ? storeWind(state, thing as WindState) : new Map();
  });
  return encode(state, [lists, ...owners]);
}
