/**
 * Every use of bitECS's internals, and every workaround for how version 0.4 behaves. The linter keeps them out of
 * other files, and tests/ecs/adapter.test.ts fails if an upgrade changes what they rely on.
 */
import { $internal, addEntity, getId, removeEntity } from 'bitecs';
import type { InternalWorld, World } from 'bitecs';

/** An observer that throws is not called again for the same entity, so each retry gets further. */
const MAX_TRIES = 64;

const indexOf = (world: World): InternalWorld[typeof $internal]['entityIndex'] =>
  (world as InternalWorld)[$internal].entityIndex;

export function isWorld(value: unknown): value is World {
  return typeof value === 'object' && value !== null && $internal in value;
}

export function countEntities(world: World): number {
  return indexOf(world).aliveCount;
}

/** With versioned ids, bitECS indexes a live entity by its whole id, but looks it up by the id without the version. */
export function repairIndex(world: World, id: number): void {
  const index = indexOf(world);
  const place = index.sparse[id];
  if (index.versioning && place < index.aliveCount && index.dense[place] === id)
    index.sparse[getId(index, id)] = place;
}

/** Adds an entity with no components. `slot` is its id without the version. */
export function createEntity(world: World): { id: number; slot: number } {
  const id = addEntity(world);
  repairIndex(world, id);
  const index = indexOf(world);
  return { id, slot: index.versioning ? getId(index, id) : id };
}

export function destroyEntity(world: World, id: number): void {
  const { dense, aliveCount } = indexOf(world);
  const last = dense[aliveCount - 1];
  repairIndex(world, id);
  removeEntity(world, id);
  // The last entity, which may be one of the game's, has been swapped into its place.
  repairIndex(world, last);
}

/** Puts the ids up to `last` that bitECS has never handed out on its free list. */
function extendFreeList(index: ReturnType<typeof indexOf>, last: number): void {
  while (index.maxId < last) index.sparse[++index.maxId] = index.dense.push(index.maxId) - 1;
}

/**
 * Adds the entity with this id to a world without versions, unless it exists. Kernels need consecutive ids, but bitECS
 * hands out the one that was freed last, so the wanted id is first moved to the head of the free list.
 */
export function createEntityWithId(world: World, id: number): void {
  const index = indexOf(world);
  const { dense, sparse } = index;
  extendFreeList(index, id);
  const head = index.aliveCount;
  const place = sparse[id];
  if (place < head) return;
  dense[place] = dense[head];
  sparse[dense[place]] = place;
  dense[head] = id;
  addEntity(world);
}

function extend(list: number[], length: number): void {
  while (list.length < length) list.push(0);
}

/**
 * Lengthens bitECS's per-id arrays to cover the ids below `end`; a zero in them means absent. A write far past the end
 * of an array makes V8 convert it to a hash table and back, which takes milliseconds.
 */
export function preallocateIds(world: World, end: number): void {
  const { entityIndex, entityMasks, queries } = (world as InternalWorld)[$internal];
  extendFreeList(entityIndex, end - 1);
  for (const masks of entityMasks) extend(masks, end);
  for (const { sparse } of queries) extend(sparse as number[], end);
}

/** Retries a bitECS call until it completes, whatever a game's observers throw. The first error goes in `errors`. */
export function guardObservers(errors: unknown[], call: () => void): void {
  for (let tries = 0; tries < MAX_TRIES; tries++) {
    try {
      return call();
    } catch (error) {
      if (errors.length === 0) errors.push(error);
    }
  }
}
