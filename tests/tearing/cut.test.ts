import { expect, test } from 'vitest';
import { box, createSimulation, grid, limits, tetrahedralize } from '../../src/index.js';
import { sum } from '../geometry/measure.js';
import { join, moved, sphere, torus } from '../geometry/shapes.js';
import {
  along,
  cellVolumes,
  cube,
  enclosedVolume,
  mean,
  randomFrom,
  run,
  shares,
  slice,
  square,
  topSpeed,
  unevenSquare,
} from '../support/deformation.js';
import { checkTopology } from '../support/topology.js';

function setUp(def, settings = {}) {
  const simulation = createSimulation(settings);
  const whole = { tearing: true, ...def };
  return {
    simulation,
    body: def.mesh.tetrahedra ? simulation.addSoftBody(whole) : simulation.addCloth(whole),
  };
}

const plain = ({ positions, indices }) => ({
  positions: Array.from<number>(positions),
  indices: Array.from<number>(indices),
});
/** Four triangles on each edge of the line where two sheets cross. */
const crossed = join(
  plain(square(7)),
  moved(plain(square(7)), ([x, y]) => [0, y, x]),
);
/** Two sheets that meet at one corner. */
const bowTie = join(
  plain(square(6)),
  moved(plain(square(6)), ([x, y]) => [x + 1, y + 1, 0]),
);

test.each([0, 0.02, 0.05, 0.08])('a cut at x = %s follows one row of a grid, with no saw teeth', (x) => {
  const { simulation, body } = setUp({ mesh: square(11) });
  slice(simulation, 0, x);
  const seam = along(body.positions(), 0).slice(121);
  expect(seam).toHaveLength(11);
  expect(Math.max(...seam) - Math.min(...seam)).toBeLessThan(2e-8);
  expect(Math.abs(seam[0] - x)).toBeLessThan(0.051);
  expect(body.pieces()).toHaveLength(2);
});

test.each([
  ['a sheet', square(15)],
  ['an uneven sheet', unevenSquare(15)],
  ['a closed surface', sphere(0.5, [0, 0, 0], 16)],
  ['crossed sheets', crossed],
  ['a block', cube(7, -0.5)],
  ['a filled ball', tetrahedralize(sphere(0.5), { cells: 7 })],
])('one slanted cut through the middle halves %s', (_, mesh) => {
  const { simulation, body } = setUp({ mesh });
  simulation.cut([-9, -4, -9], [9, 6, -9], [0, -1, 9]);
  expect(shares(body)).toHaveLength(2);
  expect(shares(body)[1]).toBeGreaterThan(0.4);
  checkTopology(body, { tidy: true });
});

test.each([
  ['a sheet', square(12), 0.1],
  ['a sheet, just under its pins', square(12), 0.49],
  ['a block', cube(5, -0.5), 0.1],
  ['a block, just under its pins', cube(5, -0.5), 0.49],
])('a piece cut free falls at g: %s', (_, mesh, height) => {
  const material =
    'tetrahedra' in mesh ? { solid: { damping: 0 } } : { fabric: { damping: 0, bending: 100 } };
  const { simulation, body } = setUp({ mesh, pins: ({ y }) => y > 0.499, ...material }, { airDensity: 0 });
  slice(simulation, 1, height);
  // At first the two pieces still touch.
  run(simulation, 0.4);
  const piece = [...body.pieces().find((particles) => particles.includes(0))!];
  const fallSpeed = () => mean(piece.map((particle) => body.velocities()[3 * particle + 1]));
  const before = fallSpeed();
  run(simulation, 0.5);
  expect((fallSpeed() - before) / (-9.81 * 0.5)).toBeCloseTo(1, 2);
  expect(Math.min(...[...body.pinned()].map((pin) => body.positions()[3 * pin + 1]))).toBeCloseTo(0.5, 5);
});

test('a cut stops where the blade does', () => {
  const { simulation, body } = setUp({ mesh: square(21) });
  simulation.cut([0, 0.01, -9], [0, 0.01, 9], [0, 9, 0]);
  expect(body.pieces()).toHaveLength(1);
  expect(Math.min(...along(body.positions(), 1).slice(441))).toBeCloseTo(0.05, 1);
});

test.each([
  ['beside it', [0, 0.6, -1], [0, 0.6, 1], [0, 2, 0]],
  ['whose tip stops short of it', [0, 0.01, 0.01], [0, 0.02, 5], [0, 0, 5]],
  ['in its plane', [-5, -5, 0], [5, -5, 0], [0, 5, 0]],
  ['with no area', [0, 0, -1], [0, 0, 1], [0, 0, 1]],
] as const)('a blade %s leaves a sheet alone', (_, a, b, c) => {
  const { simulation, body } = setUp({ mesh: square(8) });
  simulation.cut(a, b, c);
  expect(body.particleCount).toBe(64);
});

test.each([
  ['a sheet', square(16)],
  ['a block', cube(6, -0.5)],
])('the short strokes of a swipe add up to one cut through %s', (_, mesh) => {
  const { simulation, body } = setUp({ mesh });
  const at = (i: number) => [0.03 + i / 200, i / 30, -3] as const;
  for (let i = -60; i < 60; i++) simulation.cut([0, 0, 3], at(i), at(i + 1));
  expect(shares(body)[1]).toBeGreaterThan(0.3);
  expect(shares(body)[0] + shares(body)[1]).toBeGreaterThan(0.98);
});

test('a pin on a cut holds both sides, and they follow its anchor', () => {
  const { simulation, body } = setUp({ mesh: square(9) });
  const anchor = simulation.addAnchor();
  body.pin(({ y }) => y > 0.499, anchor);
  slice(simulation, 0, 0);
  run(simulation, 0.2, (time) => anchor.moveTo([0, 0, time]));
  expect(body.pinned()).toHaveLength(10);
  for (const pin of body.pinned()) expect(body.positions()[3 * pin + 2]).toBeCloseTo(0.2, 5);
});

test.each([
  ['a sheet', square(14)],
  ['an uneven sheet', unevenSquare(12)],
  ['crossed sheets', crossed],
  ['a bow-tie', bowTie],
  ['a closed surface', sphere(0.5, [0, 0, 0], 12)],
  ['a block', cube(5, -0.5)],
  ['a ring', tetrahedralize(torus(0.4, 0.15), { cells: 7 })],
])('random cuts keep the mass, stiffness and topology of %s', (_, mesh) => {
  const { simulation, body } = setUp({ mesh, pins: [0, 1] });
  const { mass, particleCount } = body;
  const stiffness = () => {
    const { Spring } = simulation.components as any;
    const owned = Array.from(Spring.weight, (_, entity) => entity).filter(
      (entity) => Spring.family[entity] === 0,
    );
    return sum(owned.map((entity) => Spring.weight[entity]));
  };
  const before = stiffness();
  const random = randomFrom(particleCount);
  const corner = () => [1.5 * random(), 1.5 * random(), 1.5 * random()] as const;
  for (let round = 0; round < 4; round++) {
    for (let i = 0; i < 4; i++) simulation.cut(corner(), corner(), corner());
    simulation.step();
    checkTopology(body, { tidy: mesh !== bowTie });
    expect(body.mass / mass).toBeCloseTo(1, 5);
  }
  expect(body.particleCount).toBeGreaterThan(particleCount + 10);
  expect(stiffness() / before).toBeCloseTo(1, 4);
  if (body.kind === 'softBody') expect(enclosedVolume(body) / sum(cellVolumes(body))).toBeCloseTo(1, 3);
});

test('rays pass through the gap, and a removed piece takes its mass and surface along', () => {
  const { simulation, body } = setUp({ mesh: square(11), pins: ({ y }) => y > 0.499 }, { airDensity: 0 });
  slice(simulation, 1, 0.1);
  run(simulation, 0.25);
  const at = (y: number) => simulation.raycast([0.02, y, 1], [0, 0, -1]);
  expect(at(0)).toBeUndefined();
  expect(body.pieces()[0]).toContain(at(-0.5)?.particle);
  body.removePiece(0);
  expect(at(-0.5)).toBeUndefined();
  expect(body.mass / body.settings.fabric!.density).toBeCloseTo(0.4, 5);
  slice(simulation, 0, 0);
  expect(body.pieces()).toHaveLength(2);
  checkTopology(body, { tidy: true });
});

test('only tearable, enabled bodies are cut, and each fires one tear after the next tick', () => {
  const { simulation, body } = setUp({ mesh: square(5), position: [1000, 0, 0] });
  const others = [{}, { tearing: true, enabled: false }].map((def) =>
    simulation.addCloth({ mesh: square(5), ...def }),
  );
  const events = [];
  simulation.on('tear', (event) => events.push(event));
  slice(simulation, 1, 0);
  simulation.cut([-5e3, 0.25, -9], [5e3, 0.25, -9], [0, 0.25, 5e3]);
  simulation.cut([1000, -9, -9], [1000, 9, -9], [1000, 0, 9]);
  expect(events).toHaveLength(0);
  run(simulation, 0.1);
  expect(events.map((event) => event.body)).toEqual([body]);
  expect(Math.abs(events[0].point.x - 1000)).toBeLessThan(0.51);
  expect(events[0].point.y).toBeCloseTo(0.25, 5);
  expect(body.pieces()).toHaveLength(4);
  expect(others.map((other) => other.particleCount)).toEqual([25, 25]);
});

test('a cut wakes a sleeping body', () => {
  const { simulation, body } = setUp({ mesh: square(5) }, { gravity: [0, 0, 0] });
  run(simulation, 1.5);
  expect(body.asleep).toBe(true);
  slice(simulation, 0, 0);
  expect(body.asleep).toBe(false);
});

test('bad corners, and a cut from inside a tick, are refused', () => {
  const { simulation, body } = setUp({ mesh: square(5) });
  expect(() => simulation.cut([0, -9, -9], [0, NaN, -9], [0, 0, 9])).toThrow(/cut: b must be .*NaN/);
  expect(() => (simulation as any).cut([0, -9, -9], [0, 9, -9])).toThrow(/cut: c must be/);
  simulation.addSystem({ name: 'knife', run: () => slice(simulation, 0, 0) }, { after: 'solve' });
  expect(() => simulation.step()).toThrow(/^cut: /);
  expect(body.particleCount).toBe(25);
});

test('cutting stops at the limit on particles', () => {
  const { simulation, body } = setUp({ mesh: square(11) });
  const positions = new Float64Array(3 * (limits.particles - 121 - 4));
  const block = box({ size: [1, 1, 1], points: [2, 2, 2] });
  positions.set(block.positions);
  simulation.addSoftBody({ mesh: { ...block, positions }, enabled: false });
  slice(simulation, 0, 0);
  slice(simulation, 1, 0);
  simulation.step();
  expect(body.particleCount).toBe(125);
  checkTopology(body);
}, 60_000);

test.each([1, 2, 3, 4, 5, 6])(
  'force springs that were only just stable stay so when an uneven sheet is cut up (seed %i)',
  (seed) => {
    const random = randomFrom(seed);
    const { positions, indices } = grid({ u: [1, 0, 0], v: [0, 0, 1], points: [7, 7] });
    const mesh = {
      indices,
      positions: Array.from(positions, (part, i) => (i % 3 === 1 ? 0 : part + 0.06 * random())),
    };
    const def = { mesh, springs: 'force', tearing: 100 } as const;
    const simulation = createSimulation({ airDensity: 0, gravity: [0, 0, 0] });
    try {
      simulation.addCloth(def);
    } catch (error) {
      simulation.set({ substeps: Number(/needs (\d+)/.exec(error.message)[1]) });
      simulation.addCloth(def);
    }
    const faults: unknown[] = [];
    simulation.on('fault', (fault) => faults.push(fault));
    for (let cuts = 0; cuts < 6; cuts++) {
      const [x, z, across, onward] = [0.5 + random() / 2, 0.5 + random() / 2, 9 * random(), 9 * random()];
      simulation.cut([x - across, -5, z - onward], [x + across, -5, z + onward], [x, 9, z]);
    }
    const [cloth] = simulation.bodies;
    cloth.applyImpulse([0.001, 0.001, 0], { point: [0.5, 0, 0.5], radius: 0.6 });
    run(simulation, 1);
    expect(faults).toEqual([]);
    expect(topSpeed(cloth)).toBeLessThan(3);
  },
);
