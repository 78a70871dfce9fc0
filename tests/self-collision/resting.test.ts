/** What lies on another body stays where it is and falls asleep, at default settings. */
import { expect, test } from 'vitest';
import { createSimulation, fabrics, grid } from '../../src/index.js';
import { steps } from '../support/sheets.js';
import { crossings, extent, fastest, middle, minus, points } from './measure.js';
import { cube, fallsAsleep, GAP, sheet, withFloor, worst } from './scenes.js';

const turned = (angle) => [0, Math.sin(angle / 2), 0, Math.cos(angle / 2)] as const;

test('ten coarse napkins stay in their stack', () => {
  const simulation = withFloor();
  const napkins = Array.from({ length: 10 }, (_, i) =>
    simulation.addCloth({
      mesh: sheet(4, 0.4),
      position: [0.002 * (i % 3), 1.05 * GAP * (i + 0.6), -0.002 * (i % 4)],
      rotation: turned(0.02 * ((i % 5) - 2)),
    }),
  );
  const start = napkins.map(middle);
  expect(fallsAsleep(simulation, napkins[9], 8)).toBe(true);
  napkins.forEach((napkin, i) => {
    const [x, , z] = minus(middle(napkin), start[i]);
    expect(Math.hypot(x, z)).toBeLessThan(0.005);
  });
  expect(crossings(...napkins)).toBe(0);
});

test('a skirt and a lining that are pinned closer than their thicknesses come to rest', () => {
  const simulation = createSimulation();
  simulation.addCollider({ shape: 'capsule', radius: 0.13, height: 1.2, position: [0, -0.3, 0] });
  const { positions, indices } = grid({ u: [2 * Math.PI, 0, 0], v: [0, 0.5, 0], points: [25, 11] });
  const layers = [0.15, 0.156].map((waist) => {
    const flared = points(positions).flatMap(([angle, drop]) => {
      const radius = waist + drop / 5;
      return [radius * Math.cos(angle), -drop, radius * Math.sin(angle)];
    });
    const mesh = { positions: flared, indices };
    return simulation.addCloth({ mesh, pins: (p) => p.y > -0.001, velocity: [0, 0, 0.4] });
  });
  expect(fallsAsleep(simulation, layers[0], 20)).toBe(true);
  expect(crossings(...layers)).toBe(0);
}, 60_000);

test('five sheets over a ball fall asleep', () => {
  const simulation = withFloor();
  simulation.addCollider({ shape: 'sphere', radius: 0.25, position: [0, 0.25, 0] });
  const sheets = [0, 1, 2, 3, 4].map((i) =>
    simulation.addCloth({ mesh: sheet(18, 1.3, 0.55 + 0.08 * i), rotation: turned(0.5 * i) }),
  );
  expect(fallsAsleep(simulation, sheets[0], 12)).toBe(true);
  // They do not collide with themselves, so only crossings between two of them count.
  expect(crossings(...sheets)).toBe(sheets.reduce((sum, each) => sum + crossings(each), 0));
}, 60_000);

function jelliesInBin(def = {}) {
  const simulation = withFloor(def);
  for (const side of [-1, 1]) {
    simulation.addCollider({ shape: 'plane', normal: [side, 0, 0], position: [-0.5 * side, 0, 0] });
    simulation.addCollider({ shape: 'plane', normal: [0, 0, side], position: [0, 0, -0.5 * side] });
  }
  for (let i = 0; i < 16; i++) {
    const position = [0.44 * (i & 1) - 0.22, 0.25 + 0.45 * (i >> 2), 0.22 * (i & 2) - 0.22] as const;
    simulation.addSoftBody({ mesh: cube(4, 0.36), position, rotation: turned(0.04 * ((i % 7) - 3)) });
  }
  return simulation;
}

test('jellies piled four deep in a bin fall asleep', () => {
  const simulation = jelliesInBin();
  expect(fallsAsleep(simulation, simulation.bodies[0], 15)).toBe(true);
  expect(fastest(...simulation.bodies)).toBe(0);
  expect(crossings(...simulation.bodies)).toBe(0);
}, 60_000);

test('a pile goes on to the same bits from a snapshot, in its own simulation and in a new one', () => {
  const simulation = jelliesInBin({ sleeping: false });
  simulation.addCloth({ mesh: sheet(12, 0.9, 1.85), selfCollision: 'surface' });
  steps(simulation, 70);
  const saved = simulation.snapshot();
  const finish = (from) => {
    steps(from, 15);
    return from.bodies.map((body) => body.positions());
  };
  const expected = finish(simulation);
  for (const target of [simulation, createSimulation()]) {
    target.restore(saved);
    expect(finish(target)).toEqual(expected);
  }
}, 60_000);

test('a flag flies at full length again after the wind has turned it round twice', () => {
  const simulation = createSimulation();
  const wind = simulation.addWind({ velocity: [6, 0, 0] });
  const flag = simulation.addCloth({
    mesh: grid({ u: [1.2, 0, 0], v: [0, -0.8, 0], points: [22, 15] }),
    fabric: fabrics.silk,
    pins: (p) => p.x === 0,
    selfCollision: 'surface',
  });
  for (const speed of [-6, 6]) {
    steps(simulation, 120);
    wind.set({ velocity: [speed, 0, 0] });
  }
  steps(simulation, 240);
  expect(worst(simulation, 90, () => extent(flag, 0)[1])).toBeGreaterThan(0.85 * 1.2);
}, 60_000);
