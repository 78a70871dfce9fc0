/** Lengths, areas and volumes between the points of a flat x, y, z array. */
import { squaredDistance, triangleCross } from '../components/math/points.js';
import type { Triple } from '../components/math/vector.js';
import type { Vec3 } from '../src/index.js';

type Points = ArrayLike<number>;

const face = new Float64Array(3);

export const tripleOf = (v: Vec3): Triple => ('x' in v ? [v.x, v.y, v.z] : [v[0], v[1], v[2]]);

export function distance(points: Points, a: number, b: number): number {
  return Math.sqrt(squaredDistance(points, a, points, b));
}

export function area(points: Points, a: number, b: number, c: number): number {
  triangleCross(points, a, b, c, face);
  return Math.hypot(face[0], face[1], face[2]) / 2;
}

/** Each point's mass, in kg, as a third of its triangles'. `density` is in kg/m². */
export function massesOf(points: Points, triangles: number[][], density: number): Float32Array {
  const masses = new Float32Array(points.length / 3);
  for (const [a, b, c] of triangles) {
    for (const corner of [a, b, c]) masses[corner] += (density * area(points, a, b, c)) / 3;
  }
  return masses;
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
