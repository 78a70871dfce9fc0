/** Sheets that are dropped on the floor, at default settings. */
import { expect, test } from 'vitest';
import { fabrics } from '../../src/index.js';
import type { Body, Simulation } from '../../src/index.js';
import { massesOf } from '../kernels/scalar.js';
import { G, steps } from '../support/sheets.js';
import { crossings, dot, points } from './measure.js';
import { fallsAsleep, irregularSheet, sheet, withFloor, worst } from './scenes.js';

/** Of motion and height, in J. */
function energyOf(simulation: Simulation, body: Body): number {
  const masses = massesOf(simulation, body);
  const positions = points(body.positions());
  return points(body.velocities()).reduce(
    (sum, v, p) => sum + masses[p] * (dot(v, v) / 2 + G * positions[p][1]),
    0,
  );
}

test.each([
  ['cotton', 'a grid', 0.75, sheet(20, 0.7)],
  ['knit', 'a grid', 1.5, sheet(20, 0.9)],
  ['rubber', 'a grid', 1.2, sheet(14, 0.6)],
  ['cotton', 'an irregular mesh', 0.75, irregularSheet(20, 0.7)],
  ['denim', 'an irregular mesh', 1.5, irregularSheet(16, 0.8, 2)],
  ['knit', 'an irregular mesh', 1, irregularSheet(16, 0.6, 3)],
] as const)('%s on %s, dropped from %f m, heaps up with no crossing', (name, _, height, mesh) => {
  const simulation = withFloor();
  const body = simulation.addCloth({
    mesh,
    fabric: fabrics[name],
    position: [0, height, 0],
    rotation: [0.75, 0.3, 0.6, 1],
  });
  const start = energyOf(simulation, body);
  expect(worst(simulation, 90, () => energyOf(simulation, body), 3)).toBeLessThan(start);
  steps(simulation, 210);
  expect(crossings(body)).toBe(0);
});

test('heaps fall asleep within ten seconds', () => {
  const asleep = [1, 2, 3, 4, 5, 6, 7, 8].filter((seed) => {
    const simulation = withFloor();
    const mesh = seed % 2 ? sheet(14, 0.6) : irregularSheet(14, 0.6, seed);
    const body = simulation.addCloth({
      mesh,
      position: [0, 0.7 + seed / 20, 0],
      rotation: [0.75, 0.3, 0.6, 1],
    });
    return fallsAsleep(simulation, body, 10);
  });
  expect(asleep).toHaveLength(8);
});

test('the pieces of a sheet that is cut as it falls cross neither themselves nor one another', () => {
  const simulation = withFloor();
  const body = simulation.addCloth({
    mesh: sheet(20, 0.7),
    position: [0, 0.75, 0],
    rotation: [0.75, 0.3, 0.6, 1],
    tearing: true,
  });
  simulation.cut([-3, 0.8, -3], [3, 0.8, -3], [0, 0.8, 5]);
  steps(simulation, 240);
  expect(body.pieces().length).toBeGreaterThan(1);
  expect(crossings(body)).toBe(0);
});
