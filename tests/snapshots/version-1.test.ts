/**
 * version-1.bin was written by the first release, and every later one must open it. Never write it again: add a file
 * for a new version. The values here are those that its scene was built with, and none depends on later motion.
 */
import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { createSimulation } from '../../src/index.js';
import { checkFinite } from '../support/observe.js';
import { along, at } from '../support/sheets.js';
import { checkTopology } from '../support/topology.js';

function open() {
  const simulation = createSimulation();
  simulation.addWind({ velocity: (time) => [time, 0, 0] });
  simulation.restore(readFileSync(new URL('version-1.bin', import.meta.url)));
  return simulation;
}

const near = (...values) => values.map((value) => expect.closeTo(value, 4));

test('its settings and time come back', () => {
  const simulation = open();
  expect(simulation.settings).toMatchObject({
    gravity: { y: -5 },
    airDensity: 1,
    tickRate: 50,
    substeps: 8,
    iterations: 2,
  });
  expect(simulation.time).toBe(2.02);
  // 5 ms of a frame were left over.
  simulation.advance(0.015);
  expect(simulation.time).toBe(2.04);
});

test('its winds come back, one at the peak of a gust', () => {
  const [scripted, steady] = open().winds;
  expect(Object.values(scripted.velocityAt([0, 50, 0]))).toEqual(near(2.02, 4, 0));
  expect(scripted.settings).toMatchObject({ region: { radius: 2 }, falloff: 0.5, seed: 9 });
  expect(steady.settings).toMatchObject({
    velocity: { z: 3 },
    turbulence: 0.4,
    region: { size: { x: 1, y: 2, z: 3 } },
  });
});

test('its colliders come back, one of each shape', () => {
  expect(open().colliders.map(({ settings }) => settings)).toMatchObject([
    { shape: 'plane', normal: [0, 1, 0], friction: 0.25 },
    { shape: 'sphere', radius: 0.5, mass: 2, position: { z: expect.closeTo(2.02, 4) }, velocity: { z: 1 } },
    { shape: 'cylinder', radius: 1, height: 2 },
    { shape: 'capsule', height: 3, layer: 2, mask: 6 },
    { shape: 'box', size: [1, 2, 3], position: { x: 40, y: 7 } },
    { shape: 'tetrahedron', vertices: { 3: [0, 0, 1] } },
    { shape: 'mesh', mesh: { indices: Uint32Array.of(0, 2, 1, 0, 1, 3, 0, 3, 2, 1, 2, 3) } },
  ]);
});

test('its bodies come back: a cut flag, a sleeping rug, a disabled bag on a skin, and a cut jelly', () => {
  const { bodies } = open();
  const [flag, rug, bag, jelly] = bodies;
  for (const body of bodies) checkTopology(body);
  expect(bodies.map((body) => body.pieces().length)).toEqual([2, 1, 1, 2]);
  expect([flag.mass, jelly.mass / 1000]).toEqual(near(0.5, 0.2));
  expect(flag.settings).toMatchObject({ tearing: 3, selfCollision: true, fabric: { structural: Infinity } });
  expect([...flag.pinned()]).toEqual([0, 2]);
  expect(at(flag.positions(), 11)).toEqual(near(1, 2, 0));
  expect(flag.velocities()[3 * 11 + 2]).toBeGreaterThan(0.1 / 0.5);
  expect(rug.asleep).toBe(true);
  expect(along(rug.positions(), 1)).toEqual(near(0.005, 0.005, 0.005, 0.005));
  expect(bag.settings).toMatchObject({ pressure: 10, inertia: 0.5, enabled: false });
  expect([...bag.pinned()]).toEqual([0]);
  bag.moveSkinTo(new Float32Array(12));
  expect(at(jelly.positions(), 0)).toEqual(near(-31, 19.5, -0.5));
  jelly.reset();
  expect(jelly.particleCount).toBe(12);
});

test('what was pending happens in the next tick: two tear events, and the move of the hand that holds the flag', () => {
  const simulation = open();
  const [flag, , , jelly] = simulation.bodies;
  const torn: unknown[] = [];
  simulation.on('tear', ({ body }) => torn.push(body));
  simulation.step();
  expect([torn.length, torn[0] === jelly, torn[1] === flag]).toEqual([2, true, true]);
  expect(at(flag.positions(), 0)).toEqual(near(1, 3, 0));
  checkFinite(simulation);
});
