/** Line segments: markers, and the outlines of colliders' shapes. */
import { cross, plus, times, tripleAt, unit, type Triple } from '../../../components/math/vector.js';
import type { ColliderDef } from '../../types/collider.js';
import { PLANE_SIDE, readVector, tetrahedronSurface } from '../collider-view.js';

/** Two points a segment. */
export type Segments = Triple[];

const SIDES = 24;
/** A height field is drawn with at most about so many lines each way. */
const GRID_LINES = 40;

const range = (count: number): number[] => [...Array(count).keys()];
const path = (points: Triple[]): Segments => points.slice(1).flatMap((point, i) => [points[i], point]);
const arc = (turns: number, place: (cos: number, sin: number) => Triple): Segments =>
  path(
    range(turns * SIDES + 1).map((i) =>
      place(Math.cos((2 * Math.PI * i) / SIDES), Math.sin((2 * Math.PI * i) / SIDES)),
    ),
  );

export function boxOutline(least: Triple, greatest: Triple): Segments {
  const corner = (i: number): Triple => least.map((part, k) => ((i >> k) & 1 ? greatest[k] : part)) as Triple;
  return range(8).flatMap((i) => [1, 2, 4].flatMap((bit) => (i & bit ? [] : [corner(i), corner(i | bit)])));
}

/** Three segments that cross at a point. */
export function star(point: Triple, size: number): Segments {
  return range(3).flatMap((axis) =>
    [-size, size].map((reach) => point.with(axis, point[axis] + reach) as Triple),
  );
}

function roundOutline(bottom: number, top: number, height: number, capped: boolean): Segments {
  const ends = [bottom, top].map((r, i) => ({
    r,
    way: 2 * i - 1,
    y: (2 * i - 1) * (height / 2 - (capped ? r : 0)),
  }));
  const sides = [1, -1].flatMap((way) => [
    [way, 0],
    [0, way],
  ]);
  return [
    ...ends.flatMap(({ r, y }) => arc(1, (cos, sin) => [r * cos, y, r * sin])),
    ...sides.flatMap(([x, z]) => ends.map(({ r, y }): Triple => [r * x, y, r * z])),
    ...(capped ? ends : []).flatMap(({ r, y, way }) =>
      sides.flatMap(([x, z]) => arc(1 / 4, (cos, sin) => [r * x * cos, y + way * r * sin, r * z * cos])),
    ),
  ];
}

function gridOutline([columns, rows]: readonly number[], place: (i: number, j: number) => Triple): Segments {
  const lines = (count: number): number[] =>
    range(count).filter((i) => i % Math.ceil(count / GRID_LINES) === 0 || i === count - 1);
  const [across, along] = [lines(columns), lines(rows)];
  return [
    ...across.flatMap((i) => path(along.map((j) => place(i, j)))),
    ...along.flatMap((j) => path(across.map((i) => place(i, j)))),
  ];
}

/** In the collider's own frame. */
export function outlineOf(def: ColliderDef): Segments {
  switch (def.shape) {
    case 'sphere':
      return roundOutline(def.radius, def.radius, 2 * def.radius, true);
    case 'capsule':
    case 'cylinder':
      return roundOutline(def.radius, def.topRadius ?? def.radius, def.height, def.shape === 'capsule');
    case 'box':
      return boxOutline(times(readVector(def.size), -0.5), times(readVector(def.size), 0.5));
    case 'plane': {
      const normal = readVector(def.normal ?? [0, 1, 0]);
      const u = unit(cross(normal, Math.abs(normal[0]) < 0.5 ? [1, 0, 0] : [0, 1, 0]));
      const offset = (i: number): number => (i / 20 - 0.5) * PLANE_SIDE;
      return gridOutline([21, 21], (i, j) => plus(times(u, offset(i)), times(cross(normal, u), offset(j))));
    }
    case 'heightfield': {
      const { points, size, heights } = def;
      const offset = (i: number, k: number): number => (i / (points[k] - 1) - 0.5) * size[k];
      return gridOutline(points, (i, j) => [offset(i, 0), heights[i + j * points[0]], offset(j, 1)]);
    }
    default: {
      const { positions, indices } = def.shape === 'mesh' ? def.mesh : tetrahedronSurface(def.vertices);
      return range(indices.length / 3).flatMap((i) =>
        path([0, 1, 2, 0].map((k) => tripleAt(positions, 3 * indices[3 * i + k]))),
      );
    }
  }
}
