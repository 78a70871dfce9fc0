import {
  addComponent,
  addEntity,
  createEntityIndex,
  createWorld,
  entityExists,
  getAllEntities,
  getEntityComponents,
  hasComponent,
  observe,
  onAdd,
  onRemove,
  query,
  removeEntity,
  withVersioning,
} from 'bitecs';
import { expect, test } from 'vitest';
import {
  BulkEditor,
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
  expect(getAllEntities(world).length).toBe(2);
});

test('preallocating ids adds no entity, and leaves queries working', () => {
  const [world, Tag] = [createWorld(), {}];
  createEntityWithId(world, 1);
  addComponent(world, 1, Tag);
  query(world, [Tag]);
  preallocateIds(world, 5000);
  expect([getAllEntities(world).length, hasComponent(world, 4000, Tag)]).toEqual([1, false]);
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

test("edits in bulk leave a world as bitECS's own calls do", () => {
  const [A, B, Tag] = [{ a: 1 }, { b: 1 }, { tag: 1 }];
  const [quick, plain] = [createWorld(), createWorld()];
  for (const world of [quick, plain])
    for (const component of [A, B]) observe(world, onRemove(component), () => {});
  const bulk = new BulkEditor(quick);
  const view = (world) => [
    ...[A, B].map((component) => ascending(query(world, [component]))),
    ascending(getAllEntities(world)).map((id) => [id, new Set(getEntityComponents(world, id))]),
    Array.from({ length: 70 }, (_, id) => [entityExists(world, id), hasComponent(world, id, Tag)]),
  ];
  for (let turn = 0; turn < 200; turn++) {
    const first = 1 + ((turn * turn * 7) % 47);
    const ids = Array.from({ length: (turn * 5) % 19 }, (_, i) => first + i);
    const component = [A, B, undefined][turn % 3];
    if (component) bulk.add(first, first + ids.length, component);
    else bulk.remove(first, first + ids.length);
    for (const id of ids) {
      if (component) createEntityWithId(plain, id);
      if (component) addComponent(plain, id, component);
      else removeEntity(plain, id);
    }
    for (const world of [quick, plain]) {
      if (entityExists(world, first + 1)) addComponent(world, first + 1, Tag);
      removeEntity(world, first + 2);
    }
    if (turn % 4 === 0) expect(view(quick)).toEqual(view(plain));
  }
  expect(bulk.usable).toBe(true);
});

test.each([
  ['an observer', (world, A) => observe(world, onAdd(A), () => {})],
  ['a query', (world, A) => query(world, [A, {}])],
])('edits in bulk stop once the game has %s', (_, act) => {
  const [world, A] = [createWorld(), {}];
  observe(world, onRemove(A), () => {});
  const bulk = new BulkEditor(world);
  act(world, A);
  expect(bulk.usable).toBe(false);
});
