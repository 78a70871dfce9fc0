/** What helps a soft body to sleep must not slow its motion as a whole. */
import { expect, test } from 'vitest';
import { box, createSimulation, solids } from '../../src/index.js';
import { along, mean, run } from '../support/deformation.js';

test('a jelly that slides slowly on ice stops after v²/2μg', () => {
  const simulation = createSimulation();
  simulation.addCollider({ shape: 'plane', friction: 0.02 });
  const body = simulation.addSoftBody({
    mesh: box({ center: [0, 0.155, 0], size: [0.3, 0.3, 0.3], points: [4, 4, 4] }),
    solid: { friction: 0.02, damping: 0 },
  });
  body.applyImpulse([0.2 * body.mass, 0, 0]);
  run(simulation, 2);
  expect(mean(along(body.positions(), 0)) / (0.2 ** 2 / (2 * 0.02 * 9.81))).toBeCloseTo(1, 1);
});

test('a rubber bar on a hinge keeps up a small swing', () => {
  const simulation = createSimulation();
  const body = simulation.addSoftBody({
    mesh: box({ center: [0, -0.25, 0], size: [0.1, 0.5, 0.1], points: [3, 7, 3] }),
    solid: solids.rubber,
    pins: ({ x, y }) => y > -1e-6 && Math.abs(x) < 1e-6,
    rotation: [0, 0, 0.08, 1],
  });
  const offset = () => Math.abs(mean(along(body.positions(), 0)));
  const start = offset();
  run(simulation, 3);
  let widest = 0;
  run(simulation, 1.2, () => (widest = Math.max(widest, offset())));
  expect(widest / start).toBeGreaterThan(0.7);
});
