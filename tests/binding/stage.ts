/**
 * The tests of this folder run once in each renderer: see the projects in vite.config.ts. They reach its objects through
 * a kit, and use Babylon's vectors and shape builders as plain geometry in both.
 */
import { Vector3 } from '@babylonjs/core/Maths/math.vector.js';
import { inject } from 'vitest';
import { inside } from '../../src/handles/handle.js';
import type { Simulation } from '../../src/index.js';
import { bodyOf } from '../../src/render/bound-mesh.js';

export const kit =
  inject('renderer' as never) === 'three'
    ? await import('../three/kit.js')
    : await import('../babylon/kit.js');
export const { stage, attribute, indicesOf, scaleOf, setParent, worldMatrix, pointerIn } = kit;

/** A mesh of either renderer. */
type Mesh = any;

export const WEIGHTLESS = { gravity: [0, 0, 0], airDensity: 0 } as const;

export function vectors(data: ArrayLike<number>, size = 3) {
  return Array.from({ length: data.length / size }, (_, i) => Vector3.FromArray(data, size * i));
}

/** As it is written, unless the renderer skins it for a faded body. */
const drawn = (mesh: Mesh, kind: 'position' | 'normal') =>
  bodyOf(mesh) && kit.isSkinnedByRenderer(mesh) ? kit.shaded(mesh, kind) : attribute(mesh, kind);

export function worldVertices(mesh: Mesh) {
  const world = worldMatrix(mesh);
  return vectors(drawn(mesh, 'position')).map((p) => Vector3.TransformCoordinates(p, world));
}

export function worldNormals(mesh: Mesh) {
  const turn = worldMatrix(mesh).invert().transpose();
  return vectors(drawn(mesh, 'normal')).map((n) => Vector3.TransformNormal(n, turn).normalize());
}

/** The largest distance between corresponding points. */
export function farthest(first: Vector3[], second: Vector3[]) {
  return first.reduce((most, point, i) => Math.max(most, Vector3.Distance(point, second[i])), 0);
}

/** The triangles that are not collapsed to a vertex, as three indices each. */
export function triangles(mesh: Mesh) {
  return vectors(indicesOf(mesh))
    .map((corners) => corners.asArray())
    .filter(([a, b, c]) => a !== b || b !== c);
}

/** Longest edge, area, and volume as the triangles' fronts enclose it, all in the world. */
export function measure(mesh: Mesh) {
  const points = worldVertices(mesh);
  const sizes = { longest: 0, area: 0, volume: 0 };
  for (const [a, b, c] of triangles(mesh).map((corners) => corners.map((i) => points[i]))) {
    sizes.longest = Math.max(sizes.longest, farthest([a, b, c], [b, c, a]));
    sizes.area += b.subtract(a).cross(c.subtract(a)).length() / 2;
    sizes.volume += (kit.FRONT * a.dot(b.cross(c))) / 6;
  }
  return sizes;
}

/** The length of the edges that no triangle runs the other way. A closed surface has none. */
export function openLength(mesh: Mesh) {
  const points = worldVertices(mesh);
  const places = new Map<string, number>();
  const placeOf = points.map((point, vertex) => {
    const key = point
      .asArray()
      .map((value) => Math.round(value * 1e3 + 0.1234))
      .join();
    if (!places.has(key)) places.set(key, vertex);
    return places.get(key)!;
  });
  const runs = new Map<number, number>();
  for (const corners of triangles(mesh)) {
    corners.forEach((vertex, i) => {
      const [a, b] = [placeOf[vertex], placeOf[corners[(i + 1) % 3]]];
      const key = Math.min(a, b) * points.length + Math.max(a, b);
      runs.set(key, (runs.get(key) ?? 0) + Math.sign(a - b));
    });
  }
  let length = 0;
  for (const [key, count] of runs) {
    length +=
      Math.abs(count) *
      Vector3.Distance(points[Math.floor(key / points.length)], points[key % points.length]);
  }
  return length;
}

/** Moves each particle of a body to where `move` says. */
export function reshape(
  body: { positions(): Float32Array; setPositions(xyz: number[]): void },
  move: (point: Vector3, particle: number) => Vector3,
) {
  body.setPositions(vectors(body.positions()).flatMap((point, particle) => move(point, particle).asArray()));
}

export function isResting(collider: any) {
  const [{ tables }, { slot }] = collider[inside]('test');
  return tables.Collider.resting[slot] > 0;
}

/** Cuts everything along the plane at this x. */
export function cutAt(simulation: Simulation, x: number) {
  simulation.cut([x, -20, -20], [x, -20, 20], [x, 20, 0]);
}
