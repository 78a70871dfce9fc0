/** What the contact tests drop, stack and throw. */
import { box, createSimulation, grid } from '../../src/index.js';
import { points } from './measure.js';

export const MODES = [true, 'surface'] as const;
/** Twice the default thickness, in m. */
export const GAP = 0.01;

/** A level square about the y axis. */
export const sheet = (points, size = 1, y = 0) =>
  grid({ origin: [-size / 2, y, -size / 2], u: [size, 0, 0], v: [0, 0, size], points: [points, points] });

/** The same, with its inner points moved by up to 0.3 of a cell, and the shorter diagonals, so that it makes no weave. */
export function irregularSheet(count: number, size = 1, seed = 1) {
  const random = (): number => (seed = (seed * 16807 + 12345) % 2147483647) / 2147483647;
  const place = (i: number): number =>
    size * ((i + (i % (count - 1) ? 0.6 * random() - 0.3 : 0)) / (count - 1) - 0.5);
  const positions: number[] = [];
  const indices: number[] = [];
  for (let a = 0; a < count * count; a++) {
    const [column, row] = [a % count, Math.floor(a / count)];
    positions.push(place(column), 0, place(row));
    if (column === 0 || row === 0) continue;
    const [b, c, d] = [a - 1, a - count - 1, a - count];
    const span = (p: number, q: number): number =>
      Math.hypot(positions[3 * p] - positions[3 * q], positions[3 * p + 2] - positions[3 * q + 2]);
    indices.push(...(span(a, c) < span(b, d) ? [a, c, b, a, d, c] : [a, d, b, b, d, c]));
  }
  return { positions, indices };
}

export const cube = (points, size) => box({ size: [size, size, size], points: [points, points, points] });

export function withFloor(def = {}) {
  const simulation = createSimulation(def);
  simulation.addCollider({ shape: 'plane' });
  return simulation;
}

/** Runs the ticks, and returns the most that `measure` gave after any `every`th. */
export function worst(simulation, ticks, measure: () => number, every = 1) {
  let most = -Infinity;
  for (let tick = 1; tick <= ticks; tick++) {
    simulation.step();
    if (tick % every === 0) most = Math.max(most, measure());
  }
  return most;
}

/** Whether a body falls asleep within so many seconds. */
export function fallsAsleep(simulation, body, seconds) {
  for (let tick = 0; tick < 60 * seconds && !body.asleep; tick++) simulation.step();
  return body.asleep;
}

/** A closed surface about the origin, with a seam and poles that are welded on use. */
export function ball(radius) {
  const { positions, indices } = grid({ u: [2 * Math.PI, 0, 0], v: [0, Math.PI, 0], points: [13, 9] });
  const wrapped = points(positions).flatMap(([u, v]) => [
    Math.sin(v) * Math.cos(u),
    Math.cos(v),
    Math.sin(v) * Math.sin(u),
  ]);
  return { positions: wrapped.map((part) => radius * part), indices };
}
