/** `restScale` changes the size that a body rests at, and not its mass. */
import { expect, test } from 'vitest';
import { box, createSimulation, grid, line } from '../../src/index.js';
import { along, run, unevenSquare } from '../support/deformation.js';

const sizeOf = (body) =>
  [0, 1, 2].map((k) => Math.max(...along(body.positions(), k)) - Math.min(...along(body.positions(), k)));
const weightless = () => createSimulation({ gravity: [0, 0, 0] });
const cube = box({ size: [0.2, 0.2, 0.2], points: [4, 4, 4] });
const sheet = grid({ u: [1, 0, 0], v: [0, -1, 0], points: [8, 8] });
const string = line({ from: [0, 0, 0], to: [0.6, -0.8, 0], points: 11 });

test.each([[0.3], [4], [[0.7, 1.2, 2]]])(
  'a jelly goes to a scale of %j, all at once, and does not tear',
  (restScale) => {
    const simulation = weightless();
    const body = simulation.addSoftBody({ mesh: cube, tearing: 4 });
    body.set({ restScale: restScale as never });
    run(simulation, 2);
    sizeOf(body).forEach((size, k) =>
      expect(Math.abs(size / 0.2 / (restScale[k] ?? restScale) - 1)).toBeLessThan(0.01),
    );
    expect([body.mass, body.particleCount, body.settings.restScale]).toEqual([
      expect.closeTo(8, 4),
      64,
      restScale,
    ]);
  },
);

test('a jelly that has grown is as stiff as before', () => {
  const sag = (restScale) => {
    const simulation = createSimulation({ sleeping: false });
    simulation.addCollider({ shape: 'plane', friction: 0 });
    const body = simulation.addSoftBody({ mesh: cube, position: [0, 0.11, 0], solid: { damping: 10 } });
    run(simulation, 2, (time) => body.set({ restScale: 1 + (restScale - 1) * Math.min(1, time) }));
    return 0.2 * restScale - sizeOf(body)[1];
  };
  // ρ g H² / 2 E, with ρ an eighth and H twice what they were.
  expect(sag(2) / sag(1)).toBeCloseTo(0.5, 1);
});

test.each([
  [0.5, sheet],
  [1.5, sheet],
  [0.6, unevenSquare(12)],
])('cloth and a rope hang %f times as long, at the same mass, and replay exactly', (scale, mesh) => {
  const simulation = createSimulation();
  const bodies = [
    simulation.addCloth({ mesh, pins: [3], fabric: { damping: 5 } }),
    simulation.addRope({ mesh: string, pins: [0], position: [5, 0, 0], cord: { damping: 5 } }),
  ];
  const twin = simulation.addCloth({
    mesh,
    pins: [3],
    position: [-5, 0, 0],
    fabric: { damping: 5 },
  });
  const masses = bodies.map(({ mass }) => mass);
  run(simulation, 0.5, (time) =>
    bodies.forEach((body) => body.set({ restScale: 1 + 2 * time * (scale - 1) })),
  );
  const copy = createSimulation();
  copy.restore(simulation.snapshot());
  for (const each of [simulation, copy]) run(each, 1.5);
  expect(sizeOf(bodies[0])[1] / sizeOf(twin)[1] / scale).toBeCloseTo(1, 1);
  expect(sizeOf(bodies[1])[1]).toBeCloseTo(scale, 2);
  bodies.forEach((body, i) => {
    expect(body.mass / masses[i]).toBeCloseTo(1, 5);
    expect(copy.bodies[i].positions()).toEqual(body.positions());
  });
});

test('a scaled rope is wound to a length in metres of the world', () => {
  const simulation = createSimulation();
  const rope = simulation.addRope({ mesh: string, pins: [0], restScale: 2, cord: { damping: 5 } });
  expect(rope.length).toBeCloseTo(2, 5);
  run(simulation, 1);
  run(simulation, 2, (time) => rope.setLength(2 + Math.min(1, time)));
  expect([sizeOf(rope)[1], rope.mass]).toEqual([expect.closeTo(3, 2), expect.closeTo(0.15, 4)]);
});

test('cloth refuses a scale for each axis, and any body one that is out of range', () => {
  const simulation = weightless();
  expect(() => simulation.addCloth({ mesh: sheet, restScale: [1, 2, 1] })).toThrow(
    /restScale must be one number/,
  );
  for (const restScale of [0, NaN, 11, [1, 1, -1], 'big', null])
    expect(() => simulation.addSoftBody({ mesh: cube, restScale: restScale as never })).toThrow(/restScale/);
  expect(simulation.bodies).toEqual([]);
});
