import { expect, test } from 'vitest';
import { createSimulation, grid } from '../../src/index.js';
import { cross, dot, noise, points, sub } from '../kernels/scalar.js';
import {
  along,
  fastest,
  G,
  largestGap,
  level,
  lowest,
  mean,
  meanStrain,
  PLAIN,
  steps,
  topEdge,
  upright,
  vacuum,
  weightless,
} from '../support/sheets.js';

/** Every triangle with three vertices of its own, as a file with no indices has them. */
function soup({ positions, indices }) {
  const corners = Array.from<number>(indices);
  return {
    positions: corners.flatMap((vertex) => [0, 1, 2].map((k) => positions[3 * vertex + k])),
    indices: corners.map((_, i) => i),
  };
}

const TETRAHEDRON = {
  positions: [0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 1],
  indices: [0, 1, 2, 0, 1, 3, 1, 2, 3, 0, 2, 3],
};

test('vertices at one place are welded, so a triangle soup hangs together', () => {
  const simulation = createSimulation();
  const mesh = soup(upright(8));
  const body = simulation.addCloth({ mesh, pins: topEdge });
  expect(body.particleCount).toBe(64);
  expect(
    largestGap(
      mesh.indices.flatMap((vertex) => points(body.positions())[body.particleOf(vertex)]),
      mesh.positions,
    ),
  ).toBeLessThan(1e-6);
  steps(simulation, 60);
  expect(lowest(body)).toBeCloseTo(-1, 2);
});

test('a closed mesh of mixed winding comes out wound outwards', () => {
  const body = vacuum().addCloth({ mesh: soup(TETRAHEDRON) });
  const x = points(body.positions());
  for (const [a, b, c] of points(body.triangles()))
    expect(dot(cross(sub(x[b], x[a]), sub(x[c], x[a])), sub(x[a], [0.2, 0.2, 0.2]))).toBeGreaterThan(0);
});

test('zero-area and repeated triangles, unused vertices and three faces on an edge all work', () => {
  const sheet = level(4);
  const positions = [...Array.from(sheet.positions), 0.5, 0.3, 1 / 3, 50, 50, 50, 1 / 6, 0, 0];
  const indices = [...Array.from(sheet.indices), 5, 6, 16, 0, 1, 5, 5, 1, 0, 2, 2, 3, 0, 18, 1];
  const simulation = createSimulation();
  const body = simulation.addCloth({ mesh: { positions, indices }, pins: [0, 3], fabric: { damping: 4 } });
  expect(body.mass).toBeCloseTo(0.2 * (1 + 0.05), 5);
  steps(simulation, 400);
  expect(meanStrain(body)).toBeLessThan(0.01);
  expect(fastest(body)).toBeLessThan(0.01);
  expect(body.drawnBounds().max.x).toBeLessThan(1.1);
});

test('a fan of 200 spokes, more than there are colours, hangs from its rim', () => {
  const spokes = Array.from({ length: 200 }, (_, i) => i);
  const positions = [
    0,
    0,
    0,
    ...spokes.flatMap((i) => [Math.cos((i * Math.PI) / 100), 0, Math.sin((i * Math.PI) / 100)]),
  ];
  const simulation = createSimulation();
  const indices = spokes.flatMap((i) => [0, 1 + i, 1 + ((i + 1) % 200)]);
  const body = simulation.addCloth({
    mesh: { positions, indices },
    pins: (_, vertex) => vertex > 0,
    fabric: { damping: 4 },
  });
  steps(simulation, 200);
  expect(lowest(body)).toBeGreaterThan(-0.1);
  expect(fastest(body)).toBeLessThan(0.01);
});

// At 0.4 many triangles are slivers, between which the vertices can shift, so the sheet is softer.
test.each([
  [0, 1.1],
  [0.1, 1.33],
  [0.2, 1.33],
  [0.4, 1.5],
])(
  'a mesh with vertices moved by %d of a cell stretches about as a grid of its fabric does',
  (amount, most) => {
    const random = noise(17);
    const { positions, indices } = upright(16);
    const isEdge = (part) => part === 0 || Math.abs(part) === 1;
    const moved = Array.from(positions, (part) => (isEdge(part) ? part : part + (amount * random()) / 15));
    const [regular, irregular] = [upright(16), { positions: moved, indices }].map((mesh) => {
      const simulation = vacuum();
      const body = simulation.addCloth({
        mesh,
        pins: topEdge,
        fabric: { ...PLAIN, structural: 25, shear: 12, damping: 12 },
      });
      steps(simulation, 90);
      return -1 - mean(along(body.positions(), 1).slice(-16));
    });
    expect(regular).toBeLessThan((0.2 * G) / 50);
    expect(irregular / regular).toBeGreaterThan(0.75);
    expect(irregular / regular).toBeLessThan(most);
  },
);

test('a curved sheet keeps its rest shape, and springs back to it from flat', () => {
  const flat = grid({ u: [1, 0, 0], v: [0, 0, 0.3], points: [11, 4] });
  const positions = points(flat.positions).flatMap(([x, , z]) => [
    Math.sin(2 * x) / 2,
    (1 - Math.cos(2 * x)) / 2,
    z,
  ]);
  const simulation = weightless();
  const body = simulation.addCloth({
    mesh: { ...flat, positions },
    fabric: { flexuralRigidity: 0.05, damping: 5 },
  });
  steps(simulation, 30);
  expect(largestGap(body.positions(), positions)).toBeLessThan(1e-4);
  body.setPositions(flat.positions);
  steps(simulation, 240);
  const x = points(body.positions());
  expect(Math.hypot(...sub(x[10], x[0]))).toBeCloseTo(Math.sin(1), 2);
  expect(x[5][1]).toBeLessThan(x[0][1]);
});
