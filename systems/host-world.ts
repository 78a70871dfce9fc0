/**
 * Adds and removes entities in a world that may be the game's. Its observers are the game's code, which may throw or
 * call back, so they hear of a thing only once the simulation is whole again.
 */
import { $internal, addComponent, addEntity, entityExists, getId, removeEntity } from 'bitecs';
import type { InternalWorld, World } from 'bitecs';
import { insist } from '../components/insist.js';
import type { Thing } from '../components/things.js';
import type { State } from './state.js';

const indexOf = (world: World): InternalWorld[typeof $internal]['entityIndex'] =>
  (world as InternalWorld)[$internal].entityIndex;

/** With versioning, bitECS 0.4 files a live entity under its whole id, and looks for it under the id without version. */
function refile(world: World, entity: number): void {
  const index = indexOf(world);
  const place = index.sparse[entity];
  if (index.versioning && place < index.aliveCount && index.dense[place] === entity)
    index.sparse[getId(index, entity)] = place;
}

/** A new entity with no components, and its row in the tables. */
export function createEntity(world: World): { entity: number; slot: number } {
  const entity = addEntity(world);
  refile(world, entity);
  const index = indexOf(world);
  return { entity, slot: index.versioning ? getId(index, entity) : entity };
}

function destroyEntity(world: World, entity: number): void {
  const { dense, aliveCount } = indexOf(world);
  const last = dense[aliveCount - 1];
  refile(world, entity);
  removeEntity(world, entity);
  // The last entity has taken its place, and may be one of the game's.
  refile(world, last);
}

function announce(
  { world, arriving, byEntity, doomed }: State,
  entity: number,
  components: object[],
): unknown[] {
  const errors: unknown[] = [];
  const isExpected = (): boolean => arriving.get(entity) === components;
  const isComing = (): boolean => isExpected() && entityExists(world, entity);
  refile(world, entity);
  for (const component of components)
    insist(errors, () => isComing() && addComponent(world, entity, component));
  // bitECS itself trips over an entity that an observer has removed meanwhile.
  const thrown = isComing() ? errors : errors.filter((error) => !(error instanceof TypeError));
  // Removed before it had the component whose loss is watched for.
  if (isExpected() && !isComing()) doomed.add(byEntity.get(entity) as Thing);
  if (isExpected()) arriving.delete(entity);
  return thrown;
}

/** Tells the world of the things that have gone and come. Throws what an observer threw, once all are told. */
export function tellWorld(state: State): void {
  const errors: unknown[] = [];
  // Observers may add to both, or come through here again.
  for (const entity of state.leaving) {
    state.leaving.delete(entity);
    insist(errors, () => destroyEntity(state.world, entity));
  }
  for (const [entity, components] of state.arriving) errors.push(...announce(state, entity, components));
  if (errors.length > 0) throw errors[0];
}
