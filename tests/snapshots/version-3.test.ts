/**
 * version-3.bin was written by release 0.3, and every later one must open it. Never write it again: add a file for a new
 * version. The values here are those that its scene was built with, or follow from statics.
 */
import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { createSimulation } from '../../src/index.js';
import { connectRapier } from '../../src/rapier/index.js';
import { RAPIER } from '../rigid/rapier.js';
import { checkFinite } from '../support/observe.js';
import { along } from '../support/sheets.js';
import { run } from './yard.js';

const bytes = readFileSync(new URL('version-3.bin', import.meta.url));
const extent = (xyz, axis: number) => Math.max(...along(xyz, axis)) - Math.min(...along(xyz, axis));

function open() {
  const simulation = createSimulation();
  simulation.restore(bytes);
  const [hair, flag, clay, slime, banner, rope] = simulation.bodies;
  return { simulation, hair, flag, clay, slime, banner, rope };
}

test('its settings come back, and its flag is a third of the way through its fade', () => {
  expect(bytes.readUInt32LE(8)).toBe(3);
  const { simulation, flag, slime } = open();
  expect(simulation.colliders[1].settings).toMatchObject({ shape: 'sphere', mass: 2, restitution: 0.5 });
  expect(slime.settings.restScale).toEqual([2, 1, 1]);
  expect(flag.settings.blend).toBeCloseTo(0.8 * (2 / 3) ** 2 * (3 - 4 / 3), 5);
});

test('its clay keeps its dent until it is reset, and its slime its growth', () => {
  const { simulation, clay, slime } = open();
  run(simulation, 60);
  expect(extent(clay.positions(), 1)).toBeLessThan(0.37);
  expect(extent(slime.positions(), 0)).toBeCloseTo(0.4, 2);
  clay.reset();
  expect(extent(clay.positions(), 1)).toBeCloseTo(0.4, 5);
});

test('its hair droops to its greatest angle, its marker is on the hem, and its boxes stay stacked', () => {
  const { simulation, hair, banner } = open();
  run(simulation, 60);
  const [x0, y0, , x1, y1] = hair.positions();
  expect(Math.atan2(y0 - y1, x1 - x0)).toBeCloseTo(0.2, 2);
  expect(banner.markers().map(({ position: { x, y } }) => [x, y])).toEqual([
    [expect.closeTo(14.5, 2), expect.closeTo(-1, 2)],
  ]);
  expect(simulation.colliders[3].position.y).toBeCloseTo(-4.45, 2);
  checkFinite(simulation);
});

test('its winch goes on to lower its lamp to 2 m', () => {
  const { simulation, rope } = open();
  const lamp = simulation.colliders[1];
  expect(rope.length).toBe(2);
  expect(lamp.position.y).toBeGreaterThan(-1.8);
  run(simulation, 60);
  expect(lamp.position.y).toBeCloseTo(-2.1, 2);
});

test("its cord bears Rapier's crate from the first step", () => {
  const { simulation } = open();
  const world = new RAPIER.World({ x: 0, y: -9.81, z: 0 });
  const crate = world.createRigidBody(RAPIER.RigidBodyDesc.dynamic().setTranslation(20, -1.2005336, 0));
  world.createCollider(RAPIER.ColliderDesc.cuboid(0.2, 0.2, 0.2).setMass(20), crate);
  const link = connectRapier(simulation, world);
  for (let step = 0; step < 30; step++) {
    link.beforeStep();
    world.step();
    link.afterStep();
    expect(simulation.attachments[1].force / (20 * 9.81)).toBeCloseTo(1, 1);
  }
  expect(crate.translation().y).toBeCloseTo(-1.2, 2);
});
