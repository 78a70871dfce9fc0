/** At speed nothing passes through, and nothing snags. */
import { expect, test } from 'vitest';
import { createSimulation, grid } from '../../src/index.js';
import type { ColliderDef } from '../../src/index.js';
import { strains } from '../support/sheets.js';
import {
  addCurtain,
  addNet,
  addSheet,
  gapOf,
  meanOf,
  pointsOf,
  run,
  shoot,
  strainOf,
  surfaceGapOf,
} from './scenes.js';

test.each([5, 20, 50].flatMap((speed) => [[speed, 'free'] as const, [speed, 'hanging'] as const]))(
  'a 10 cm sphere at %i m/s never passes through a %s sheet, and leaves it unstretched',
  (speed, kind) => {
    const simulation = createSimulation(kind === 'free' ? { gravity: [0, 0, 0] } : {});
    const sheet = addCurtain(simulation, 32, kind === 'free' ? { pins: [] } : {});
    expect(shoot(simulation, sheet, 0.05, speed, [0.003, 0.01])).toBeGreaterThan(0.9);
    run(simulation, 2);
    expect(strainOf(sheet)).toBeLessThan(0.05);
  },
);

test.each([
  [0.05, 30, 'hanging'],
  [0.11, 25, 'hanging'],
  [0.11, 33, 'free'],
])('a sphere of radius %f m at %i m/s never doubles a thread of a %s curtain', (radius, speed, kind) => {
  const simulation = createSimulation(kind === 'free' ? { gravity: [0, 0, 0] } : {});
  const mesh = grid({ origin: [-1, 1, 0], u: [2, 0, 0], v: [0, -2, 0], points: [48, 48] });
  const curtain = simulation.addCloth({ mesh, pins: kind === 'free' ? [] : ({ y }) => y > 0.99 });
  const sphere = simulation.addCollider({ shape: 'sphere', radius, position: [0, -0.05, -0.5] });
  for (let z = -0.5; z < 3;) {
    sphere.moveTo([0, -0.05, (z += speed / 60)]);
    simulation.step();
    expect(Math.max(...strains(curtain))).toBeLessThan(1);
  }
  expect(meanOf(pointsOf(curtain)).z).toBeGreaterThan(0.4);
});

test.each<[ColliderDef, number]>([
  [{ shape: 'sphere', radius: 0.01 }, 30],
  [{ shape: 'sphere', radius: 0.2 }, 3],
  [{ shape: 'sphere', radius: 0.2 }, 200],
  [{ shape: 'box', size: [0.2, 0.2, 0.2] }, 10],
  [{ shape: 'cylinder', radius: 0.1, height: 0.1 }, 10],
])('%o forced through a pinned net at %i m/s is let through, and does not snag', (def, speed) => {
  const simulation = createSimulation();
  const net = addNet(simulation, 12);
  const collider = simulation.addCollider({ ...def, position: [0.02, 0.3, 0.01] });
  for (let y = 0.3; y > -4; simulation.step()) collider.moveTo([0.02, (y -= speed / 60), 0.01]);
  run(simulation, 2);
  expect(strainOf(net)).toBeLessThan(0.05);
});

const pane = { positions: [-2, 0, -2, 2, 0, -2, 2, 0, 2, -2, 0, 2], indices: [0, 1, 2, 0, 2, 3] };

test.each<ColliderDef>([
  { shape: 'box', size: [4, 0.001, 4] },
  { shape: 'cylinder', radius: 2, height: 0.001 },
  { shape: 'mesh', mesh: pane },
])('a thin $shape stops cloth that comes at 100 m/s from either side', (def) => {
  for (const side of [1, -1]) {
    const simulation = createSimulation({ gravity: [0, 0, 0], airDensity: 0 });
    simulation.addCollider(def);
    const cloth = addSheet(simulation, 0.5, 8, side, { velocity: [0, -100 * side, 0] });
    run(simulation, 0.2, () =>
      expect(Math.min(...pointsOf(cloth).map(({ y }) => side * y))).toBeGreaterThan(0),
    );
  }
});

test.each([3, 15])('a wire thinner than a cell catches cloth that comes at %i m/s', (speed) => {
  const simulation = createSimulation({ gravity: [0, 0, 0] });
  simulation.addCollider({
    shape: 'capsule',
    radius: 0.002,
    height: 3,
    rotation: [Math.SQRT1_2, 0, 0, Math.SQRT1_2],
  });
  const cloth = addSheet(simulation, 1, 16, 0.1, { velocity: [0, -speed, 0] });
  run(simulation, 0.3);
  expect(Math.max(...pointsOf(cloth).map(({ y }) => y))).toBeGreaterThan(-0.05);
});

test('a fast sphere does not carry cloth into a wall that was far from it', () => {
  const simulation = createSimulation({ gravity: [0, 0, 0] });
  const wall = simulation.addCollider({ shape: 'plane', position: [0, -0.2, 0] });
  const sphere = simulation.addCollider({ shape: 'sphere', radius: 0.1, position: [0, 0.12, 0] });
  const cloth = addSheet(simulation, 0.3, 8, 0);
  sphere.moveTo([0, -0.15, 0]);
  simulation.step();
  expect(gapOf(cloth, wall)).toBeGreaterThan(0);
  expect(meanOf(pointsOf(cloth)).y).toBeLessThan(-0.05);
});

test.each([1, 5])('a sphere pushed at %i m/s tears a tearable net', (speed) => {
  const simulation = createSimulation();
  const net = addNet(simulation, 16, { tearing: true });
  const sphere = simulation.addCollider({ shape: 'sphere', radius: 0.15, position: [0.02, 0.2, 0.01] });
  for (let y = 0.2; y > -1.5; simulation.step()) sphere.moveTo([0.02, (y -= speed / 60), 0.01]);
  expect(net.particleCount).toBeGreaterThan(16 * 16);
});

test.each([0.05, 0.1])('cloth with 6 cm cells clears a swinging capsule of radius %f m', (radius) => {
  const simulation = createSimulation();
  const curtain = addCurtain(simulation, 18, { fabric: { thickness: 0.01 } });
  const leg = simulation.addCollider({ shape: 'capsule', radius, height: 0.6, position: [0, -0.1, -0.2] });
  let nearest = Infinity;
  for (let tick = 1; tick <= 60; tick++) {
    leg.moveTo([0, -0.1, -0.2 + 0.4 * Math.sin(tick / 7) ** 2]);
    simulation.step();
    if (tick % 3 === 0) nearest = Math.min(nearest, surfaceGapOf(curtain, leg));
  }
  expect(nearest).toBeGreaterThan(0);
  expect(nearest).toBeLessThan(0.01);
});
