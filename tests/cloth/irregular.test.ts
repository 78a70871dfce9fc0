/** Irregular triangles are the same fabric as a grid, which gives the right value where theory does not. */
import { query, removeEntity } from 'bitecs';
import { describe, expect, test } from 'vitest';
import * as meshes from '../../scenes/irregular.js';
import { createSimulation, fabrics, grid } from '../../src/index.js';
import {
  at,
  fastest,
  G,
  largestGap,
  lowest,
  steps,
  strains,
  topEdge,
  vacuum,
  weightless,
} from '../support/sheets.js';

const N = 20;
const LEVEL = { u: [1, 0, 0], v: [0, 0, 1], points: [N, N] } as any;
const UPRIGHT = { ...LEVEL, v: [0, -1, 0] };
const CORNERS = [0, N - 1, N * N - N, N * N - 1];
/** σ g L² / 2k, for a metre of cotton. */
const EXTENSION = (0.2 * G) / 4000;

const irregular = (def) => meshes.irregular(grid(def));

/** Quads in the left half, and irregular triangles in the right. */
function mixed(def) {
  const [regular, uneven] = [grid(def), irregular(def)];
  const positions = Array.from(uneven.positions, (x, i) =>
    Math.floor(i / 3) % N < N / 2 ? regular.positions[i] : x,
  );
  return { positions, indices: uneven.indices };
}

/** Every twelfth triangle has an edge split half a millimetre from its end. */
function slivered(def) {
  const mesh = irregular(def);
  const [positions, indices] = [Array.from(mesh.positions), Array.from(mesh.indices)];
  for (let t = 0; t < mesh.indices.length; t += 36) {
    const [a, b, added] = [indices[t], indices[t + 1], positions.length / 3];
    const edge = at(positions, b).map((x, k) => x - positions[3 * a + k]);
    positions.push(...edge.map((x, k) => positions[3 * a + k] + (5e-4 * x) / Math.hypot(...edge)));
    for (let first = 0, end = indices.length; first < end; first += 3) {
      const corners = indices.slice(first, first + 3);
      if (!corners.includes(a) || !corners.includes(b)) continue;
      indices.push(...corners.map((p) => (p === a ? added : p)));
      indices[first + corners.indexOf(b)] = added;
    }
  }
  return { positions, indices };
}

function settled(mesh, pins, fabric = {}, def = {}) {
  const simulation = vacuum();
  const body = simulation.addCloth({ mesh, pins, fabric: { ...fabric, damping: 8 }, ...def });
  steps(simulation, 150);
  return { simulation, body };
}

describe.each([
  ['irregular triangles', irregular],
  ['quads beside irregular triangles', mixed],
  ['triangles with slivers', slivered],
])('a sheet of %s', (_, meshOf) => {
  test('extends by σgL²/2k under its own weight, all along its hem', () => {
    const { body } = settled(meshOf(UPRIGHT), topEdge);
    for (let p = N * N - N; p < N * N; p++)
      expect(Math.abs((-1 - at(body.positions(), p)[1]) / EXTENSION - 1)).toBeLessThan(0.3);
    expect(Math.max(...strains(body))).toBeLessThan(0.1);
  });

  test.each(['silk', 'cotton', 'knit'])(
    'of %s sags on four corners as a grid does, and comes to rest',
    (name) => {
      const [{ body }, right] = [meshOf, grid].map((make) => settled(make(LEVEL), CORNERS, fabrics[name]));
      expect(Math.abs(lowest(body) / lowest(right.body) - 1)).toBeLessThan(0.15);
      expect(fastest(body)).toBeLessThan(0.01);
    },
  );
});

test('a 5 kg ball sinks as far into a net of irregular triangles as into a grid', () => {
  const [depth, right] = [irregular, grid].map((make) => {
    const simulation = createSimulation();
    simulation.addCloth({ mesh: make(LEVEL), pins: ({ x, z }) => x % 1 === 0 || z % 1 === 0 });
    const ball = simulation.addCollider({
      shape: 'sphere',
      radius: 0.15,
      mass: 5,
      position: [0.5, 0.2, 0.5],
    });
    steps(simulation, 180);
    return 0.15 - ball.position.y;
  });
  expect(Math.abs(depth / right - 1)).toBeLessThan(0.1);
});

test('5 kg on one particle between the threads does not pull it out of the cloth', () => {
  const simulation = createSimulation();
  const body = simulation.addCloth({ mesh: irregular(UPRIGHT), pins: topEdge });
  for (const particle of [12 * N + 5, 13 * N + 14]) {
    const position = at(body.positions(), particle) as any;
    body.pin([particle], simulation.addCollider({ shape: 'sphere', radius: 0.01, mass: 5, position }));
  }
  steps(simulation, 120);
  expect(Math.max(...strains(body))).toBeLessThan(0.4);
});

test.each(['cotton', 'knit'])(
  'the tensions across a level line in hanging %s add up to the weight below it',
  (name) => {
    const mesh = irregular(UPRIGHT);
    const { simulation, body } = settled(mesh, topEdge, fabrics[name]);
    const { Particle, Spring } = simulation.components;
    const isBelow = (p) => mesh.positions[3 * p + 1] < -0.3;
    const xyz = body.positions();
    let pull = 0;
    for (const spring of query(simulation.elements, [Spring])) {
      const [a, b] = [Spring.ends[2 * spring], Spring.ends[2 * spring + 1]];
      const span = at(xyz, a).map((x, k) => x - xyz[3 * b + k]);
      if (isBelow(a) !== isBelow(b))
        pull += (Spring.tension[spring] * Math.abs(span[1])) / Math.hypot(...span);
    }
    const masses = [...query(simulation.elements, [Particle])]
      .sort((a, b) => a - b)
      .map((p) => Particle.mass[p]);
    const weight = G * masses.reduce((sum, mass, p) => sum + (isBelow(p) ? mass : 0), 0);
    expect(Math.abs(pull / weight - 1)).toBeLessThan(0.05);
  },
);

test('what is below a line of removed springs falls freely', () => {
  const mesh = irregular(UPRIGHT);
  const simulation = vacuum();
  const fabric = { damping: 0, flexuralRigidity: 0 };
  const body = simulation.addCloth({ mesh, pins: topEdge, fabric });
  const { Spring } = simulation.components;
  const isBelow = (end) => mesh.positions[3 * Spring.ends[end] + 1] < -0.5;
  for (const spring of [...query(simulation.elements, [Spring])])
    if (isBelow(2 * spring) !== isBelow(2 * spring + 1)) removeEntity(simulation.elements, spring);
  steps(simulation, 30);
  expect(lowest(body)).toBeCloseTo(-1 - G / 8, 1);
});

test('a cut at a slant frees the lower part, and leaves the upper part its length', () => {
  const { simulation, body } = settled(irregular(UPRIGHT), topEdge, {}, { tearing: true });
  simulation.cut([-1, -0.2, -3], [-1, -0.2, 3], [4, -1, 0]);
  steps(simulation, 60);
  expect(body.pieces()).toHaveLength(2);
  expect(lowest(body)).toBeLessThan(-1.5);
  expect(Math.max(...strains(body))).toBeLessThan(0.1);
});

test('a closed bag of irregular triangles keeps its rest shape when nothing pulls on it', () => {
  const { positions, indices } = irregular({ ...LEVEL, points: [N, 10] });
  const ball = Array.from({ length: positions.length / 3 }, (_, p) => {
    const [turn, tilt] = [2 * Math.PI * positions[3 * p], Math.PI * positions[3 * p + 2]];
    return [Math.sin(tilt) * Math.cos(turn), Math.cos(tilt), Math.sin(tilt) * Math.sin(turn)];
  });
  const simulation = weightless();
  const body = simulation.addCloth({ mesh: { positions: ball.flat(), indices } });
  const rest = body.positions();
  steps(simulation, 20);
  expect(largestGap(body.positions(), rest)).toBeLessThan(1e-4);
});

test('a cut sheet of irregular triangles replays bit for bit from a snapshot, and after a reset', () => {
  const simulation = createSimulation();
  const sheet = simulation.addCloth({ mesh: slivered(LEVEL), pins: (p) => p.x === 0, tearing: true });
  steps(simulation, 20);
  const early = sheet.positions();
  simulation.cut([0.4, 3, 0.5], [0.4, -3, 0.5], [5, 0, 0.5]);
  expect(sheet.particleCount).toBeGreaterThan(early.length / 3);
  steps(simulation, 5);
  const copy = createSimulation();
  copy.restore(simulation.snapshot());
  for (const each of [simulation, copy]) steps(each, 20);
  expect(copy.bodies[0].positions()).toEqual(sheet.positions());
  sheet.reset();
  steps(simulation, 20);
  expect(sheet.positions()).toEqual(early);
});
