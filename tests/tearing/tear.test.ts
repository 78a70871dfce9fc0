import { describe, expect, test } from 'vitest';
import { box, createSimulation, fabrics, solids, tetrahedralize } from '../../src/index.js';
import { sum } from '../geometry/measure.js';
import { sphere } from '../geometry/shapes.js';
import {
  cellVolumes,
  enclosedVolume,
  run,
  shares,
  square,
  topSpeed,
  unevenSquare,
} from '../support/deformation.js';
import { checkTopology } from '../support/topology.js';

/** Holds a 1 m body's left end and draws its right end away at 1 m/s. Returns how long it was when it first tore. */
function pullApart(def, seconds = 2.2, settings = {}) {
  const simulation = createSimulation(settings);
  const whole = { tearing: true, pins: ({ x }) => x < -0.499, ...def };
  const body = def.mesh.tetrahedra ? simulation.addSoftBody(whole) : simulation.addCloth(whole);
  const { mass } = body;
  const anchor = simulation.addAnchor();
  body.pin(({ x }) => x > 0.499, anchor);
  let length = Infinity;
  simulation.on('tear', () => (length = Math.min(length, 1 + simulation.time)));
  run(simulation, seconds, (time) => anchor.moveTo([time, 0, 0]));
  expect(body.mass / mass).toBeCloseTo(1, 5);
  checkTopology(body, { tidy: true });
  return { simulation, body, length };
}

function expectTwoPieces(body) {
  const [first, second] = shares(body);
  expect(second).toBeGreaterThan(0.1);
  expect(first + second).toBeGreaterThan(0.98);
}

const bar = box({ size: [1, 0.25, 0.25], points: [13, 4, 4] });
const COARSE = [12, 13, 14, 15, 16, 17, 18, 19, 20];

describe('a body pulled from both ends', () => {
  test.each([
    ['an uneven sheet', { mesh: unevenSquare(24) }],
    ['a jelly bar', { mesh: bar }],
    ['a rubber bar', { mesh: bar, solid: solids.rubber }],
    ['a foam bar', { mesh: bar, solid: solids.foam }],
  ])('ends as two main pieces: %s', (_, def) => expectTwoPieces(pullApart(def).body));

  describe.each([
    ['a fine sheet', [28, 32, 36, 40], {}],
    ['a coarse sheet', COARSE, {}],
    ['a sheet with bending springs', COARSE, { fabric: { bending: 200 } }],
    ['an undamped sheet', COARSE, { fabric: { internalDamping: 0 } }],
    [
      'a sheet of force springs',
      COARSE,
      { springs: 'force', fabric: { structural: 200, shear: 50, density: 1, damping: 3 } },
    ],
  ])('%s', (_, sizes, def) => {
    test.each(sizes)('of %i² points ends as two main pieces', (n) =>
      expectTwoPieces(pullApart({ mesh: square(n), ...def }).body),
    );
  });

  test.each(['rubber', 'knit'])('stretches by half before it tears, if it is %s', (name) => {
    const { body, length } = pullApart({ mesh: square(24), fabric: fabrics[name] });
    expect(length).toBeGreaterThan(1.5);
    expect(length).toBeLessThan(2.55);
    expectTwoPieces(body);
  });

  test.each([1.3, 2, true])('tears at the ratio %s, where the stretch is even', (tearing) => {
    const ratio = tearing === true ? 2.5 : tearing;
    const def = { mesh: square(9), tearing, tethers: false, fabric: { structural: 20, shear: 0 } };
    const { length } = pullApart(def, 1.7, { gravity: [0, 0, 0] });
    expect(Math.abs(length - ratio)).toBeLessThan(0.05);
  });

  test('stays whole when tearing is off', () => {
    expect(pullApart({ mesh: bar, tearing: false }).body.particleCount).toBe(13 * 4 * 4);
  });

  test('shows closed faces at the break, and each piece regains its volume', () => {
    const { simulation, body } = pullApart({ mesh: bar, solid: { damping: 2 } }, 3, { gravity: [0, 0, 0] });
    run(simulation, 1);
    expect(body.triangles().length / 3).toBeGreaterThanOrEqual(4 * (2 * 12 * 3 + 2 * 9));
    expect(Math.min(...cellVolumes(body))).toBeGreaterThan(0);
    expect(sum(cellVolumes(body)) * 16).toBeCloseTo(1, 1);
    expect(enclosedVolume(body) / sum(cellVolumes(body))).toBeCloseTo(1, 4);
  });

  test('keeps each triangle on its own vertices, and tears the same way after a reset', () => {
    const mesh = square(16);
    const { body } = pullApart({ mesh });
    expect(body.triangles().map((particle) => body.vertexOf(particle))).toEqual(mesh.indices);
    expect(pullApart({ mesh }).body.positions()).toEqual(body.positions());
    body.reset();
    expect(body.particleCount).toBe(256);
    expect(body.triangles()).toEqual(mesh.indices);
    checkTopology(body, { tidy: true });
  });
});

describe('a tearable 64 × 64 sheet', () => {
  test.each([
    ['hung by two corners', [63 * 64, 64 * 64 - 1], 0],
    ['flying in a 10 m/s wind', ({ x }) => x < -0.499, 10],
  ])(
    'does not tear in 10 s, %s',
    (_, pins, speed) => {
      const simulation = createSimulation();
      // It starts level, so that it also has to survive its own fall.
      const body = simulation.addCloth({
        mesh: square(64),
        rotation: [speed ? 0 : 1, 0, 0, 1],
        pins,
        tearing: true,
      });
      if (speed) simulation.addWind({ velocity: [speed, 0, 0] });
      run(simulation, 10);
      expect(body.particleCount).toBe(64 * 64);
    },
    60_000,
  );
});

test('a sphere pushed through a framed sheet opens a hole, and the sheet calms down', () => {
  const simulation = createSimulation();
  const pins = ({ x, y }) => Math.max(Math.abs(x), Math.abs(y)) > 0.499;
  const body = simulation.addCloth({ mesh: square(32), pins, tearing: true });
  const ball = simulation.addCollider({ shape: 'sphere', radius: 0.15, position: [0, 0, -0.2] });
  const points = [];
  simulation.on('tear', ({ point }) => points.push(point));
  run(simulation, 2, (time) => ball.moveTo([0, 0, time - 0.2]));
  run(simulation, 4);
  expect(Math.hypot(points[0].x, points[0].y)).toBeLessThan(0.3);
  // A slit lets a ball through once its two edges can stretch round it.
  expect((2 * 2.5 * (body.particleCount - 32 * 32 + 1)) / 31).toBeGreaterThan(2 * Math.PI * 0.15);
  expect(shares(body)[0]).toBeGreaterThan(0.95);
  expect(body.drawnBounds().max.z).toBeLessThan(0.3);
  expect(topSpeed(body)).toBeLessThan(0.2);
  checkTopology(body, { tidy: true });
});

test.each([
  ['cotton', { mesh: square(32), pins: ({ y }) => y > 0.499 }, 0, 0.05],
  ['knit', { mesh: square(32), pins: ({ y }) => y > 0.499, fabric: fabrics.knit }, 0, 0.05],
  ['jelly', { mesh: tetrahedralize(sphere(0.4), { cells: 7 }), pins: ({ y }) => y > 0.25 }, -0.4, 0.15],
])('a grab tears more than a tiny piece out of %s', (_, def: any, height, radius) => {
  const simulation = createSimulation();
  const whole = { ...def, tearing: true };
  const body = def.mesh.tetrahedra ? simulation.addSoftBody(whole) : simulation.addCloth(whole);
  const hand = simulation.addAnchor();
  body.pin(({ x, y, z }) => Math.hypot(x, y - height, z) < radius, hand);
  run(simulation, 2.5, (time) => hand.moveTo([0, -1.5 * time, 0.3 * time]));
  expect(shares(body)[1]).toBeGreaterThan(0.05);
  checkTopology(body, { tidy: true });
});
