/** What comes back with a restore, and what goes. */
import {
  addComponent,
  addEntity,
  createEntityIndex,
  createWorld,
  entityExists,
  hasComponent,
  query,
  removeEntity,
  withVersioning,
} from 'bitecs';
import { expect, test } from 'vitest';
import { createSimulation } from '../../src/index.js';
import { observe } from '../support/observe.js';
import { buildYard, run, sheet, stirYard } from './yard.js';

function future({ simulation, anchor, flag }) {
  const torn: string[] = [];
  const undo = simulation.on('tear', ({ body }) => torn.push(body.kind));
  const before = observe(simulation, [anchor]);
  simulation.advance(0.01);
  anchor.moveTo([0.1, 2.5, 0]);
  flag.applyImpulse([0, 0, 0.05]);
  run(simulation, 25);
  undo();
  return { before, after: observe(simulation, [anchor]), torn };
}

test('everything that was pending replays bit for bit, here and in a simulation of the same set-up', () => {
  const yard = buildYard();
  stirYard(yard);
  const bytes = yard.simulation.snapshot();
  const expected = future(yard);
  expect(expected.torn.slice(0, 2)).toEqual(['softBody', 'cloth']);
  const world = createWorld();
  for (let i = 0; i < 50; i++) addEntity(world);
  for (const other of [yard, buildYard({ world })]) {
    other.simulation.set({ gravity: [1, 0, 0], tickRate: 90, substeps: 3 });
    other.flag.set({ fabric: { density: 1 }, tearing: false });
    other.rock.set({ shape: 'box', size: [1, 1, 1] });
    other.jelly.reset();
    other.simulation.restore(bytes);
    expect(other.simulation.snapshot()).toEqual(bytes);
    expect(future(other)).toEqual(expected);
  }
});

test('a sleeping body comes back asleep, and wakes at the same tick', () => {
  const simulation = createSimulation();
  simulation.addCollider({ shape: 'plane', normal: [0, 0, 1], position: [0, 0, -0.005] });
  simulation.set({ gravity: [0, 0, -9.81] });
  const cloth = simulation.addCloth({ mesh: sheet() });
  simulation.addWind({ velocity: [0, 0, 0] }).gust({ velocity: [9, 0, 9], delay: 2.1, duration: 1 });
  run(simulation, 120);
  const bytes = simulation.snapshot();
  const naps = () => Array.from({ length: 12 }, () => (simulation.step(), cloth.asleep));
  const expected = naps();
  expect([expected[0], expected[11]]).toEqual([true, false]);
  simulation.restore(bytes);
  expect(naps()).toEqual(expected);
});

test('handles follow their own entities back and forth, and never name another', () => {
  const { simulation, flag, ball } = buildYard();
  const first = simulation.snapshot();
  ball.remove();
  const early = simulation.addCloth({ mesh: sheet() });
  const second = simulation.snapshot();
  simulation.restore(first);
  const late = simulation.addCloth({ mesh: sheet() });
  const third = simulation.snapshot();
  const alive = () => [flag, ball, early, late].map((handle) => handle.alive);
  expect(alive()).toEqual([true, true, false, true]);
  simulation.restore(second.slice());
  expect(alive()).toEqual([true, false, true, false]);
  expect(simulation.bodies.at(-1)).toBe(early);
  simulation.restore(third.slice());
  expect(alive()).toEqual([true, true, false, true]);
  expect(simulation.colliders[1]).toBe(ball);
  expect(() => early.positions()).toThrow(/removed/);
});

test('a simulation of another set-up takes on the entities of the snapshot', () => {
  const source = createSimulation();
  source.addCloth({ mesh: sheet(4), pins: [0] });
  source.addCollider({ shape: 'sphere', radius: 1 });
  const { simulation, anchor } = buildYard();
  simulation.restore(source.snapshot());
  expect(anchor.alive).toBe(false);
  for (const each of [source, simulation]) run(each, 5);
  expect(observe(simulation)).toEqual(observe(source));
});

test('a body keeps its entities and its revision unless its structure differs', () => {
  const yard = buildYard();
  const { simulation, flag } = yard;
  const bytes = simulation.snapshot();
  const [revision, entity, elements] = [
    flag.revision,
    flag.entity,
    query(simulation.elements, [simulation.components.Spring]).length,
  ];
  run(simulation, 3);
  simulation.restore(bytes);
  expect([flag.revision, flag.entity]).toEqual([revision, entity]);
  const seen = [revision];
  for (const change of [
    () => stirYard(yard),
    () => simulation.restore(bytes),
    () => (flag.remove(), simulation.restore(bytes)),
  ]) {
    change();
    expect(seen).not.toContain(flag.revision);
    seen.push(flag.revision);
  }
  expect(query(simulation.elements, [simulation.components.Spring])).toHaveLength(elements);
});

test.each([false, true])("the game's own entities are untouched, with versioning %s", (versioned) => {
  const world = createWorld(createEntityIndex(versioned ? withVersioning(8) : undefined));
  const Health = {};
  const yard = buildYard({ world });
  const { simulation } = yard;
  const bytes = simulation.snapshot();
  const own: number[] = [];
  for (let round = 0; round < 4; round++) {
    yard.flag.remove();
    yard.rock.remove();
    simulation.addAnchor();
    own.push(addEntity(world));
    addComponent(world, own[round], Health);
    simulation.addWind({ velocity: [1, 0, 0] });
    simulation.restore(bytes);
    expect(own.every((entity) => entityExists(world, entity) && hasComponent(world, entity, Health))).toBe(
      true,
    );
    expect(query(world, [simulation.components.Body])).toHaveLength(3);
    expect(query(world, [simulation.components.WindZone])).toHaveLength(1);
  }
  removeEntity(world, yard.flag.entity);
  expect(yard.flag.alive).toBe(false);
  simulation.dispose();
  expect([...query(world, [Health])].sort()).toEqual(own.sort());
});

test("a wind's function is found again after the zone was changed or removed", () => {
  const [source, other] = [buildYard(), buildYard()];
  const original = other.breeze.settings.velocity;
  const bytes = source.simulation.snapshot();
  other.breeze.set({ velocity: () => [1, 2, 3] });
  other.breeze.remove();
  other.simulation.restore(bytes);
  expect(other.breeze.settings.velocity).toBe(original);
});

test('a snapshot that needs a function that the simulation never had is refused', () => {
  const [source, other] = [buildYard(), buildYard()];
  source.breeze.set({ velocity: (time) => [time, 0, 0] });
  expect(() => other.simulation.restore(source.simulation.snapshot())).toThrow(
    /function that this simulation never gave/,
  );
});

test('the cancel of a gust that a restore undid leaves a later gust alone', () => {
  const simulation = createSimulation();
  const wind = simulation.addWind({ velocity: [0, 0, 0], turbulence: 0 });
  const bytes = simulation.snapshot();
  const cancel = wind.gust({ velocity: [1, 0, 0], duration: 1 });
  simulation.restore(bytes);
  wind.gust({ velocity: [0, 2, 0], duration: 1 });
  cancel();
  run(simulation, 30);
  expect(wind.velocityAt([0, 0, 0])).toEqual({ x: 0, y: 2, z: 0 });
});

test('a snapshot may lie anywhere in a larger buffer, and may be overwritten after the restore', () => {
  const yard = buildYard();
  stirYard(yard);
  const bytes = yard.simulation.snapshot();
  for (const offset of [3, 8]) {
    const other = buildYard();
    const padded = Buffer.concat([Buffer.alloc(offset), bytes]);
    for (const handle of [other.flag, other.rock]) handle.remove();
    other.simulation.restore(padded.subarray(offset));
    padded.fill(255);
    expect(other.simulation.snapshot()).toEqual(bytes);
  }
});
