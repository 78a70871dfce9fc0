/** Gathers the whole state into a snapshot. */
import type { EntityRecord } from '../../components/entity.js';
import { KIND_NAMES } from '../../components/registry.js';
import { SAVED_SETTINGS } from '../../components/settings.js';
import { checkBody } from '../../systems/finalize/faults.js';
import { refresh } from '../../systems/prepare/cook.js';
import { catchUp } from '../../systems/prepare/kinematics/faded.js';
import { ALL_ENTITIES, BODIES, COLLIDERS } from '../../systems/runtime/queries.js';
import type { State } from '../../systems/runtime/state.js';
import { fields, flag, optionals } from '../validate.js';
import { packContacts } from './contacts.js';
import { encode } from './container.js';
import type { Lists } from './container.js';
import { numbersOf } from './lists.js';
import { remember } from './own.js';
import { BY_KIND, SIMULATION } from './parts.js';
import { storeRows } from './rows.js';
import type { StructureCache, Taking } from './saved.js';

export const snapshotDef = fields(optionals({ standalone: flag }));

export function takeSnapshot(state: State, structures: StructureCache, standalone: boolean): Uint8Array {
  for (const entity of state.entities.query(ALL_ENTITIES)) catchUp(state, entity);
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
  for (const name of SAVED_SETTINGS) put(`settings.${name}`, numbersOf(state.settings[name]));
  put('nextSerial', [state.entities.nextSerial]);
  put(
    'entities.serial',
    entities.map(({ serial }) => serial),
  );
  put(
    'entities.revision',
    entities.map(({ revision }) => revision),
  );
  lists.set('entities.kind', new Uint8Array(entities.map(({ kind }) => KIND_NAMES.indexOf(kind))));
  storeRows(lists, state.tables, entities);

  const owners = entities.map((): Lists => new Map());
  const taking: Taking = {
    state,
    structures,
    standalone,
    placeOf,
    listsOf: (entity) => owners[placeOf(entity)],
  };
  entities.forEach((entity, place) => BY_KIND[entity.kind]?.store(owners[place], taking, entity));
  SIMULATION.store(lists, taking);
  const snapshot = encode(state, [lists, ...owners]);
  if (!standalone) state.restoreRegistry.geometries.keep(snapshot, state.entities.query(COLLIDERS));
  remember(snapshot, state.entities.query(BODIES));
  return snapshot;
}
