/** A body of each kind, a metre long in x and centred on the origin, and checks of poses. */
import { expect } from 'vitest';
import { box, grid } from '../../src/index.js';
import type { Body, Simulation } from '../../src/index.js';

/** An S, so that it has a twist to speak of. */
const wave = Array.from({ length: 21 }, (_, i) => [
  i / 20 - 0.5,
  0,
  0.05 * Math.sin((Math.PI * i) / 10),
]).flat();

export const ADDERS: Record<string, (simulation: Simulation, def) => Body> = {
  cloth: (simulation, def) =>
    simulation.addCloth({
      mesh: grid({ origin: [-0.5, 0, -0.25], u: [1, 0, 0], v: [0, 0, 0.5], points: [11, 6] }),
      fabric: { damping: 0 },
      ...def,
    }),
  'soft body': (simulation, def) =>
    simulation.addSoftBody({
      mesh: box({ size: [1, 0.2, 0.4], points: [11, 3, 5] }),
      solid: { damping: 0 },
      ...def,
    }),
  rope: (simulation, def) => simulation.addRope({ mesh: { positions: wave }, cord: { damping: 0 }, ...def }),
};

export const turnAbout = (axis: number[], angle: number): any => [
  ...axis.map((part) => part * Math.sin(angle / 2)),
  Math.cos(angle / 2),
];

export function expectNear({ x, y, z }, [a, b, c]: ArrayLike<number> & Iterable<number>, within = 1e-4) {
  expect(Math.hypot(x - a, y - b, z - c), `${[x, y, z]} for ${[a, b, c]}`).toBeLessThan(within);
}

/** `within` is in rad. */
export function expectTurn({ x, y, z, w }, [a, b, c, d]: number[], within = 1e-3) {
  expect(2 * Math.acos(Math.min(1, Math.abs(x * a + y * b + z * c + w * d)))).toBeLessThan(within);
}
