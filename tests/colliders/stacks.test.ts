/** Dynamic colliders that lie on one another, on floors and on bodies. */
import { expect, test } from 'vitest';
import { box, createSimulation, solids } from '../../src/index.js';
import type { Collider, ColliderDef, Simulation } from '../../src/index.js';
import { addCrate, ALONG_X, SLABS, speedOf } from './rigid.js';
import { addNet, addSheet, G, meanForce, run } from './scenes.js';
import { SHAPES, vectorOf } from './shapes.js';

function floored(def = {}): Simulation {
  const simulation = createSimulation(def);
  simulation.addCollider({ shape: 'plane' });
  return simulation;
}
const isAsleep = (collider: Collider) => speedOf(collider) === 0;
const apart = (a: Collider, b: Collider) => vectorOf(a.position).subtract(vectorOf(b.position)).length();

test.each(Object.entries(SLABS))(
  'a %s of 40 kg lands on a crate of 0.3 kg, and neither creeps',
  (_, slab) => {
    const simulation = floored({ sleeping: false });
    const light = addCrate(simulation, 0.3, 0.1);
    const heavy = simulation.addCollider({ ...slab, mass: 40, position: [0.05, 0.6, 0.02] });
    run(simulation, 2, () => expect(heavy.position.y - light.position.y).toBeGreaterThan(0.198));
    expect(light.position.y).toBeCloseTo(0.1, 2);
    expect(vectorOf(heavy.position).subtractFromFloats(0.05, 0.301, 0.02).length()).toBeLessThan(0.002);
  },
);

test.each([60, 30])(
  'a stack of four sleeps at %i ticks a second, and falls when its base is removed',
  (tickRate) => {
    const simulation = floored({ tickRate });
    const crates = [0.3, 2, 10, 40].map((mass, i) => addCrate(simulation, mass, 0.1 + 0.22 * i, 0.02 * i));
    run(simulation, 2);
    expect(crates.every(isAsleep)).toBe(true);
    expect(crates[3].position.y).toBeCloseTo(0.7, 2);
    crates[0].remove();
    run(simulation, 1);
    expect(crates[3].position.y).toBeCloseTo(0.5, 2);
  },
);

test('a sleeping stack wakes when gravity turns, and when something hits it', () => {
  const simulation = floored();
  const crates = [0.1, 0.3].map((y) => addCrate(simulation, 1, y));
  run(simulation, 1.5);
  simulation.addCollider({ ...SLABS.box, mass: 1, position: [-0.7, 0.35, 0], velocity: [4, 0, 0] });
  run(simulation, 3);
  expect(crates[1].position.x).toBeGreaterThan(0.1);
  expect(crates.every(isAsleep)).toBe(true);
  simulation.set({ gravity: [0, G, 0] });
  run(simulation, 0.5);
  expect(crates[0].velocity.y).toBeCloseTo(G / 2, 1);
});

test('a crate that is made far lighter stays where it lies', () => {
  const simulation = floored({ sleeping: false });
  addCrate(simulation, 1, 0.1);
  const top = addCrate(simulation, 1000, 0.301, 0.1);
  run(simulation, 0.2);
  top.set({ mass: 1e-6 });
  run(simulation, 0.3, () => expect(speedOf(top)).toBeLessThan(0.01));
});

test('a crate slides on another by Coulomb friction, until they move as one', () => {
  const simulation = createSimulation();
  simulation.addCollider({ shape: 'plane', friction: 0 });
  const base = simulation.addCollider({ shape: 'box', size: [3, 0.2, 1], mass: 3, position: [0, 0.1005, 0] });
  const top = simulation.addCollider({ ...SLABS.box, mass: 1, position: [0, 0.301, 0], velocity: [2, 0, 0] });
  run(simulation, 0.2);
  expect(top.velocity.x).toBeCloseTo(2 - 0.5 * G * 0.2, 1);
  run(simulation, 0.3);
  for (const crate of [base, top]) expect(crate.velocity.x).toBeCloseTo(0.5, 3);
});

test('a rug bears 40 kg on 0.3 kg, the floor feels both, and all three sleep and wake together', () => {
  const simulation = createSimulation();
  const floor = simulation.addCollider({ shape: 'plane' });
  const rug = addSheet(simulation, 0.8, 13, 0.005);
  const [light, heavy] = [addCrate(simulation, 0.3, 0.111), addCrate(simulation, 40, 0.4, 0.05)];
  run(simulation, 2);
  expect(heavy.position.y).toBeCloseTo(0.31, 2);
  expect([rug.asleep, isAsleep(light), isAsleep(heavy)]).toEqual([true, true, true]);
  expect(-meanForce(simulation, floor, 0.1).y / ((40.3 + rug.mass) * G)).toBeCloseTo(1, 1);
  heavy.set({ velocity: [0, 1, 0] });
  simulation.step();
  expect(rug.asleep).toBe(false);
});

test.each<[string, (simulation: Simulation) => unknown]>([
  ['net', (simulation) => addNet(simulation, 13, { fabric: { damping: 2 } })],
  [
    'jelly',
    (simulation) =>
      simulation.addSoftBody({
        mesh: box({ size: [0.7, 0.2, 0.7], points: [5, 3, 5], center: [0, -0.1, 0] }),
        pins: ({ y }) => y < -0.19,
      }),
  ],
])('a %s sags as far under 40 kg on a light crate as under the same weight in one', (_, addBody) => {
  const heights = [[0.3, 40], [40.3]].map((masses) => {
    const simulation = createSimulation();
    addBody(simulation);
    const crates = masses.map((mass, i) => addCrate(simulation, mass, 0.11 + 0.201 * i));
    run(simulation, 2);
    return crates.at(-1)!.position.y - 0.2 * (masses.length - 1);
  });
  expect(Math.abs(heights[0] - heights[1])).toBeLessThan(0.005);
});

test.each<ColliderDef>([
  { shape: 'plane' },
  { shape: 'mesh', mesh: { positions: [-2, 0, -2, 2, 0, -2, 0, 0, 2], indices: [0, 1, 2] } },
])('a block of rubber does not press a light capsule into a $shape', (floor) => {
  const simulation = createSimulation();
  simulation.addCollider(floor);
  const capsule = simulation.addCollider({
    shape: 'capsule',
    radius: 0.08,
    height: 0.4,
    mass: 0.3,
    position: [0, 0.08, 0],
    rotation: ALONG_X,
  });
  simulation.addSoftBody({
    mesh: box({ size: [0.3, 0.2, 0.25], points: [5, 4, 4] }),
    position: [0.01, 1, 0],
    solid: solids.rubber,
  });
  run(simulation, 0.8, () => expect(capsule.position.y).toBeGreaterThan(0.078));
});

test('cloth between two dynamic colliders keeps its thickness', () => {
  const simulation = floored();
  const crate = addCrate(simulation, 0.3, 0.1);
  addSheet(simulation, 0.4, 9, 0.207);
  const ball = simulation.addCollider({
    shape: 'sphere',
    radius: 0.1,
    mass: 10,
    position: [0.02, 0.35, 0.01],
  });
  run(simulation, 1);
  expect(ball.position.y - crate.position.y).toBeCloseTo(0.21, 3);
});

test('two balls in a hammock stay apart', () => {
  const simulation = createSimulation();
  addSheet(simulation, 2, 16, 0, { pins: [0, 15, 240, 255] });
  const [a, b] = [-0.2, 0.2].map((x) =>
    simulation.addCollider({ shape: 'sphere', radius: 0.11, mass: 0.43, position: [x, 0.2, 0] }),
  );
  let nearest = Infinity;
  run(simulation, 4, () => (nearest = Math.min(nearest, apart(a, b))));
  expect(nearest).toBeCloseTo(0.22, 3);
});

test.each(Object.entries(SHAPES))(
  'two of a %s that start inside one another part, and gain no speed',
  (_, shape) => {
    const simulation = createSimulation({ gravity: [0, 0, 0] });
    const [a, b] = [0, 0.1].map((x) => simulation.addCollider({ ...shape, mass: 1, position: [x, 0, 0] }));
    run(simulation, 1.5);
    expect(apart(a, b)).toBeGreaterThan(0.2);
    expect(speedOf(a) + speedOf(b)).toBe(0);
  },
);

test('crates that a joint holds in one another do not fight, and two on a tether still meet', () => {
  const simulation = createSimulation({ gravity: [0, 0, 0] });
  const tie = (a: Collider, b: Collider, from: number, to: number, y: number) =>
    simulation.attach({ a: { to: a, point: [from, y, 0] }, b: { to: b, point: [to, y, 0] } });
  const add = (x: number, y: number) =>
    simulation.addCollider({ ...SLABS.box, mass: 1, position: [x, y, 0] });
  const [a, b, c, d] = [add(0, 0), add(0.4, 0), add(0, 2), add(1, 2)];
  tie(a, b, 0.2, 0.2, 0);
  tie(c, d, 0, 1, 2);
  c.set({ velocity: [2, 0, 0] });
  run(simulation, 1);
  expect(apart(a, b)).toBeCloseTo(0.4, 4);
  expect(speedOf(a) + speedOf(b)).toBeLessThan(1e-3);
  expect(d.velocity.x).toBeCloseTo(1, 2);
});

test('a pile beside two sheets replays bit for bit in another simulation, on a worker', async () => {
  const simulation = floored();
  for (const x of [-0.6, 0.6]) addSheet(simulation, 0.5, 7, 0.01, { position: [x, 0, 0] });
  Object.values(SHAPES).forEach((shape, i) =>
    simulation.addCollider({
      ...shape,
      mass: 1 + i,
      position: [0.3 * ((i % 3) - 1), 0.4 + 0.62 * i, 0.02 * i],
    }),
  );
  run(simulation, 0.8);
  const other = createSimulation({ threads: 2 });
  await other.threading;
  other.restore(simulation.snapshot());
  for (const each of [simulation, other]) run(each, 1);
  expect(other.colliders.map(({ settings }) => settings)).toEqual(
    simulation.colliders.map(({ settings }) => settings),
  );
  other.dispose();
});
