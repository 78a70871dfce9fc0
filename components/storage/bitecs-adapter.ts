/**
 * Every use of bitECS's internals, and every workaround for how version 0.4 behaves. The linter keeps them out of
 * other files, and tests/ecs/adapter.test.ts fails if an upgrade changes what they rely on.
 */
import {
  $internal,
  addEntity,
  getId,
  getWorldComponents,
  hasComponent,
  isWildcard,
  removeEntity,
  Wildcard,
} from 'bitecs';
import type { InternalWorld, Query, World } from 'bitecs';

/** An observer that throws is not called again for the same entity, so each retry gets further. */
const MAX_TRIES = 64;

const indexOf = (world: World): InternalWorld[typeof $internal]['entityIndex'] =>
  (world as InternalWorld)[$internal].entityIndex;

export function isWorld(value: unknown): value is World {
  return typeof value === 'object' && value !== null && $internal in value;
}

/** Returns a test of whether `resetWorld` or `deleteWorld` has been called since. Neither tells any observer. */
export function watchReset(world: World): () => boolean {
  const index = indexOf(world);
  return () => !isWorld(world) || indexOf(world) !== index;
}

/** How many entities have a component whose first query is for it alone. Unlike `query()`, it is safe in a loop over one. */
export function countMatches(world: World, component: object): number {
  const [{ dense, toRemove }] = (world as InternalWorld)[$internal].componentMap.get(component)!.queries;
  return dense.length - toRemove.dense.length;
}

/** A world's components, without the wildcard pairs that bitECS adds and removes by itself. */
export function gameComponents(world: World): object[] {
  return getWorldComponents(world).filter(
    (component) =>
      !isWildcard(component[Symbol.for('bitecs-relation')]) &&
      component[Symbol.for('bitecs-pairTarget')] !== Wildcard,
  );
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

/** Swaps an id with the one at `place` in the index, which lists the live ids and then the free ones. */
function moveId({ dense, sparse }: ReturnType<typeof indexOf>, id: number, place: number): void {
  sparse[(dense[sparse[id]] = dense[place])] = sparse[id];
  sparse[(dense[place] = id)] = place;
}

/**
 * Adds the entity with this id to a world without versions, unless it exists. Kernels need consecutive ids, but bitECS
 * hands out the one that was freed last, so the wanted id is first moved to the head of the free list.
 */
export function createEntityWithId(world: World, id: number): void {
  const index = indexOf(world);
  extendFreeList(index, id);
  if (index.sparse[id] < index.aliveCount) return;
  moveId(index, id, index.aliveCount);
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

function ignore(): void {}

/** Stands in for bitECS's set of components for each entity, which is most of what one costs. The masks say the same. */
class ComponentSets extends Map<number, Set<object>> {
  private readonly world: World;

  constructor(world: World) {
    super();
    this.world = world;
  }

  override set(): this {
    return this;
  }

  /** bitECS only adds to a set, deletes from it, and lists it. */
  override get(id: number): Set<object> {
    const { world } = this;
    const list = (): Iterator<object> =>
      getWorldComponents(world)
        .filter((component) => hasComponent(world, id, component))
        .values();
    return { add: ignore, delete: ignore, [Symbol.iterator]: list } as unknown as Set<object>;
  }

  override keys(): MapIterator<number> {
    const { dense, aliveCount } = indexOf(this.world);
    return dense.slice(0, aliveCount).values();
  }
}

/**
 * Adds and removes runs of entities in a world without versions, by writing bitECS's tables as its own calls would. It
 * notifies no one, and knows only the queries that the world has at first: one for each component.
 */
export class BulkEditor {
  private readonly context: InternalWorld[typeof $internal];
  private readonly parts = new Map<object, { bitflag: number; query: Query }>();
  private observers = 0;

  /** The world must have no entities yet. */
  constructor(world: World) {
    this.context = (world as InternalWorld)[$internal];
    this.context.entityComponents = new ComponentSets(world);
    for (const [component, { bitflag, queries }] of this.context.componentMap) {
      const [query] = queries;
      this.parts.set(component, { bitflag, query });
      for (const observable of [query.addObservable, query.removeObservable]) {
        const { subscribe } = observable;
        observable.subscribe = (observer): (() => void) => (this.observers++, subscribe(observer));
      }
    }
  }

  /** False once a game has given the world an observer, a relation or a query of its own. */
  get usable(): boolean {
    const { queries, entitiesWithRelations } = this.context;
    return this.observers === 0 && entitiesWithRelations.size === 0 && queries.size === this.parts.size;
  }

  /** Gives the ids from `first` up to `end` a component, and adds those that are no entities yet. */
  add(first: number, end: number, component: object): void {
    const { entityIndex: index, entityMasks } = this.context;
    const { bitflag, query } = this.parts.get(component)!;
    const [masks] = entityMasks;
    extendFreeList(index, end - 1);
    for (const list of [masks, query.sparse]) extend(list, end);
    for (let id = first; id < end; id++) {
      if (index.sparse[id] >= index.aliveCount) moveId(index, id, index.aliveCount++);
      masks[id] |= bitflag;
      if (query.toRemove.dense.length > 0) query.toRemove.remove(id);
      query.add(id);
    }
  }

  remove(first: number, end: number): void {
    const { entityIndex: index, entityMasks, dirtyQueries } = this.context;
    const [masks] = entityMasks;
    // As in bitECS, a query lists them until it is next run, since a game may be in a loop over it.
    for (const { bitflag, query } of this.parts.values()) {
      // Running a query empties this array, so it is worth lengthening only for many ids.
      if (64 * (end - first) > end && masks[first] & bitflag) extend(query.toRemove.sparse, end);
      for (let id = first; id < end; id++) if (masks[id] & bitflag) query.toRemove.add(id);
      dirtyQueries.add(query);
    }
    for (let id = first; id < end; id++)
      if (index.sparse[id] < index.aliveCount) moveId(index, id, --index.aliveCount);
    for (const generation of entityMasks) generation.fill(0, first, end);
  }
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
