/** Plain scalar physics in doubles, and seeded meshes of separate cells on which the solver's order cannot matter. */
import { at } from '../support/sheets.js';

export const add = (a, b) => a.map((part, k) => part + b[k]);
export const sub = (a, b) => a.map((part, k) => part - b[k]);
export const times = (a, factor) => a.map((part) => part * factor);
export const dot = (a, b) => a.reduce((sum, part, k) => sum + part * b[k], 0);
export const cross = (a, b) =>
  [0, 1, 2].map((k) => a[(k + 1) % 3] * b[(k + 2) % 3] - a[(k + 2) % 3] * b[(k + 1) % 3]);
export const norm = (a) => Math.hypot(...a);
export const unit = (a) => times(a, 1 / norm(a));

/** Numbers from −1 to 1. */
export function noise(seed) {
  let state = seed;
  return () => (state = (state * 48271) % 2147483647) / 1073741823.5 - 1;
}

export const points = (xyz) => Array.from({ length: xyz.length / 3 }, (_, p) => at(xyz, p));
export const jiggled = (xyz, amount, random) =>
  Array.from<number>(xyz, (part: number) => part + amount * random());

/** `count` copies of a cell, side by side, each with its vertices jiggled along the given axes. */
export function copies(vertices, indices, count, random, axes = [0.2, 0.2, 0.2]) {
  const each = Array.from({ length: count }, (_, copy) => copy);
  return {
    positions: each.flatMap((copy) =>
      vertices.flatMap((vertex) =>
        vertex.map((part, k) => part + (k === 0 ? 2 * copy : 0) + axes[k] * random()),
      ),
    ),
    indices: each.flatMap((copy) => indices.map((index) => index + copy * vertices.length)),
  };
}

/** XPBD on one constraint, with its gradient by central differences. Moves `x` in place, and returns the new multiplier. */
export function project(x, masses, particles, constraint, compliance, multiplier = 0) {
  const value = (moved = -1, axis = 0, by = 0) =>
    constraint(...particles.map((p) => x[p].map((part, k) => part + (p === moved && k === axis ? by : 0))));
  const gradients = particles.map((p) =>
    [0, 1, 2].map((k) => (value(p, k, 1e-6) - value(p, k, -1e-6)) / 2e-6),
  );
  const mobility = gradients.reduce(
    (sum, gradient, i) => sum + dot(gradient, gradient) / masses[particles[i]],
    0,
  );
  const change = (-value() - compliance * multiplier) / (mobility + compliance);
  particles.forEach((p, i) => (x[p] = add(x[p], times(gradients[i], change / masses[p]))));
  return multiplier + change;
}

/** Solves A x = b by Gauss-Jordan elimination. `entry(i, j)` gives A. */
export function solveDense(entry, right) {
  const rows = right.map((value, i) => [...right.map((_, j) => entry(i, j)), value]);
  rows.forEach((_, i) => {
    rows[i] = times(rows[i], 1 / rows[i][i]);
    rows.forEach((row, j) => j !== i && (rows[j] = sub(row, times(rows[i], row[i]))));
  });
  return rows.map((row) => row.at(-1));
}

/** Each particle's mass, through the public components. */
export function massesOf(simulation, body) {
  const { Particle } = simulation.components;
  expectCurrent(body);
  const first = Particle.body.indexOf(body.entity);
  return Array.from<number>(Particle.mass.slice(first, first + body.particleCount));
}

function expectCurrent(body) {
  if (!(body.mass > 0)) throw new Error('The body has no mass');
}
