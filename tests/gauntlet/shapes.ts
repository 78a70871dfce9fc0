/** Collider shapes, each with the geometry that the laws measure it by. */
import type { ColliderShape } from '../../src/index.js';
import { add, cross, dot, length, mix, scale, subtract, type Vector } from './vectors.js';

/** All in the shape's own frame. */
export interface Shape {
  def: ColliderShape;
  /** How far a point is inside, in m. It is negative outside. */
  depth(point: Vector): number;
  /** Points of its surface, the corners among them. */
  probes: Vector[];
  /** The means of x², y² and z² over the filled shape, in m², which give its inertia tensor. */
  meanSquares: Vector;
  rolls?: boolean;
}

const SIGNS = [-1, 1];
const CUBE = SIGNS.flatMap((x) => SIGNS.flatMap((y) => SIGNS.map((z): Vector => [x, y, z])));
const AXES = SIGNS.flatMap((s): Vector[] => [
  [s, 0, 0],
  [0, s, 0],
  [0, 0, s],
]);
const DIRECTIONS = [...AXES, ...CUBE.map((corner) => scale(corner, 1 / Math.sqrt(3)))];

/** The corners, and the middle of every pair of them: of edges, of faces and of the whole. */
const withMiddles = (corners: Vector[]): Vector[] =>
  corners.flatMap((a, i) => corners.slice(i).map((b) => mix(a, b, 0.5)));

/** For a convex shape round the origin. */
function depthBehind(faces: Vector[][]): Shape['depth'] {
  const planes = faces.map(([a, b, c]) => {
    const normal = cross(subtract(b, a), subtract(c, a));
    const outward = scale(normal, Math.sign(dot(normal, a)) / length(normal));
    return { outward, offset: dot(outward, a) };
  });
  return (point) =>
    planes.reduce((least, { outward, offset }) => Math.min(least, offset - dot(outward, point)), Infinity);
}

export function sphere(radius: number): Shape {
  return {
    def: { shape: 'sphere', radius },
    depth: (point) => radius - length(point),
    probes: DIRECTIONS.map((direction) => scale(direction, radius)),
    meanSquares: scale([1, 1, 1], radius ** 2 / 5),
    rolls: true,
  };
}

export function cuboid(size: Vector): Shape {
  const [a, b, c] = scale(size, 0.5);
  return {
    def: { shape: 'box', size },
    depth: ([x, y, z]) => Math.min(a - Math.abs(x), b - Math.abs(y), c - Math.abs(z)),
    probes: withMiddles(CUBE.map(([x, y, z]) => [a * x, b * y, c * z])),
    meanSquares: [a ** 2 / 3, b ** 2 / 3, c ** 2 / 3],
  };
}

export function cylinder(radius: number, height: number): Shape {
  const ring = (y: number) =>
    Array.from({ length: 12 }, (_, i): Vector => {
      const angle = (i * Math.PI) / 6;
      return [radius * Math.cos(angle), y, radius * Math.sin(angle)];
    });
  return {
    def: { shape: 'cylinder', radius, height },
    depth: ([x, y, z]) => Math.min(radius - Math.sqrt(x * x + z * z), height / 2 - Math.abs(y)),
    probes: [-height / 2, 0, height / 2].flatMap(ring),
    meanSquares: [radius ** 2 / 4, height ** 2 / 12, radius ** 2 / 4],
    rolls: true,
  };
}

export function capsule(radius: number, height: number): Shape {
  const core = height / 2 - radius;
  const inCaps = (2 * radius) / (2 * radius + 3 * core);
  const across = radius ** 2 * (inCaps / 5 + (1 - inCaps) / 4);
  const along =
    inCaps * (core ** 2 + 0.75 * core * radius + radius ** 2 / 5) + ((1 - inCaps) * core ** 2) / 3;
  return {
    def: { shape: 'capsule', radius, height },
    depth: ([x, y, z]) => radius - length([x, Math.max(0, Math.abs(y) - core), z]),
    probes: [-core, 0, core].flatMap((y) => sphere(radius).probes.map((probe) => add(probe, [0, y, 0]))),
    meanSquares: [across, along, across],
    rolls: true,
  };
}

/** A regular one, whose corners are at `radius` from its centre. */
export function tetrahedron(radius: number): Shape {
  const half = radius / Math.sqrt(3);
  const corners = CUBE.filter(([x, y, z]) => x * y * z > 0).map((corner) => scale(corner, half));
  return {
    def: { shape: 'tetrahedron', vertices: corners as [Vector, Vector, Vector, Vector] },
    depth: depthBehind(corners.map((opposite) => corners.filter((corner) => corner !== opposite))),
    probes: withMiddles(corners),
    meanSquares: scale([1, 1, 1], half ** 2 / 5),
  };
}

/** A closed mesh. As a shell it has more inertia than `meanSquares` gives, so its energy is never overstated. */
export function octahedron(radius: number): Shape {
  const corners = AXES.map((axis) => scale(axis, radius));
  const faces = CUBE.map((signs) => {
    const face = signs.map((sign, k) => (sign < 0 ? k : k + 3));
    return signs[0] * signs[1] * signs[2] > 0 ? face : face.reverse();
  });
  return {
    def: { shape: 'mesh', mesh: { positions: corners.flat(), indices: faces.flat() } },
    depth: depthBehind(faces.map((face) => face.map((corner) => corners[corner]))),
    probes: withMiddles(corners),
    meanSquares: scale([1, 1, 1], radius ** 2 / 10),
  };
}

/** A square height field with a ridge along z, whose slopes end at y = 0. */
export function ridge(side: number, height: number): Shape {
  const heightAt = (x: number) => height * (1 - Math.abs(2 * x) / side);
  const steps = [-0.5, -0.25, 0, 0.25, 0.5].map((step) => step * side);
  const probes = steps.flatMap((z) => steps.map((x): Vector => [x, heightAt(x), z]));
  const cosine = side / Math.hypot(side, 2 * height);
  return {
    def: { shape: 'heightfield', heights: probes.map(([, y]) => y), points: [5, 5], size: [side, side] },
    depth: ([x, y, z]) => Math.min((heightAt(x) - y) * cosine, side / 2 - Math.max(Math.abs(x), Math.abs(z))),
    probes,
    meanSquares: [0, 0, 0],
  };
}

/** The shapes that a weight may have, each within `radius` of its centre. */
export const weightShapes: Record<string, (radius: number) => Shape> = {
  sphere: (radius) => sphere(0.7 * radius),
  box: (radius) => cuboid(scale([1.4, 0.9, 1.1], radius)),
  cylinder: (radius) => cylinder(0.6 * radius, 1.5 * radius),
  capsule: (radius) => capsule(0.45 * radius, 2 * radius),
  tetrahedron,
  mesh: octahedron,
};
