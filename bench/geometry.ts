/** Lengths, areas and volumes between the points of a flat x, y, z array. */
import { squaredDistance, triangleCross } from '../components/math/points.js';

type Points = ArrayLike<number>;

const face = new Float64Array(3);

export function distance(points: Points, a: number, b: number): number {
  return Math.sqrt(squaredDistance(points, a, points, b));
}

export function area(points: Points, a: number, b: number, c: number): number {
  triangleCross(points, a, b, c, face);
  return Math.hypot(face[0], face[1], face[2]) / 2;
}

export function signedVolume(points: Points, a: number, b: number, c: number, d: number): number {
  triangleCross(points, a, b, c, face);
  let sum = 0;
  for (let axis = 0; axis < 3; axis++) sum += face[axis] * (points[3 * d + axis] - points[3 * a + axis]);
  return sum / 6;
}

/** A flat list cut into groups of `size`. */
export function groupsOf(size: number, flat: ArrayLike<number>): number[][] {
  const all = Array.from(flat);
  return Array.from({ length: all.length / size }, (_, group) => all.slice(size * group, size * (group + 1)));
}
