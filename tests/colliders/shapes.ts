/** One collider of each shape, and the plain scalar geometry that the kernels are checked against. */
import { Ray } from '@babylonjs/core/Culling/ray.js';
import { Quaternion, Vector3 } from '@babylonjs/core/Maths/math.vector.js';
import type { Collider, ColliderShape, SurfaceMesh } from '../../src/index.js';

export type Triple = [number, number, number];

export function vectorsOf(xyz: ArrayLike<number>) {
  return Array.from({ length: xyz.length / 3 }, (_, i) => Vector3.FromArray(xyz, 3 * i));
}

/** A ball of latitudes and longitudes, with the doubled seam and the collapsed poles that such meshes have. */
export function ballMesh(radius: number, segments: number): SurfaceMesh {
  const positions = [];
  const indices = [];
  for (let j = 0; j <= segments; j++) {
    for (let i = 0; i <= 2 * segments; i++) {
      const [down, round] = [(Math.PI * j) / segments, (Math.PI * i) / segments];
      const across = radius * Math.sin(down);
      const a =
        positions.push(across * Math.cos(round), radius * Math.cos(down), across * Math.sin(round)) / 3 - 1;
      const b = a + 2 * segments + 1;
      if (j < segments && i < 2 * segments) indices.push(a, a + 1, b, a + 1, b + 1, b);
    }
  }
  return { positions, indices };
}

/** Each fits in a cube of 0.6 m round its position. */
export const SHAPES = {
  sphere: { shape: 'sphere', radius: 0.3 },
  cylinder: { shape: 'cylinder', radius: 0.25, height: 0.6 },
  capsule: { shape: 'capsule', radius: 0.15, height: 0.6 },
  tapered: { shape: 'capsule', radius: 0.2, topRadius: 0.08, height: 0.6 },
  box: { shape: 'box', size: [0.5, 0.6, 0.4] },
  tetrahedron: {
    shape: 'tetrahedron',
    // prettier-ignore
    vertices: [[0, 0.3, 0], [0.3, -0.3, 0], [-0.2, -0.3, 0.3], [-0.2, -0.3, -0.3]],
  },
  mesh: { shape: 'mesh', mesh: ballMesh(0.3, 3) },
} satisfies Record<string, ColliderShape>;

function nearestOnSegment(p: Vector3, a: Vector3, b: Vector3) {
  const edge = b.subtract(a);
  return a.add(edge.scale(Math.min(1, Math.max(0, p.subtract(a).dot(edge) / (edge.lengthSquared() || 1)))));
}

export function distanceToTriangle(p: Vector3, corners: Vector3[]) {
  const normal = corners[1].subtract(corners[0]).cross(corners[2].subtract(corners[0])).normalize();
  const sides = corners.map((a, k) => [a, corners[(k + 1) % 3]]);
  if (sides.every(([a, b]) => b.subtract(a).cross(p.subtract(a)).dot(normal) > 0))
    return Math.abs(p.subtract(corners[0]).dot(normal));
  return Math.min(...sides.map(([a, b]) => Vector3.Distance(p, nearestOnSegment(p, a, b))));
}

export function trianglesOf(points: Vector3[], indices: ArrayLike<number>) {
  return Array.from({ length: indices.length / 3 }, (_, t) =>
    [0, 1, 2].map((k) => points[indices[3 * t + k]]),
  );
}

/** For a convex solid round the origin. */
function polyhedron(points: Vector3[], indices: ArrayLike<number>) {
  const faces = trianglesOf(points, indices)
    .map((corners) => ({
      corners,
      normal: corners[1].subtract(corners[0]).cross(corners[2].subtract(corners[0])),
    }))
    .filter(({ normal }) => normal.length() > 1e-12);
  for (const { corners, normal } of faces) normal.normalize().scaleInPlace(Math.sign(normal.dot(corners[0])));
  return (p: Vector3) => {
    const heights = faces.map(({ corners, normal }) => p.dot(normal) - corners[0].dot(normal));
    const height = Math.max(...heights);
    if (height <= 0) return height;
    return Math.min(
      ...faces.filter((_, i) => heights[i] > 0).map(({ corners }) => distanceToTriangle(p, corners)),
    );
  };
}

function beyond(parts: number[]) {
  return Math.hypot(...parts.map((part) => Math.max(part, 0))) + Math.min(0, Math.max(...parts));
}

/** The least distance to the balls between its two caps, which is convex along the axis: by ternary search. */
function capsule(bottom: number, top: number, height: number) {
  return (p: Vector3) => {
    const toBall = (share: number) => {
      const radius = bottom + share * (top - bottom);
      return Math.hypot(p.x, p.y - (bottom - height / 2 + share * (height - top - bottom)), p.z) - radius;
    };
    let [from, to] = [0, 1];
    while (to - from > 1e-13) {
      const third = (to - from) / 3;
      if (toBall(from + third) < toBall(to - third)) to -= third;
      else from += third;
    }
    return toBall(from);
  };
}

function ownDistance(def: ColliderShape): (p: Vector3) => number {
  switch (def.shape) {
    case 'sphere':
      return (p) => p.length() - def.radius;
    case 'plane':
      return (p) => p.dot(Vector3.FromArray((def.normal ?? [0, 1, 0]) as Triple));
    case 'cylinder':
      return (p) => beyond([Math.hypot(p.x, p.z) - def.radius, Math.abs(p.y) - def.height / 2]);
    case 'capsule':
      return capsule(def.radius, def.topRadius ?? def.radius, def.height);
    case 'box':
      return (p) => beyond(p.asArray().map((part, k) => Math.abs(part) - (def.size as Triple)[k] / 2));
    case 'tetrahedron':
      return polyhedron(
        vectorsOf((def.vertices as unknown as Triple[]).flat()),
        [0, 1, 2, 0, 1, 3, 0, 2, 3, 1, 2, 3],
      );
    case 'mesh':
      return polyhedron(vectorsOf(def.mesh.positions), def.mesh.indices);
    case 'heightfield':
      throw new Error('A height field is not convex');
  }
}

export const vectorOf = ({ x, y, z }: { x: number; y: number; z: number }) => new Vector3(x, y, z);

export function turnOf({ rotation: { x, y, z, w } }: Collider) {
  return new Quaternion(x, y, z, w);
}

/** The signed distance from a world point to the collider where it is now. A mesh must be convex. */
export function distanceTo(collider: Collider) {
  const own = ownDistance(collider.settings);
  const [position, back] = [vectorOf(collider.position), turnOf(collider).conjugate()];
  return (p: Vector3) => own(p.subtract(position).applyRotationQuaternion(back));
}

/** Whether the segment passes through the triangle. */
export function pierces(from: Vector3, to: Vector3, [a, b, c]: Vector3[]) {
  const hit = new Ray(from, to.subtract(from), 1, 0).intersectsTriangle(a, b, c);
  return hit !== null && hit.distance >= 0;
}
