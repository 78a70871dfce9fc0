/** `tetrahedralize` fills tidy and untidy surfaces with valid tetrahedra that keep the shape. */
import { describe, expect, test } from 'vitest';
import { tetrahedralize } from '../../src/geometry/tetrahedralize.js';
import { boundary, distance, distanceTo, pieceCount, roundnesses, sum, vertex, volumes } from './measure.js';
import { cuboid, cup, join, moved, patch, sphere, tilt, torus } from './shapes.js';

const BALL = (4 / 3) * Math.PI;
const ball = sphere(1);
const ring = (tube) => 2 * Math.PI ** 2 * tube ** 2;
const withIndices = (change) => ({ ...ball, indices: change(ball.indices) });

function expectSound(mesh) {
  const sizes = volumes(mesh);
  expect(Math.min(...sizes)).toBeGreaterThan((0.15 * sum(sizes)) / sizes.length);
  expect(Math.min(...roundnesses(mesh))).toBeGreaterThan(0.2);
  expect(new Set(mesh.tetrahedra).size).toBe(mesh.positions.length / 3);
  expect(pieceCount(mesh)).toBe(1);
}

test.each([
  ['a sphere', ball, BALL],
  ['a fat torus', torus(1, 0.5), ring(0.5)],
  ['a slender torus', torus(1, 0.15), ring(0.15)],
  ['a tilted torus', moved(torus(1, 0.3), tilt), ring(0.3)],
  ['a tilted cube', moved(cuboid([1, 1, 1]), tilt), 1],
  ['a cup', cup(), Math.PI * (2 - 0.36 * 1.6)],
  ['two spheres that overlap', join(ball, sphere(1, [1, 0, 0])), 2 * BALL - (5 / 12) * Math.PI],
  ['a sphere with another inside', join(ball, sphere(0.5)), BALL],
  ['a sphere with every face given twice', join(ball, ball), BALL],
  ['a sphere with gaps', withIndices((all) => all.filter((_, i) => Math.floor(i / 3) % 23 > 0)), BALL],
  ['a sphere with its cap missing', withIndices((all) => all.slice(6 * 32 * 4)), BALL],
  ['a tiny sphere far away', sphere(1e-3, [1e4, 0, 0]), 1e-9 * BALL],
])('%s: one valid piece, with the volume within a tenth', (_, surface, volume) => {
  const mesh = tetrahedralize(surface);
  expect(Math.abs(sum(volumes(mesh)) / volume - 1)).toBeLessThan(0.1);
  expectSound(mesh);
});

test.each([7, 10, 12])("a sphere's boundary lies on the sphere, at %i cells", (cells) => {
  const mesh = tetrahedralize(ball, { cells });
  const radii = boundary(mesh).flatMap((face) => face.map((index) => Math.hypot(...vertex(mesh, index))));
  expect(Math.min(...radii)).toBeGreaterThan(0.98);
  expect(Math.max(...radii)).toBeLessThan(1.02);
});

test('a box stays exactly that box', () => {
  const mesh = tetrahedralize(cuboid([1, 0.6, 0.34], [1, 2, 3]));
  expect(sum(volumes(mesh))).toBeCloseTo(0.6 * 0.34, 9);
  expect(distanceTo(mesh, [1.5, 1.7, 3.17])).toBeLessThan(1e-9);
});

test("a torus's hole stays open", () => {
  expect(distanceTo(tetrahedralize(torus(1, 0.5)), [0, 0, 0])).toBeGreaterThan(0.4);
});

test('winding makes no difference, and the same call gives the same bits', () => {
  const mixed = withIndices((all) => all.map((index, i) => (i % 6 < 2 ? all[i ^ 1] : index)));
  const mesh = tetrahedralize(ball);
  expect(sum(volumes(tetrahedralize(mixed)))).toBeCloseTo(sum(volumes(mesh)), 1);
  expect(tetrahedralize(ball)).toEqual(mesh);
});

test('`cells` is the count along the longest side', () => {
  expect(tetrahedralize(cuboid([2, 1, 1]), { cells: 4 }).tetrahedra).toHaveLength(4 * 5 * 4 * 2 * 2);
  expectSound(tetrahedralize(ball, { cells: 1 }));
});

describe('parts thinner than a cell', () => {
  const rabbit = join(
    sphere(0.5),
    cuboid([0.2, 1, 0.02], [0.25, 0.8, 0]),
    cuboid([0.02, 1, 0.02], [-0.25, 0.8, 0]),
  );
  test.each([
    ['ears', rabbit, 0.18],
    ['tilted ears', moved(rabbit, tilt), 0.18],
    ['a slab', cuboid([1, 1e-4, 1]), 0.1],
    ['a tilted slab', moved(cuboid([1, 0.005, 1]), tilt), 0.13],
    ['a diagonal wire', moved(cuboid([0.01, 0.01, 1]), ([x, y, z]) => [x + z, y + z, z]), 0.1],
    ['a wire ring', moved(torus(1, 0.02), tilt), 0.2],
  ])('%s: nothing is dropped or left loose', (_, surface, cell) => {
    const mesh = tetrahedralize(surface, { cells: 10 });
    const points = Array.from({ length: mesh.positions.length / 3 }, (_, i) => vertex(mesh, i));
    for (let i = 0; i < surface.positions.length / 3; i++) {
      expect(points.some((point) => distance(point, vertex(surface, i)) < cell)).toBe(true);
    }
    expectSound(mesh);
  });
});

const sheet = patch(4, 4, (u, v) => [u, 0, v]);
test.each([
  ['a sheet', sheet],
  ['a tilted sheet', moved(sheet, tilt)],
  ['a point', { positions: [1, 1, 1], indices: [0, 0, 0] }],
])('%s is refused, as it encloses nothing', (_, surface) => {
  expect(() => tetrahedralize(surface)).toThrow(/tetrahedralize: surface encloses no volume/);
});

test.each([
  [ball, { cells: 2.5 }, /cells must be an integer of at least 1, got 2.5/],
  [ball, { cells: 1e6 }, /limits\.tetrahedralizerCells/],
  [ball, { size: 3 }, /size is not a known field/],
  [{ positions: [0, 0, NaN], indices: [0, 0, 0] }, {}, /surface\.positions\[2\]/],
])('bad input is refused by name: case %#', (surface, def, message) => {
  expect(() => tetrahedralize(surface, def as never)).toThrow(message);
});

test('the separate shells of one prop are one solid, with little between them', () => {
  const shells = [sphere(0.5), sphere(0.4, [0, 1.6, 0]), sphere(0.3, [1.3, 0.2, 0.4])];
  const mesh = tetrahedralize(join(...shells), { cells: 14 });
  expectSound(mesh);
  expect(sum(volumes(mesh)) / (BALL * (0.5 ** 3 + 0.4 ** 3 + 0.3 ** 3))).toBeCloseTo(1, 1);
});
