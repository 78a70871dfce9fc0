import {
  addComponent,
  addEntity,
  createEntityIndex,
  createWorld,
  entityExists,
  getAllEntities,
  hasComponent,
  observe,
  onAdd,
  query,
  removeEntity,
  withVersioning,
} from 'bitecs';
import { expect, test } from 'vitest';
import {
  countEntities,
  createEntity,
  createEntityWithId,
  destroyEntity,
  guardObservers,
  isWorld,
  preallocateIds,
} from '../../components/storage/bitecs-adapter.js';

const ascending = (ids) => [...ids].sort((a, b) => a - b);

test('a world is told from other values', () => {
  expect([createWorld(), {}, null, 1].map(isWorld)).toEqual([true, false, false, false]);
});

test('an entity gets the id asked for, whether that is new, freed or in use', () => {
  const world = createWorld();
  for (const id of [7, 3, 4, 7]) createEntityWithId(world, id);
  expect(ascending(getAllEntities(world))).toEqual([3, 4, 7]);
  removeEntity(world, 3);
  removeEntity(world, 7);
  createEntityWithId(world, 3);
  expect(ascending(getAllEntities(world))).toEqual([3, 4]);
  expect(countEntities(world)).toBe(2);
});

test('preallocating ids adds no entity, and leaves queries working', () => {
  const [world, Tag] = [createWorld(), {}];
  createEntityWithId(world, 1);
  addComponent(world, 1, Tag);
  query(world, [Tag]);
  preallocateIds(world, 5000);
  expect([countEntities(world), hasComponent(world, 4000, Tag)]).toEqual([1, false]);
  createEntityWithId(world, 4000);
  addComponent(world, 4000, Tag);
  expect(ascending(query(world, [Tag]))).toEqual([1, 4000]);
});

test('with versioned ids, a recycled entity has its old slot and survives the removal of another', () => {
  const world = createWorld(createEntityIndex(withVersioning(8)));
  const [a, b] = [createEntity(world), createEntity(world)];
  destroyEntity(world, b.id);
  const c = createEntity(world);
  expect(c.id).not.toBe(b.id);
  expect(c.slot).toBe(b.slot);
  destroyEntity(world, a.id);
  expect([a, b, c].map(({ id }) => entityExists(world, id))).toEqual([false, false, true]);
});

test('a guarded call completes although observers throw, and keeps the first error', () => {
  const [world, Tag, errors] = [createWorld(), {}, []];
  const id = addEntity(world);
  observe(world, onAdd(Tag), () => {
    throw new Error('observer');
  });
  guardObservers(errors, () => addComponent(world, id, Tag));
  expect(hasComponent(world, id, Tag)).toBe(true);
  expect(errors).toEqual([new Error('observer')]);
});
