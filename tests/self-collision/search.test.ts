/** The search for particles that touch, against a search of all pairs in every substep. */
import { expect, test } from 'vitest';
import { createSimulation } from '../../src/index.js';
import type { Body, Simulation, SurfaceMesh } from '../../src/index.js';
import { steps } from '../support/sheets.js';
import { minus, norm, points } from './measure.js';
import { irregularSheet, sheet } from './scenes.js';

const POINTS = 15;
const SIZE = 0.7;
/** More than any particle's own radius, so that every two keep twice this, or 0.75 of their distance at rest. In m. */
const THICKNESS = 0.043;

/** Counts the pairs that the solver leaves too close and closing, and those of them that contact then leaves alone. */
function watch(simulation: Simulation, body: Body, mesh: SurfaceMesh) {
  const rest = points(mesh.positions);
  const { body: owners } = simulation.components.Particle;
  const first = 4 * owners.indexOf(body.entity, 1);
  const pairs = rest.flatMap((from, a) =>
    rest.slice(0, a).flatMap((to, b) => {
      const atRest = norm(minus(from, to));
      return atRest > 2.01 * THICKNESS
        ? [[4 * a, 4 * b, (0.999 * Math.min(2 * THICKNESS, 0.75 * atRest)) ** 2]]
        : [];
    }),
  );
  const [as, bs, limits] = [0, 1, 2].map((k) => Float64Array.from(pairs, (pair) => pair[k]));
  const tally = { touched: 0, missed: 0 };
  const now = (): Float32Array =>
    simulation.components.Particle.position.slice(first, first + 4 * rest.length);
  let start = now();
  let before = start;
  simulation.addSystem({ name: 'start', run: () => void (start = now()) }, { after: 'forces' });
  simulation.addSystem({ name: 'before', run: () => void (before = now()) }, { after: 'collide' });
  const squared = (x: Float32Array, a: number, b: number): number =>
    (x[a] - x[b]) ** 2 + (x[a + 1] - x[b + 1]) ** 2 + (x[a + 2] - x[b + 2]) ** 2;
  const compare = (): void => {
    const after = now();
    const stays = (p: number): boolean => [0, 1, 2].every((k) => after[p + k] === before[p + k]);
    for (let i = 0; i < limits.length; i++) {
      const gap = squared(before, as[i], bs[i]);
      if (gap >= limits[i] || gap > squared(start, as[i], bs[i])) continue;
      tally.touched++;
      tally.missed += Number(stays(as[i]) && stays(bs[i]));
    }
  };
  simulation.addSystem({ name: 'after', run: compare }, { after: 'selfCollide' });
  return tally;
}

function flag(mesh: SurfaceMesh, speed: number) {
  const simulation = createSimulation();
  const wind = simulation.addWind({ velocity: [speed, 0, 1], turbulence: 0.5 });
  const body = simulation.addCloth({
    mesh,
    rotation: [1, 0, 0, 1],
    pins: [0, POINTS * (POINTS - 1)],
    fabric: { thickness: THICKNESS, density: 0.06, shear: 1.5, flexuralRigidity: 1e-6 },
    selfCollision: true,
  });
  return { simulation, body, wind };
}

test.each([
  ['a grid', 3, sheet(POINTS, SIZE)],
  ['a grid', 20, sheet(POINTS, SIZE)],
  ['an irregular mesh', 20, irregularSheet(POINTS, SIZE)],
])('no contact is missed on %s, as a wind of %i m/s turns it round', (_, speed, mesh) => {
  const { simulation, body, wind } = flag(mesh, speed);
  const tally = watch(simulation, body, mesh);
  steps(simulation, 40);
  wind.set({ velocity: [-speed, 0, 0] });
  steps(simulation, 60);
  expect(tally.touched).toBeGreaterThan(100);
  expect(tally.missed).toBe(0);
});

test('a flag in a strong wind replays bit for bit from a snapshot', () => {
  const { simulation, body } = flag(sheet(POINTS, SIZE), 20);
  steps(simulation, 45);
  const copy = createSimulation();
  copy.restore(simulation.snapshot());
  for (const one of [simulation, copy]) steps(one, 60);
  expect(copy.bodies[0].positions()).toEqual(body.positions());
});
