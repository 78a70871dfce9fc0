/** What the tests of ropes and attachments measure. */
import type {
  Anchor,
  Attachment,
  AttachmentOptions,
  Body,
  Point,
  Simulation,
  Vec3,
} from '../../src/index.js';

export const G = 9.81;

export function run(simulation: Simulation, seconds: number, each?: (tick: number) => void): void {
  for (let tick = 0; tick < Math.round(60 * seconds); tick++) {
    each?.(tick);
    simulation.step();
  }
}

/** Attaches two things at one point. */
export function tie(
  simulation: Simulation,
  a: Body | Anchor,
  b: Body | Anchor,
  point: Vec3,
  options?: AttachmentOptions,
): Attachment {
  return simulation.attach({ a: { to: a, point }, b: { to: b, point }, ...options });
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

export function centerOf(body: Body): number[] {
  const points = pointsOf(body.positions());
  return [0, 1, 2].map((k) => points.reduce((sum, point) => sum + point[k], 0) / points.length);
}
