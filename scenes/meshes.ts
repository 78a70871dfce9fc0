/** Surfaces for the scenes, all bent from `grid()`. */
import { grid, type SurfaceMesh } from '../src/index.js';
import { cosine, seeded, sine } from './maths.js';
import type { Triple } from './types.js';

type Points = [number, number];

/** A grid whose vertex at (s, t), each from 0 to 1, lies where `place` says. */
export function patch(points: Points, place: (s: number, t: number) => Triple): SurfaceMesh {
  const flat = grid({ u: [1, 0, 0], v: [0, 1, 0], points });
  const positions = new Float64Array(flat.positions.length);
  for (let i = 0; i < positions.length; i += 3)
    positions.set(place(flat.positions[i], flat.positions[i + 1]), i);
  return { ...flat, positions };
}

/** A level square about the origin. */
export function square(side: number, points: number): SurfaceMesh {
  return patch([points, points], (s, t) => [(s - 0.5) * side, 0, (t - 0.5) * side]);
}

/** An upright sheet that stands on the origin. It is uneven by a millimetre, or it would never buckle. */
export function upright(width: number, height: number, points: Points): SurfaceMesh {
  const random = seeded(1);
  return patch(points, (s, t) => [(s - 0.5) * width, t * height, 0.002 * (random() - 0.5)]);
}

/** A profile of [radius, y], from bottom to top, spun about the y axis. Its seam is welded when it is added. */
export function lathe(points: Points, profile: (t: number) => [number, number]): SurfaceMesh {
  const { positions, indices, uvs } = patch(points, (s, t) => {
    const [radius, y] = profile(t);
    return [radius * sine(360 * s), y, radius * cosine(360 * s)];
  });
  return { positions, indices, uvs };
}

/** A ring that lies level about the origin. */
export function torus(radius: number, tube: number): SurfaceMesh {
  return lathe([33, 17], (t) => [radius + tube * cosine(360 * t), tube * sine(360 * t)]);
}

/** The corners of a regular tetrahedron, point up, that lie `radius` from its centre. */
export function tetrahedron(radius: number): [Triple, Triple, Triple, Triple] {
  const reach = (radius * Math.sqrt(8)) / 3;
  const foot = (degrees: number): Triple => [reach * cosine(degrees), -radius / 3, reach * sine(degrees)];
  return [[0, radius, 0], foot(20), foot(140), foot(260)];
}

/** The vertices on the border of a grid. */
export function border([columns, rows]: Points): (position: unknown, vertex: number) => boolean {
  return (_, vertex) =>
    (vertex % columns) % (columns - 1) === 0 || Math.floor(vertex / columns) % (rows - 1) === 0;
}
