/** Bodies lie on every shape: outside it, at rest, and with their weight reported. */
import { describe, expect, test } from 'vitest';
import { box, createSimulation } from '../../src/index.js';
import { addNet, addSheet, fastest, G, gapOf, meanOf, pointsOf, run, surfaceGapOf } from './scenes.js';
import { SHAPES } from './shapes.js';

describe.each(Object.entries(SHAPES))('on a %s', (_, shape) => {
  test('cloth keeps particles and triangles outside, falls asleep, and still weighs what it did', () => {
    const simulation = createSimulation();
    const floor = simulation.addCollider({ shape: 'plane' });
    const collider = simulation.addCollider({ ...shape, position: [0, 0.3, 0] });
    // The damping only stops the swinging hem sooner.
    const cloth = addSheet(simulation, 1.2, 14, 0.65, { fabric: { damping: 3 } });
    run(simulation, 0.7, () => expect(gapOf(cloth, collider)).toBeGreaterThan(0.004));
    for (let tick = 0; tick < 900 && !cloth.asleep; tick++) simulation.step();
    simulation.step();
    expect(surfaceGapOf(cloth, collider)).toBeGreaterThan(0);
    expect(cloth.asleep).toBe(true);
    expect((-60 * (collider.impulse.y + floor.impulse.y)) / (cloth.mass * G)).toBeCloseTo(1, 1);
  });

  test('with self-collision, cloth stays out of it while it moves and turns', () => {
    const simulation = createSimulation();
    const collider = simulation.addCollider(shape);
    const cloth = addSheet(simulation, 1.2, 14, 0.35, { selfCollision: true });
    run(simulation, 1, (time) => {
      expect(gapOf(cloth, collider)).toBeGreaterThan(-0.001);
      collider.moveTo([0.2 * time, 0.5 * time, 0], [Math.sin(time / 2), 0, 0, Math.cos(time / 2)]);
    });
    expect(gapOf(cloth, collider)).toBeLessThan(0.03);
  });

  test('jelly that falls on it stays outside', () => {
    const simulation = createSimulation();
    const collider = simulation.addCollider(shape);
    const jelly = simulation.addSoftBody({
      mesh: box({ center: [0, 0.5, 0], size: [0.3, 0.2, 0.3], points: [4, 3, 4] }),
    });
    run(simulation, 0.3, () => expect(gapOf(jelly, collider)).toBeGreaterThan(-0.001));
    expect(surfaceGapOf(jelly, collider)).toBeGreaterThan(-0.001);
    expect(meanOf(pointsOf(jelly)).y).toBeGreaterThan(0.25);
  });
});

test.each([
  { shape: 'sphere', radius: 0.01 },
  { shape: 'box', size: [0.02, 0.02, 0.02] },
  { shape: 'cylinder', radius: 0.01, height: 0.02 },
] as const)('a $shape smaller than a cell lifts the cloth', (shape) => {
  const simulation = createSimulation();
  const net = addNet(simulation, 6, { fabric: { structural: 10, shear: 1, maxStretch: 2 } });
  const collider = simulation.addCollider({ ...shape, position: [0.03, -0.3, 0.01] });
  run(simulation, 1, (time) => collider.moveTo([0.03, -0.3 + 0.45 * time, 0.01]));
  expect(Math.max(...pointsOf(net).map(({ y }) => y))).toBeGreaterThan(0.13);
});

test.each([0, 0.005, 0.08])(
  'cloth of thickness %f and spacing 0.03 rests that far above a floor',
  (thickness) => {
    const simulation = createSimulation();
    const floor = simulation.addCollider({ shape: 'plane' });
    const cloth = addSheet(simulation, 0.3, 11, 0.2, { fabric: { thickness } });
    run(simulation, 2);
    expect(gapOf(cloth, floor)).toBeCloseTo(thickness, 3);
    expect(cloth.asleep).toBe(true);
  },
);

test('a tilted floor holds as well 100 km from its position', () => {
  const simulation = createSimulation({ sleeping: false });
  simulation.addCollider({ shape: 'plane', normal: [0.28, 0.96, 0], position: [96_000, -28_000, 0] });
  const cloth = addSheet(simulation, 0.3, 6, 0.1);
  run(simulation, 2);
  for (const { x, y } of pointsOf(cloth)) expect(0.28 * x + 0.96 * y).toBeCloseTo(0.005, 4);
  expect(fastest(cloth)).toBeLessThan(0.001);
});

test('a weight off the centre is reported as a torque, summed over the ticks of one call', () => {
  const simulation = createSimulation();
  const floor = simulation.addCollider({ shape: 'plane', position: [-3, 0, 0] });
  const cloth = addSheet(simulation, 0.3, 6, 0.005);
  for (const asleep of [false, true]) {
    simulation.advance(3.001 / 60);
    expect(cloth.asleep).toBe(asleep);
    expect(floor.angularImpulse.z / (-3 * cloth.mass * G * (3 / 60))).toBeCloseTo(1, 2);
    run(simulation, 2);
  }
});

test('a sleeping cloth falls when its support is removed', () => {
  const simulation = createSimulation();
  const table = simulation.addCollider({ shape: 'box', size: [1, 0.2, 1] });
  const cloth = addSheet(simulation, 0.3, 6, 0.11);
  run(simulation, 2);
  expect(cloth.asleep).toBe(true);
  table.remove();
  run(simulation, 1);
  expect(meanOf(pointsOf(cloth)).y).toBeLessThan(-0.5);
});

test.each([
  [{ layer: 2 }, { mask: 1 }, false],
  [{ mask: 2 }, { layer: 1 }, false],
  [{ layer: 6, mask: 1 << 31 }, { layer: 1 << 31, mask: 4 }, true],
])('a floor with %o and a cloth with %o collide: %s', (floor, def, collides) => {
  const simulation = createSimulation();
  simulation.addCollider({ shape: 'plane', ...floor });
  const cloth = addSheet(simulation, 0.3, 4, 0.05, def);
  run(simulation, 0.5);
  expect(meanOf(pointsOf(cloth)).y > 0).toBe(collides);
});

test('a collider that is resized holds at its new size', () => {
  const simulation = createSimulation();
  const table = simulation.addCollider({ shape: 'box', size: [1, 0.4, 1] });
  const cloth = addSheet(simulation, 0.3, 6, 0.21);
  run(simulation, 2);
  table.set({ shape: 'cylinder', radius: 1, height: 0.2 });
  run(simulation, 1);
  expect(meanOf(pointsOf(cloth)).y).toBeCloseTo(0.105, 3);
});
