import { expect, test } from 'vitest';
import { createSimulation, grid } from '../../src/index.js';
import { along, run } from '../support/deformation.js';

test.each([
  { u: [1, 0, 0], origin: [0, 0.3, 0] },
  { u: [0, 0, 1], origin: [7.3, 0.005, 0] },
] as const)('an exactly flat sheet that is stood on its edge falls down (%j)', (def) => {
  const simulation = createSimulation();
  simulation.addCollider({ shape: 'plane' });
  const body = simulation.addCloth({
    mesh: grid({ ...def, v: [0, 1, 0], points: [16, 16] }),
    selfCollision: true,
  });
  run(simulation, 3);
  expect(Math.max(...along(body.positions(), 1))).toBeLessThan(0.35);
});
