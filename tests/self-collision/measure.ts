/** Plain geometry for judging contact: crossings, gaps, speeds and momentum. */
import type { Body } from '../../src/index.js';

export type V = [number, number, number];
export const minus = (a: V, b: V): V => [a[0] - b[0], a[1] - b[1], a[2] - b[2]];
export const along = (a: V, b: V, k: number): V => [a[0] + k * b[0], a[1] + k * b[1], a[2] + k * b[2]];
export const dot = (a: V, b: V) => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
export const norm = (a: V) => Math.sqrt(dot(a, a));
export const cross = (a: V, b: V): V => [
  a[1] * b[2] - a[2] * b[1],
  a[2] * b[0] - a[0] * b[2],
  a[0] * b[1] - a[1] * b[0],
];
const volume = (a: V, b: V, c: V, d: V) => dot(minus(b, a), cross(minus(c, a), minus(d, a)));

export function points(xyz: ArrayLike<number>): V[] {
  return Array.from({ length: xyz.length / 3 }, (_, i) => [xyz[3 * i], xyz[3 * i + 1], xyz[3 * i + 2]]);
}

/** The bodies' triangles, whose corners are the same objects where they are the same particle. */
export function trianglesOf(...bodies: Body[]): V[][] {
  return bodies.flatMap((body) => {
    const at = points(body.positions());
    return points(body.triangles()).map((corners) => corners.map((corner) => at[corner]));
  });
}

function pierces(p: V, q: V, triangle: V[]): boolean {
  const [a, b, c] = triangle;
  if (triangle.includes(p) || triangle.includes(q) || volume(a, b, c, p) * volume(a, b, c, q) >= -1e-24)
    return false;
  const side = volume(p, q, a, b);
  return side * volume(p, q, b, c) > 0 && side * volume(p, q, c, a) > 0;
}

/** How many times a side of one triangle passes through another, within and between the bodies. */
export function crossings(...bodies: Body[]): number {
  const boxes = trianglesOf(...bodies)
    .map((corners) => {
      const bounds = (pick: typeof Math.min) =>
        [0, 1, 2].map((k) => pick(corners[0][k], corners[1][k], corners[2][k]));
      return { corners, lower: bounds(Math.min), upper: bounds(Math.max) };
    })
    .sort((a, b) => a.lower[0] - b.lower[0]);
  const [y0, y1, z0, z1] = [1, 2].flatMap((k) => [
    Float64Array.from(boxes, (box) => box.lower[k]),
    Float64Array.from(boxes, (box) => box.upper[k]),
  ]);
  const x0 = Float64Array.from(boxes, (box) => box.lower[0]);
  let count = 0;
  boxes.forEach(({ corners: one, upper }, i) => {
    for (let j = i + 1; j < x0.length && x0[j] <= upper[0]; j++) {
      if (z0[j] > z1[i] || z0[i] > z1[j] || y0[j] > y1[i] || y0[i] > y1[j]) continue;
      const other = boxes[j].corners;
      for (let k = 0; k < 3; k++)
        count += +pierces(one[k], one[(k + 1) % 3], other) + +pierces(other[k], other[(k + 1) % 3], one);
    }
  });
  return count;
}

export function nearestOnSegment(p: V, a: V, b: V): V {
  const side = minus(b, a);
  return along(a, side, Math.min(1, Math.max(0, dot(minus(p, a), side) / dot(side, side))));
}

export function distanceToTriangle(p: V, [a, b, c]: V[]): number {
  const normal = cross(minus(b, a), minus(c, a));
  const sides = [
    [a, b],
    [b, c],
    [c, a],
  ];
  if (sides.every(([from, to]) => dot(cross(minus(to, from), minus(p, from)), normal) > 0))
    return Math.abs(dot(minus(p, a), normal)) / norm(normal);
  return Math.min(...sides.map(([from, to]) => norm(minus(p, nearestOnSegment(p, from, to)))));
}

/** The distance from each point to the nearest of the triangles, if that is within about 0.2 m. */
export function gaps(from: V[], triangles: V[][]): number[] {
  return from.map((p) =>
    triangles.reduce(
      (least, corners) =>
        Math.abs(corners[0][0] - p[0]) + Math.abs(corners[0][2] - p[2]) > 0.3
          ? least
          : Math.min(least, distanceToTriangle(p, corners)),
      Infinity,
    ),
  );
}

export function median(values: number[]): number {
  return [...values].sort((a, b) => a - b)[values.length >> 1];
}

export function fastest(...bodies: Body[]): number {
  return bodies.flatMap((body) => points(body.velocities())).reduce((most, v) => Math.max(most, norm(v)), 0);
}

export function mean(vectors: V[]): V {
  return vectors.reduce((total, vector) => along(total, vector, 1 / vectors.length), [0, 0, 0]);
}

export const middle = (body: Body): V => mean(points(body.positions()));

/** The least and greatest coordinate of a body along an axis. */
export function extent(body: Body, axis: number): [number, number] {
  const values = points(body.positions()).map((point) => point[axis]);
  return [Math.min(...values), Math.max(...values)];
}
