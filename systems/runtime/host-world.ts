/**
 * Tells a bitECS world, which may be the game's, of added and removed entities. Its observers are the game's code and
 * may throw or call back, so they are notified only once the simulation is consistent again.
 */
import { addComponent, entityExists } from 'bitecs';
import type { EntityRecord } from '../../components/entity.js';
import { KINDS } from '../../components/registry.js';
import type { Kind } from '../../components/registry.js';
import {
  createEntity,
  destroyEntity,
  guardObservers,
  repairIndex,
} from '../../components/storage/bitecs-adapter.js';
import { clearRow } from '../../components/storage/tables.js';
import { Has } from '../../components/tags.js';
import type { State } from './state.js';

/** Adds a new entity's components to the world, and returns what its observers threw. */
function announce({ host, entities }: State, id: number, components: object[]): unknown[] {
  const { world, toAnnounce, pendingRemoval } = host;
  const errors: unknown[] = [];
  const isQueued = (): boolean => toAnnounce.get(id) === components;
  const isWanted = (): boolean => isQueued() && entityExists(world, id);
  repairIndex(world, id);
  for (const component of components)
    guardObservers(errors, () => isWanted() && addComponent(world, id, component));
  // bitECS itself throws a TypeError if an observer removes the entity during `addComponent`.
  const thrown = isWanted() ? errors : errors.filter((error) => !(error instanceof TypeError));
  // An observer removed it before it had the component that `watchRemovals` observes.
  if (isQueued() && !isWanted()) pendingRemoval.add(entities.byId.get(id) as EntityRecord);
  if (isQueued()) toAnnounce.delete(id);
  return thrown;
}

/** Sends the queued notifications. Throws the first error of an observer, once all are sent. */
function notifyWorld(state: State): void {
  const { world, wasReset, toDestroy, toAnnounce } = state.host;
  const errors: unknown[] = [];
  // A reset has removed them already, and their ids may now be the game's.
  if (wasReset()) toDestroy.clear();
  // Observers may add to both queues, or re-enter this function.
  for (const id of toDestroy) {
    toDestroy.delete(id);
    guardObservers(errors, () => destroyEntity(world, id));
  }
  for (const [id, components] of toAnnounce) errors.push(...announce(state, id, components));
  if (errors.length > 0) throw errors[0];
}

/** `flushRemovals` completes the removal, as every tick does at its end. */
export function markForRemoval(state: State, entities: readonly EntityRecord[]): void {
  const { toDestroy, toAnnounce, pendingRemoval } = state.host;
  for (const entity of entities) {
    pendingRemoval.add(entity);
    toDestroy.add(entity.id);
    toAnnounce.delete(entity.id);
  }
}

/** Makes a change that the game's code must not see half made, and notifies its observers afterwards. */
export function deferNotifications<T>(state: State, change: () => T): T {
  const { host } = state;
  if (host.deferring) return change();
  host.deferring = true;
  try {
    return change();
  } finally {
    host.deferring = false;
    notifyWorld(state);
  }
}

/**
 * Adds an entity with zeroed rows. Call it inside `deferNotifications`. `complete` adds what its kind needs, and must
 * spread its argument last: V8 gives each object that starts with a spread a hidden class of its own, which slows loops.
 */
export function addWorldEntity<T extends EntityRecord>(
  { host, tables, entities, heap }: State,
  kind: Kind,
  complete: (identity: EntityRecord) => T,
): T {
  heap.steadyTicks = 0;
  const { id, slot } = createEntity(host.world);
  let components = 0;
  for (const name of KINDS[kind]) {
    clearRow(tables, name, slot);
    components |= Has[name];
  }
  const entity = complete({ kind, id, slot, serial: entities.nextSerial++, components, revision: 0 });
  entities.add(entity);
  host.toAnnounce.set(
    id,
    KINDS[kind].map((name) => tables[name]),
  );
  return entity;
}
