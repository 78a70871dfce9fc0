/** A heavy ball that lands on light cloth, which is coarse or takes many substeps. */
import { expect, test } from 'vitest';
import { createSimulation, grid } from '../../src/index.js';

test.each([
  ['silk', 4, 10, 12],
  ['cotton', 5, 10, 40],
  ['silk', 10, 30, 12],
  ['cotton', 10, 45, 40],
] as const)(
  '%s of %i points a side, at %i substeps, stops %i kg and does not throw it',
  (fabric, side, substeps, mass) => {
    const simulation = createSimulation({ substeps });
    simulation.addCloth({
      mesh: grid({ origin: [-0.55, 0, -0.55], u: [1.1, 0, 0], v: [0, 0, 1.1], points: [side, side] }),
      pins: ({ x, z }) => Math.max(Math.abs(x), Math.abs(z)) > 0.549,
      fabric,
    });
    const ball = simulation.addCollider({
      shape: 'sphere',
      radius: 0.14,
      mass,
      position: [0.013, 0.8, -0.01],
    });
    for (let tick = 0; tick < 54; tick++) {
      simulation.step();
      const { position, velocity } = ball;
      expect(position.y + velocity.y ** 2 / (2 * 9.81)).toBeLessThan(0.8);
      // Stretched by a quarter, which is more than these fabrics allow, half a span of 0.55 m sags by 0.41 m.
      expect(position.y - 0.14).toBeGreaterThan(-0.41);
    }
  },
);
