import { expect, test } from 'vitest';
import { box, createSimulation, grid, line } from '../../src/index.js';
import type { Body, Simulation } from '../../src/index.js';
import { inputCellsOf, uvsOf } from '../../src/body-source.js';
import { layOutCloth } from '../../src/render/layout/cloth-layout.js';
import { defaultClothMapping } from '../../src/render/layout/cloth-mapping.js';
import { cube, randomFrom, run, shares, slice, square, unevenSquare } from '../support/deformation.js';
import { observe } from '../support/observe.js';
import { at, largestGap, strains, weightless } from '../support/sheets.js';
import { cellsOf, checkTopology } from '../support/topology.js';

type Path = (share: number) => [x: number, y: number];
const straight =
  (x0, y0, x1, y1): Path =>
  (s) => [x0 + (x1 - x0) * s, y0 + (y1 - y0) * s];

/** Cuts from a far eye through a path in the plane z = 0, a wedge a tick, from the tick `first` up to `end`. */
function swipe(simulation: Simulation, path: Path, ticks: number, first = 0, end = ticks) {
  const far = (tick: number) => [2 * path(tick / ticks)[0], 2 * path(tick / ticks)[1], 20] as const;
  for (let tick = first; tick < end; tick++) {
    simulation.cut([0, 0, -20], far(tick), far(tick + 1));
    simulation.step();
  }
}

const CELL = 0.05;
const banner = (simulation: Simulation) =>
  simulation.addCloth({
    mesh: grid({ u: [15 * CELL, 0, 0], v: [0, -31 * CELL, 0], points: [16, 32] }),
    pins: ({ y }) => y === 0,
    tearing: 100,
  });

/** The places at rest of the particles that have been split. */
function lips(body: Body): number[][] {
  const rest = body.restPositions();
  return Array.from({ length: body.particleCount - 512 }, (_, i) => at(rest, 512 + i));
}

test.each([1, 12, 60])('a cut across a banner in %i ticks strays under a quarter of a cell', (ticks) => {
  const random = randomFrom(ticks);
  for (let trial = 0; trial < 12; trial++) {
    const simulation = createSimulation();
    const body = banner(simulation);
    const [left, right] = [-0.8 + 0.6 * random(), -0.8 + 0.6 * random()];
    swipe(simulation, straight(-0.1, left, 0.9, right), ticks);
    const strays = lips(body).map(([x, y]) => Math.abs(y - left - (right - left) * (x + 0.1)));
    expect(shares(body)).toHaveLength(2);
    expect(Math.max(...strays) / Math.hypot(1, right - left) / CELL).toBeLessThan(0.25);
    checkTopology(body, { tidy: true });
  }
});

test('a cut stretches nothing, keeps the texture in place, and gives each side the mass of its area', () => {
  const simulation = weightless();
  const body = banner(simulation);
  const { mass } = body;
  swipe(simulation, straight(-0.75, -0.11, 1.5, -1.01), 1);
  expect(Math.max(...strains(body).map(Math.abs))).toBeLessThan(1e-4);
  expect(largestGap(body.positions(), body.restPositions())).toBeLessThan(1e-5);

  const layout = layOutCloth(body, defaultClothMapping(body, inputCellsOf(body), uvsOf(body), 1));
  const uvs = layout.attributes.get('uv')!.data;
  const [u0, v0] = uvsOf(body)!;
  layout.particleOfVertex.forEach((particle, vertex) => {
    const [x, y] = at(body.positions(), particle);
    expect(Math.abs(uvs[2 * layout.vertexSources[vertex]] - u0)).toBeCloseTo(x / 0.75, 4);
    expect(Math.abs(uvs[2 * layout.vertexSources[vertex] + 1] - v0)).toBeCloseTo(-y / 1.55, 4);
  });
  body.removePiece(511);
  // The cut is 0.56 m below the top on average.
  expect(body.mass / mass).toBeCloseTo(0.56 / 1.55, 2);
  body.reset();
  expect(body.mass).toBe(mass);
});

test('a stroke round a circle cuts out a disc', () => {
  const simulation = createSimulation();
  const body = banner(simulation);
  swipe(simulation, (s) => [0.37 + 0.25 * Math.cos(7 * s), -0.7 + 0.25 * Math.sin(7 * s)], 40);
  expect(shares(body)[0] + shares(body)[1]).toBeGreaterThan(0.995);
  body.removePiece(body.pieces()[0][0]);
  expect(body.mass / body.settings.fabric!.density / (Math.PI * 0.25 ** 2)).toBeCloseTo(1, 1);
});

test.each([
  ['a jelly on the floor', { mesh: box({ size: [0.6, 0.6, 0.6], points: [7, 7, 7] }) }, 60, 0],
  ['a falling sheet', { mesh: square(14), position: [0, 0.8, 0] }, 12, 0.7],
  [
    'a block that flies at the blade',
    { mesh: cube(5, 0), position: [0.5, 0.3, 0], velocity: [-4, 2, 0] },
    20,
    0.8,
  ],
  [
    'an uneven sheet in wind',
    { mesh: unevenSquare(20), position: [0, 1, 0], pins: ({ y }) => y > 0.499 },
    90,
    1,
  ],
])('a stroke parts %s once', (_, def: any, ticks, height) => {
  const simulation = createSimulation();
  simulation.addCollider({ shape: 'plane', position: [0, -0.31, 0] });
  simulation.addWind({ velocity: [1, 0, 2] });
  const body = simulation[def.mesh.tetrahedra ? 'addSoftBody' : 'addCloth']({ ...def, tearing: 100 });
  swipe(simulation, straight(-0.9, height - 0.06, 0.9, height + 0.08), ticks);
  expect(shares(body)).toHaveLength(2);
  expect(shares(body)[1]).toBeGreaterThan(0.2);
  checkTopology(body, { tidy: true });
});

test('a stroke follows a banner whose pins move', () => {
  const simulation = createSimulation();
  const body = banner(simulation);
  const pole = simulation.addAnchor();
  body.pin(({ y }) => y === 0, pole);
  const path = straight(-0.1, -0.9, 0.9, -0.9);
  for (let tick = 0; tick < 30; tick++) {
    pole.moveTo([0, 0.01 * tick, 0]);
    swipe(simulation, path, 30, tick, tick + 1);
  }
  // The banner rises 0.3 m while the blade goes 1 m.
  for (const [x, y] of lips(body)) expect(Math.abs(y + 0.9 + 0.3 * (x + 0.1))).toBeLessThan(0.04);
  expect(shares(body)).toHaveLength(2);
});

test.each([0.3, 0.31, 0.32, 0.33])('a rope that flies at the blade from x = %s is cut once', (x) => {
  const simulation = weightless();
  const mesh = line({ from: [x, 1, 0], to: [x, -1, 0], points: 20 });
  const rope = simulation.addRope({ mesh, velocity: [-3, 0, 0], tearing: 100 });
  swipe(simulation, straight(-0.3, 0.1, 0.3, 0.1), 30);
  expect(rope.pieces()).toHaveLength(2);
});

test('a stroke that turns back cuts again', () => {
  const simulation = createSimulation();
  const body = banner(simulation);
  swipe(simulation, (s) => [1 - Math.abs(2.4 * s - 1.2), -1.2 + 0.8 * s], 20);
  expect(shares(body)).toHaveLength(3);
});

test('a snapshot in the middle of a stroke replays bit for bit', () => {
  const [first, second] = [createSimulation(), createSimulation()];
  const path = straight(-0.1, -0.4, 0.9, -0.9);
  banner(first);
  swipe(first, path, 30, 0, 15);
  second.restore(first.snapshot());
  for (const simulation of [first, second]) swipe(simulation, path, 30, 15);
  expect(observe(second)).toEqual(observe(first));
  expect(shares(second.bodies[0])).toHaveLength(2);
});

test('a cut returns the bodies that it parted, among those in its mask', () => {
  const simulation = createSimulation();
  const [a, b] = [1, 2].map((layer) => simulation.addCloth({ mesh: square(5), tearing: true, layer }));
  expect(simulation.cut([-9, 0.1, -9], [9, 0.1, -9], [0, 0.1, 9], { mask: 2 })).toEqual([b]);
  expect(a.particleCount).toBe(25);
  expect(simulation.cut([0.1, -9, -9], [0.1, 9, -9], [0.1, 0, 9])).toEqual([a, b]);
  expect(simulation.cut([5, -9, -9], [5, 9, -9], [5, 0, 9])).toEqual([]);
  expect(() => simulation.cut([0, 0, 0], [1, 0, 0], [0, 1, 0], { mask: 0.5 })).toThrow(
    /cut: filter.mask must/,
  );
});

test('cutting the same place over and over leaves no sliver of a triangle', () => {
  const simulation = weightless();
  const body = simulation.addCloth({ mesh: square(6), tearing: 100 });
  const random = randomFrom(3);
  for (let i = 0; i < 40; i++) slice(simulation, i % 2, 0.3 * random());
  run(simulation, 0.1);
  const rest = body.restPositions();
  for (const [a, b, c] of cellsOf(body).map((cell) => cell.map((corner) => at(rest, corner))))
    expect(Math.abs((b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0]))).toBeGreaterThan(
      0.039 * 0.04,
    );
});
