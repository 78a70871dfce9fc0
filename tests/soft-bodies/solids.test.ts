import { expect, test } from 'vitest';
import { box, createSimulation, solids, tetrahedralize } from '../../src/index.js';
import { sum } from '../geometry/measure.js';
import { torus } from '../geometry/shapes.js';
import {
  along,
  cellVolumes,
  cube,
  enclosedVolume,
  mean,
  randomFrom,
  run,
  slice,
  topSpeed,
} from '../support/deformation.js';

function onFloor(def) {
  const simulation = createSimulation();
  simulation.addCollider({ shape: 'plane' });
  return { simulation, body: simulation.addSoftBody(def) };
}

const heights = (body) => along(body.positions(), 1);

test('a jelly cube dropped 2 m squashes, wobbles, keeps its volume and falls asleep', () => {
  const { simulation, body } = onFloor({ mesh: cube(7, 2) });
  const sizes = [];
  run(simulation, 2.5, () => sizes.push(Math.max(...heights(body)) - Math.min(...heights(body))));
  expect(Math.min(...sizes)).toBeLessThan(0.8);
  expect(Math.max(...sizes)).toBeGreaterThan(1.05);
  run(simulation, 6);
  expect(body.asleep).toBe(true);
  expect(sum(cellVolumes(body))).toBeGreaterThan(0.95);
});

function flattened(name, points, axis) {
  const { simulation, body } = onFloor({ mesh: cube(points), solid: solids[name] });
  body.setPositions(body.positions().map((value, i) => (i % 3 === axis ? 0 : value)));
  let jump = 0;
  run(simulation, 2, () => (jump = Math.max(jump, Math.min(...heights(body)))));
  expect(Math.min(...cellVolumes(body))).toBeGreaterThan(0);
  expect(sum(cellVolumes(body))).toBeGreaterThan(0.99);
  return jump;
}

test.each([4, 8])('a flattened jelly of %i³ points is back within 2 s, and jumps under 1 m', (points) => {
  expect(flattened('jelly', points, 1)).toBeLessThan(1);
});

test.each([
  ['rubber', 1],
  ['rubber', 0],
  ['foam', 1],
])('flattened %s keeps no tetrahedron inverted (axis %i)', (name, axis) => {
  expect(flattened(name, 6, axis)).toBeLessThan(2);
});

test('a bat that crushes a jelly still sends it off at its own speed or more', () => {
  const simulation = createSimulation({ gravity: [0, 0, 0] });
  const body = simulation.addSoftBody({
    mesh: box({ center: [0, 0.2, 0], size: [0.2, 0.2, 0.2], points: [5, 5, 5] }),
  });
  const bat = simulation.addCollider({ shape: 'plane' });
  run(simulation, 0.3, (time) => bat.moveTo([0, 15 * time, 0]));
  expect(mean(along(body.velocities(), 1))).toBeGreaterThan(14.5);
});

/** How far the top of a block sinks under its own weight. */
function sag(mesh, solid, floor, substeps = 10) {
  const simulation = createSimulation({ substeps });
  if (floor) simulation.addCollider({ shape: 'plane', friction: 0, position: [0, -solid.thickness, 0] });
  const body = simulation.addSoftBody({
    mesh,
    solid: { ...solid, damping: 25 },
    pins: floor ? [] : ({ y }) => y < 1e-6,
  });
  const before = heights(body);
  run(simulation, 1);
  const top = Math.max(...before);
  return top - mean(heights(body).filter((_, particle) => before[particle] > top - 1e-6));
}

test.each(['jelly', 'foam'])(
  'blocks of 6³ and 12³ points of %s sag within 15 percent of each other',
  (name) => {
    expect(Math.abs(sag(cube(6), solids[name], false) / sag(cube(12), solids[name], false) - 1)).toBeLessThan(
      0.15,
    );
  },
);

test.each([
  ['jelly', 10],
  ['jelly', 30],
  ['foam', 30],
])('a column of %s shortens by ρgH²/2E within a tenth, at %i substeps', (name, substeps) => {
  const solid = solids[name];
  // It stands on a slippery floor, since the formula is for a foot that is free to spread.
  const column = box({ center: [0, 0.5, 0], size: [0.25, 1, 0.25], points: [4, 13, 4] });
  const expected = (solid.density * 9.81) / (2 * solid.stiffness);
  expect(Math.abs(sag(column, solid, true, substeps) / expected - 1)).toBeLessThan(0.1);
});

test('a ring of uneven tetrahedra drops and comes to rest', () => {
  const { positions, tetrahedra } = tetrahedralize(torus(0.5, 0.15), { cells: 11 });
  const random = randomFrom(3);
  const mesh = { positions: Array.from(positions, (value) => value + 0.03 * random()), tetrahedra };
  const { simulation, body } = onFloor({ mesh, position: [0, 1.5, 0], rotation: [0.3, 0, 0, 1] });
  const before = cellVolumes(body);
  expect(Math.max(...before) / Math.min(...before)).toBeGreaterThan(50);
  run(simulation, 8);
  expect(body.asleep).toBe(true);
  expect(sum(cellVolumes(body)) / sum(before)).toBeGreaterThan(0.97);
});

test('tetrahedra given in either orientation make the same body', () => {
  const mesh = cube(4, 0.3);
  const mixed = mesh.tetrahedra.map((_, i) => mesh.tetrahedra[i % 12 < 2 ? i ^ 1 : i]);
  const [plain, flipped] = [mesh.tetrahedra, mixed].map((tetrahedra) => {
    const { simulation, body } = onFloor({ mesh: { ...mesh, tetrahedra } });
    expect(enclosedVolume(body)).toBeCloseTo(1, 5);
    run(simulation, 0.6);
    return body.positions();
  });
  expect(Math.max(...plain.map((value, i) => Math.abs(value - flipped[i])))).toBeLessThan(1e-3);
});

test('wind pushes on outer faces only, and on those that a cut lays open', () => {
  const forceOn = (points, cut) => {
    const simulation = createSimulation({ gravity: [0, 0, 0] });
    const body = simulation.addSoftBody({
      mesh: cube(points),
      solid: { skinDrag: 0, damping: 0 },
      tearing: true,
    });
    if (cut) slice(simulation, 0, 0);
    simulation.addWind({ velocity: [10, 0, 0], turbulence: 0 });
    run(simulation, 0.5);
    return (body.mass * mean(along(body.velocities(), 0))) / 0.5;
  };
  // ½ ρ C A v² is the drag of one face that is square to the wind, and a cube has two.
  const face = 0.5 * 1.225 * solids.jelly.drag * 100;
  const whole = forceOn(3, false);
  expect(whole / face).toBeGreaterThan(0.9);
  expect(whole / face).toBeLessThan(2.2);
  expect(forceOn(7, false) / whole).toBeCloseTo(1, 1);
  expect(forceOn(5, true) / whole).toBeCloseTo(2, 0);
});

test.each([undefined, { point: [0.5, 1, 0.5], radius: 0.6 } as const])(
  'an impulse gives a body that momentum, and it keeps it (at %j)',
  (at) => {
    const simulation = createSimulation({ gravity: [0, 0, 0], airDensity: 0 });
    const body = simulation.addSoftBody({ mesh: cube(5), solid: { damping: 0 } });
    body.applyImpulse([100, 0, 0], at);
    expect(topSpeed(body) > 0.5).toBe(at !== undefined);
    run(simulation, 2);
    const { positions, tetrahedra } = cube(5);
    const speeds = along(body.velocities(), 0);
    const rest = cellVolumes(simulation.addSoftBody({ mesh: { positions, tetrahedra } }));
    const momentum = sum([...tetrahedra].map((particle, i) => (1000 * rest[i >> 2] * speeds[particle]) / 4));
    // Rounding to 32 bits leaves the tonne a drift of about half a millimetre a second.
    expect(Math.abs(momentum - 100)).toBeLessThan(1);
  },
);

test.each([
  ['jelly', 0.3],
  ['jelly', 1.5],
  ['foam', 0.3],
  ['rubber', 5],
])('%s with a box of %f kg pinned under it comes to rest', (name, mass) => {
  const simulation = createSimulation();
  const mesh = box({ size: [0.3, 0.3, 0.3], points: [4, 4, 4] });
  const body = simulation.addSoftBody({ mesh, solid: solids[name], pins: ({ y }) => y > 0.14 });
  const weight = simulation.addCollider({
    shape: 'box',
    size: [0.25, 0.1, 0.25],
    mass,
    position: [0.02, -0.21, 0],
  });
  body.pin(({ y }) => y < -0.14, weight);
  run(simulation, 3);
  expect(topSpeed(body)).toBeLessThan(0.02);
});

test.each([{}, { length: 0.001 }, { stiffness: 1e6 }])(
  'a ball on a long lever under a jelly, attached with %j, falls asleep',
  (options) => {
    const simulation = createSimulation();
    const mesh = box({ size: [0.3, 0.3, 0.3], points: [4, 4, 4] });
    const jelly = simulation.addSoftBody({ mesh, pins: ({ y }) => y > 0.14 });
    const ball = simulation.addCollider({ shape: 'sphere', radius: 0.05, mass: 5, position: [0, -0.5, 0] });
    const point = [0, -0.15, 0] as const;
    simulation.attach({ a: { to: jelly, point }, b: { to: ball, point }, ...options });
    run(simulation, 4);
    expect(simulation.stats.awakeBodies).toBe(0);
  },
);
