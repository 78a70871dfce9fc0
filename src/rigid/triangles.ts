/** Turns shapes into triangles, for a body that no single primitive can stand for. */
import { composePoses, type Pose } from '../../components/math/pose.js';
import { norm, plus, times, tripleAt, unit, type Triple } from '../../components/math/vector.js';
import { BOX_TRIANGLES, TETRAHEDRON_TRIANGLES } from '../../systems/collide/shapes.js';
import type { ColliderShape } from '../types/collider.js';
import type { SurfaceMesh, Vec3 } from '../types/geometry.js';
import { parse, vec3 } from '../validate.js';

/** A quarter of a circle has this many sides, which lie within 2% of the radius. */
const QUARTER_SIDES = 4;

const tripleFrom = (vector: Vec3): Triple => parse(vec3, vector, 'beforeStep', 'geometry');

/** The points of a quarter of the unit circle, from +x to +y. */
function quarterCircle(): Triple[] {
  // prettier-ignore
  let points: Triple[] = [[1, 0, 0], [0, 1, 0]];
  while (points.length <= QUARTER_SIDES)
    points = points.flatMap((point, i, all) => (i ? [unit(plus(all[i - 1], point)), point] : [point]));
  return points;
}

/** Joins rows of points into a surface, without the triangles that have no area. It faces up if rows go along z, and points along x. */
function stitch(rows: readonly Triple[][]): SurfaceMesh {
  const points = rows.flat();
  const { length } = rows[0];
  const indices: number[] = [];
  const differ = (a: number, b: number): boolean => norm(plus(points[a], times(points[b], -1))) > 0;
  for (let a = 0; a < points.length - length; a++) {
    const [b, c, d] = [a + 1, a + length, a + length + 1];
    if (b % length && differ(a, b) && differ(a, c)) indices.push(a, c, b);
    if (b % length && differ(d, b) && differ(d, c)) indices.push(b, c, d);
  }
  return { positions: points.flat(), indices };
}

/** Turns an outline of (radius, y), from the bottom up, round the y axis. `half` pulls its four quarters apart in x and z. */
export function lathe(outline: readonly number[][], half: readonly number[] = [0, 0]): SurfaceMesh {
  const quarter = quarterCircle();
  const ring = (radius: number, y: number, spread: number): Triple[] => {
    const points = [1, -1, -1, 1].flatMap((x, i) => {
      const z = i < 2 ? 1 : -1;
      return (i % 2 ? [...quarter].reverse() : quarter).map(([c, s]): Triple => [
        x * (spread * half[0] + radius * c),
        y,
        z * (spread * half[1] + radius * s),
      ]);
    });
    return [...points, points[0]];
  };
  const rings = outline.map(([radius, y]) => ring(radius, y, 1));
  return stitch([ring(0, outline[0][1], 0), ...rings, ring(0, outline.at(-1)![1], 0)]);
}

/** The outline of a cylinder or a cone with these radii, grown by `border` all round. */
export function roundedOutline(bottom: number, top: number, halfHeight: number, border: number): number[][] {
  const quarter = quarterCircle();
  return [
    ...quarter.map(([c, s]) => [bottom + border * s, -halfHeight - border * c]),
    ...quarter.map(([c, s]) => [top + border * c, halfHeight + border * s]),
  ];
}

/** A plane has none. */
function trianglesOf(shape: ColliderShape): SurfaceMesh {
  switch (shape.shape) {
    case 'mesh':
      return shape.mesh;
    case 'sphere':
      return lathe(roundedOutline(0, 0, 0, shape.radius));
    case 'capsule':
      return lathe(roundedOutline(0, 0, shape.height / 2 - shape.radius, shape.radius));
    case 'cylinder':
      return lathe(roundedOutline(shape.radius, shape.radius, shape.height / 2, 0));
    case 'tetrahedron':
      return { positions: shape.vertices.flatMap(tripleFrom), indices: TETRAHEDRON_TRIANGLES };
    case 'box': {
      const size = tripleFrom(shape.size);
      const positions = Array.from(
        { length: 24 },
        (_, i) => size[i % 3] * ((((i / 3) >> (i % 3)) & 1) - 0.5),
      );
      return { positions, indices: BOX_TRIANGLES };
    }
    case 'heightfield': {
      const { heights, points, size } = shape;
      const along = (k: number): number[] =>
        Array.from({ length: points[k] }, (_, i) => size[k] * (i / (points[k] - 1) - 0.5));
      return stitch(along(1).map((z, j) => along(0).map((x, i) => [x, heights[j * points[0] + i], z])));
    }
    default:
      return { positions: [], indices: [] };
  }
}

/** One mesh of several shapes, each at its pose. */
export function mergeShapes(parts: readonly (readonly [ColliderShape, Pose])[]): SurfaceMesh {
  const [positions, indices]: number[][] = [[], []];
  for (const [shape, pose] of parts) {
    const mesh = trianglesOf(shape);
    for (let i = 0; i < mesh.indices.length; i++) indices.push(positions.length / 3 + mesh.indices[i]);
    for (let at = 0; at < mesh.positions.length; at += 3)
      positions.push(...composePoses(pose, { ...pose, position: tripleAt(mesh.positions, at) }).position);
  }
  return { positions, indices };
}
