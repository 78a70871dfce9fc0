/** Meshes and measurements for the tests of tearing, soft bodies and balloons. */
import { box, grid } from '../../src/index.js';
import type { Body, Simulation } from '../../src/index.js';
import { sum, volumes } from '../geometry/measure.js';
import { along } from './sheets.js';

export function run(simulation: Simulation, seconds: number, each = (_time: number) => {}) {
  for (let tick = 1; tick <= Math.round(seconds * 60); tick++) {
    each(tick / 60);
    simulation.step();
  }
}

/** A 1 m square in the xy plane, about the origin. */
export const square = (points: number) =>
  grid({ origin: [-0.5, -0.5, 0], u: [1, 0, 0], v: [0, 1, 0], points: [points, points] });

/** A 1 m cube whose base is at this height. */
export const cube = (points: number, base = 0) =>
  box({ center: [0, base + 0.5, 0], size: [1, 1, 1], points: [points, points, points] });

export { along, mean } from './sheets.js';

export const cellVolumes = (body: Body): number[] =>
  volumes({ positions: body.positions(), tetrahedra: body.tetrahedra() });

/** What the surface encloses, by the divergence theorem. */
export function enclosedVolume(body: Body): number {
  const triangles = body.triangles();
  const tetrahedra = [...triangles].flatMap((particle, i) =>
    i % 3 === 0 ? [triangles[0], particle] : particle,
  );
  return sum(volumes({ positions: body.positions(), tetrahedra }));
}

export function topSpeed(body: Body): number {
  const v = body.velocities();
  return Math.max(...along(v, 0).map((x, i) => Math.hypot(x, v[3 * i + 1], v[3 * i + 2])));
}

/** Each piece's share of the cells, heaviest piece first. */
export function shares(body: Body): number[] {
  const [cells, size] = body.kind === 'cloth' ? [body.triangles(), 3] : [body.tetrahedra(), 4];
  return body.pieces().map((piece) => {
    const members = new Set(piece);
    return (
      (size * cells.filter((particle, i) => i % size === 0 && members.has(particle)).length) / cells.length
    );
  });
}

/** Cuts everything along the plane where this coordinate has this value. */
export function slice(simulation: Simulation, axis: number, value: number) {
  const corner = (u: number, v: number) => {
    const point: [number, number, number] = [value, value, value];
    [point[(axis + 1) % 3], point[(axis + 2) % 3]] = [u, v];
    return point;
  };
  simulation.cut(corner(-50, -50), corner(50, -50), corner(0, 50));
}

/** Numbers from −1 to 1, the same for the same seed. */
export function randomFrom(seed: number) {
  return () => (seed = (Math.imul(seed, 1664525) + 1013904223) | 0) / 2 ** 31;
}

/** A square with its inner points shaken, which no longer counts as a grid. */
export function unevenSquare(points: number) {
  const { positions, indices } = square(points);
  const random = randomFrom(points);
  const shaken = Array.from(positions, (value, i) =>
    i % 3 < 2 && Math.abs(value) < 0.499 ? value + (0.3 * random()) / points : value,
  );
  return { positions: shaken, indices };
}
