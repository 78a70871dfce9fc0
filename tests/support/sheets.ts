/** Sheets to test on, and measures of them. */
import { createSimulation, grid } from '../../src/index.js';

export const G = 9.81;
/** Springs alone: no shear, bending, cap or damping. */
export const PLAIN = { shear: 0, flexuralRigidity: 0, maxStretch: Infinity, damping: 0, internalDamping: 0 };

/** A level metre square with a corner at the origin. */
export const level = (n, origin = [0, 0, 0]) =>
  grid({ origin, u: [1, 0, 0], v: [0, 0, 1], points: [n, n] } as any);
/** An upright metre square that hangs down from the x axis. */
export const upright = (n) => grid({ u: [1, 0, 0], v: [0, -1, 0], points: [n, n] });
/** A level rhombus of equilateral triangles, which makes no weave. Its first row runs from the origin to x = 1. */
export function triangular(n) {
  const positions = [];
  const indices = [];
  for (let p = 0; p < n * n; p++) {
    const [column, row] = [p % n, Math.floor(p / n)];
    positions.push((column + row / 2) / (n - 1), 0, (0.866 * row) / (n - 1));
    if (column === n - 1 || row === n - 1) continue;
    indices.push(p, p + n, p + 1, p + 1, p + n, p + n + 1);
  }
  return { positions, indices };
}
export const topEdge = (p) => p.y === 0;

export const vacuum = (def = {}) => createSimulation({ airDensity: 0, ...def });
export const weightless = (def = {}) => vacuum({ gravity: [0, 0, 0], ...def });

export function steps(simulation, ticks) {
  for (let tick = 0; tick < ticks; tick++) simulation.step();
}

export const at = (xyz, particle) => Array.from<number>(xyz.slice(3 * particle, 3 * particle + 3));
export const along = (xyz, axis) => Array.from<number>(xyz).filter((_, i) => i % 3 === axis);
export const mean = (values) => values.reduce((sum, value) => sum + value, 0) / values.length;
export const lowest = (body) => Math.min(...along(body.positions(), 1));
export const fastest = (body) => body.velocities().reduce((most, part) => Math.max(most, Math.abs(part)), 0);
export const largestGap = (a, b) =>
  Array.from<number>(a).reduce((most, value, i) => Math.max(most, Math.abs(value - b[i])), 0);

/** Length over rest length, less 1, of each spring of a family. */
export function strains(body, family = 0) {
  const { ends, families, restLengths } = body.springs();
  const xyz = body.positions();
  const length = (i) =>
    Math.hypot(...[0, 1, 2].map((k) => xyz[3 * ends[2 * i] + k] - xyz[3 * ends[2 * i + 1] + k]));
  return Array.from<number>(families).flatMap((kind, i) =>
    kind === family ? [length(i) / restLengths[i] - 1] : [],
  );
}

export const meanStrain = (body) => mean(strains(body).map(Math.abs));
