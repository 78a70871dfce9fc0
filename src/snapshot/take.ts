/** Gathers the whole state into a snapshot. */
import type { EntityRecord } from '../../components/entity.js';
import { KIND_NAMES } from '../../components/registry.js';
import { SAVED_SETTINGS } from '../../components/settings.js';
import { checkBody } from '../../systems/finalize/faults.js';
import { refresh } from '../../systems/prepare/cook.js';
import { ALL_ENTITIES, BODIES, COLLIDERS } from '../../systems/runtime/queries.js';
import type { BodyState, ColliderState, WindState } from '../../systems/runtime/records.js';
import type { State } from '../../systems/runtime/state.js';
import { fields, flag, optionals } from '../validate.js';
import { storeBody } from './bodies.js';
import { packContacts } from './contacts.js';
import { encode } from './container.js';
import type { Lists } from './container.js';
import { storeEventRecords } from './events.js';
import { storeBlasts, storeCollider, storeWind } from './others.js';
import { CLOCK, EVENTS } from './plan.js';
import { storeRows } from './rows.js';
import type { StructureCache } from './saved.js';
import { storeStrokes } from './strokes.js';

export const snapshotDef = fields(optionals({ standalone: flag }));

export function takeSnapshot(state: State, structures: StructureCache, standalone: boolean): Uint8Array {
  // Cooking may grow the heap, so it all comes before the first view. A NaN that has just got in is not worth saving.
  for (const body of state.entities.query(BODIES)) {
    refresh(state, body);
    checkBody(state, body);
    packContacts(state, body);
  }
  const entities = state.entities.query(ALL_ENTITIES);
  const places = new Map(entities.map((entity, place) => [entity, place]));
  const placeOf = (entity: EntityRecord): number => places.get(entity) as number;

  const lists: Lists = new Map();
  const put = (name: string, values: number[]): unknown => lists.set(name, new Float64Array(values));
  for (const name of SAVED_SETTINGS) put(`settings.${name}`, [state.settings[name]].flat().map(Number));
  for (const name of CLOCK) put(`clock.${name}`, [state.clock[name]]);
  put('clock.pace', Object.values(state.clock.pace));
  for (const name of EVENTS)
    put(
      name,
      [...state.events[name]].flatMap(([body, point]) => [placeOf(body), ...point]),
    );
  put('nextSerial', [state.entities.nextSerial]);
  put(
    'things.serial',
    entities.map(({ serial }) => serial),
  );
  put(
    'things.revision',
    entities.map(({ revision }) => revision),
  );
  lists.set('things.kind', new Uint8Array(entities.map(({ kind }) => KIND_NAMES.indexOf(kind))));
  storeBlasts(state, lists);
  storeEventRecords(state, lists);
  storeRows(lists, state.tables, entities);

  const owners = entities.map((entity): Lists => {
    const { kind } = entity;
    if (kind === 'body') return storeBody(state, structures, entity as BodyState, placeOf);
    if (kind === 'collider') return storeCollider(state, entity as ColliderState, standalone);
    return kind === 'wind' ? storeWind(state, entity as WindState) : new Map();
  });
  storeStrokes(state, lists, (body) => owners[placeOf(body)]);
  const snapshot = encode(state, [lists, ...owners]);
  if (!standalone) state.restoreRegistry.geometries.keep(snapshot, state.entities.query(COLLIDERS));
  return snapshot;
}
