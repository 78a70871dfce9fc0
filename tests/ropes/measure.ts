/** What the tests of ropes and attachments measure. */
import type { Body, Point, Simulation } from '../../src/index.js';

export const G = 9.81;

export function run(simulation: Simulation, seconds: number, each?: (tick: number) => void): void {
  for (let tick = 0; tick < Math.round(60 * seconds); tick++) {
    each?.(tick);
    simulation.step();
  }
}

export const tripleOf = ({ x, y, z }: Point): [number, number, number] => [x, y, z];
export const distance = (a: ArrayLike<number>, b: ArrayLike<number>): number =>
  Math.hypot(a[0] - b[0], a[1] - b[1], a[2] - b[2]);

export function pointsOf(xyz: ArrayLike<number>): [number, number, number][] {
  return Array.from({ length: xyz.length / 3 }, (_, i) => [xyz[3 * i], xyz[3 * i + 1], xyz[3 * i + 2]]);
}

/** Of all its segments together, in m. */
export function lengthOf(rope: Body): number {
  const points = pointsOf(rope.positions());
  const { ends, restLengths } = rope.springs();
  return restLengths.reduce((sum, _, i) => sum + distance(points[ends[2 * i]], points[ends[2 * i + 1]]), 0);
}

export const lowest = (body: Body): number => Math.min(...pointsOf(body.positions()).map(([, y]) => y));
