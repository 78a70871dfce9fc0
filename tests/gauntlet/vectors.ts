/** The little geometry that the gauntlet needs. It shares no code with the library that it checks. */
import type { Point, Rotation } from '../../src/index.js';

export type Vector = [number, number, number];
export type Quaternion = [number, number, number, number];
export interface Bounds {
  min: Vector;
  max: Vector;
}

export const vectorOf = ({ x, y, z }: Point): Vector => [x, y, z];
export const quaternionOf = ({ x, y, z, w }: Rotation): Quaternion => [x, y, z, w];
export const add = (a: Vector, b: Vector): Vector => [a[0] + b[0], a[1] + b[1], a[2] + b[2]];
export const subtract = (a: Vector, b: Vector): Vector => [a[0] - b[0], a[1] - b[1], a[2] - b[2]];
export const scale = (a: Vector, times: number): Vector => [a[0] * times, a[1] * times, a[2] * times];
export const dot = (a: Vector, b: Vector): number => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
export const length = (a: Vector): number => Math.sqrt(dot(a, a));
export const distance = (a: Vector, b: Vector): number => length(subtract(a, b));
export const mix = (a: Vector, b: Vector, t: number): Vector => add(a, scale(subtract(b, a), t));
export const mean = (points: Vector[]): Vector => scale(points.reduce(add), 1 / points.length);
export const inverse = ([x, y, z, w]: Quaternion): Quaternion => [-x, -y, -z, w];

export function cross(a: Vector, b: Vector): Vector {
  return [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]];
}

export function rotate(q: Quaternion, v: Vector): Vector {
  const axis: Vector = [q[0], q[1], q[2]];
  const twice = scale(cross(axis, v), 2);
  return add(add(v, scale(twice, q[3])), cross(axis, twice));
}

export function pointsOf(xyz: ArrayLike<number>): Vector[] {
  const points: Vector[] = [];
  for (let i = 0; i < xyz.length; i += 3) points.push([xyz[i], xyz[i + 1], xyz[i + 2]]);
  return points;
}

export function boundsOf(points: Vector[]): Bounds {
  const min: Vector = [Infinity, Infinity, Infinity];
  const max: Vector = [-Infinity, -Infinity, -Infinity];
  for (const point of points) {
    for (let k = 0; k < 3; k++) {
      min[k] = Math.min(min[k], point[k]);
      max[k] = Math.max(max[k], point[k]);
    }
  }
  return { min, max };
}

export const union = (all: Bounds[]): Bounds => boundsOf(all.flatMap(({ min, max }) => [min, max]));

export const PLAN = [0, 2];

/** Whether two boxes come within a margin of each other, along these axes. */
export function overlap(a: Bounds, b: Bounds, margin: number, axes: number[] = [0, 1, 2]): boolean {
  return axes.every((k) => a.min[k] < b.max[k] + margin && b.min[k] < a.max[k] + margin);
}

export function distanceToSegment(point: Vector, a: Vector, b: Vector): number {
  const edge = subtract(b, a);
  const t = dot(subtract(point, a), edge) / (dot(edge, edge) || 1);
  return distance(point, mix(a, b, Math.min(1, Math.max(0, t))));
}

export function distanceToTriangle(point: Vector, corners: Vector[]): number {
  const normal = cross(subtract(corners[1], corners[0]), subtract(corners[2], corners[0]));
  const edges = corners.map((corner, k) => [corner, corners[(k + 1) % 3]]);
  if (edges.every(([a, b]) => dot(cross(subtract(b, a), subtract(point, a)), normal) > 0))
    return Math.abs(dot(subtract(point, corners[0]), normal)) / length(normal);
  return Math.min(...edges.map(([a, b]) => distanceToSegment(point, a, b)));
}

/** Twice the signed area of a triangle, seen from above. */
export function planArea(a: Vector, b: Vector, c: Vector): number {
  return (b[0] - a[0]) * (c[2] - a[2]) - (b[2] - a[2]) * (c[0] - a[0]);
}

/** The distance from a point to a segment, seen from above. */
export function planDistance(point: Vector, a: Vector, b: Vector): number {
  return distanceToSegment([point[0], 0, point[2]], [a[0], 0, a[2]], [b[0], 0, b[2]]);
}
