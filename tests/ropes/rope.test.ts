import { describe, expect, test } from 'vitest';
import { cords, createSimulation, line } from '../../src/index.js';
import { checkTopology } from '../support/topology.js';
import { distance, G, lengthOf, lowest, pointsOf, run } from './measure.js';

const upright = (points: number) => line({ from: [0, 2, 0], to: [0, 1, 0], points });

describe('line()', () => {
  test.each([
    [[1, 0, 0], undefined],
    [[1, 0.5, 1], 4],
    [[0, -1, 0], 1.1],
    [[0, 0, 0], 1],
  ] as const)('to %j with length %s has even segments that add up to it', (to, length) => {
    const points = pointsOf(line({ from: [0, 0, 0], to, points: 12, length }).positions);
    expect([points[0], points[11]]).toEqual([[0, 0, 0], to]);
    for (let i = 0; i < 11; i++) expect(11 * distance(points[i], points[i + 1])).toBeCloseTo(length ?? 1, 8);
  });

  test('refuses a length that cannot reach, and a rope refuses a segment of no length', () => {
    expect(() => line({ from: [0, 0, 0], to: [2, 0, 0], points: 5, length: 1 })).toThrow(
      /length .* at least the 2 m/,
    );
    const mesh = { positions: [0, 0, 0, 1, 0, 0, 1, 0, 0] };
    expect(() => createSimulation().addRope({ mesh })).toThrow(/points 1 and 2 at the same place/);
  });
});

test.each(['string', 'rope', 'chain'] as const)('%s hangs in a catenary, and weighs its length', (name) => {
  // y = a cosh(x / a), between x = ±1.
  const a = 0.9;
  const length = 2 * a * Math.sinh(1 / a);
  const simulation = createSimulation();
  const mesh = line({ from: [-1, 0, 0], to: [1, 0, 0], points: 41, length });
  const rope = simulation.addRope({ mesh, pins: [0, 40], cord: cords[name] });
  expect(simulation.settle()).toBe(true);
  const sag = a * (Math.cosh(1 / a) - 1);
  for (const [x, y] of pointsOf(rope.positions()))
    expect(Math.abs(y + sag - a * (Math.cosh(x / a) - 1))).toBeLessThan(0.02 * sag);
  expect(rope.mass / (cords[name].density * length)).toBeCloseTo(1, 5);
  expect(rope.kind).toBe('rope');
});

test.each([5, 60])('a cord of %i points stretches under its own weight by ρ g L² / 2 EA', (points) => {
  const simulation = createSimulation();
  const rope = simulation.addRope({
    mesh: upright(points),
    pins: [0],
    cord: { density: 1, stiffness: 50, damping: 8 },
  });
  run(simulation, 4);
  expect((lengthOf(rope) - 1) / (G / 100)).toBeCloseTo(1, 2);
});

test('a stiff cord droops from a clamp by ρ g L⁴ / 8 EI', () => {
  const simulation = createSimulation();
  const mesh = line({ from: [-0.0125, 0, 0], to: [1, 0, 0], points: 41 });
  const rope = simulation.addRope({
    mesh,
    pins: [0, 1],
    cord: { density: 0.1, flexuralRigidity: 2, damping: 8 },
  });
  run(simulation, 4);
  expect(-lowest(rope) / ((0.1 * G) / 16)).toBeCloseTo(1, 1);
});

test('a falling chain that cracks like a whip keeps its length', () => {
  const simulation = createSimulation();
  const mesh = line({ from: [0, 2, 0], to: [0.1, 2, 0], points: 64, length: 2 });
  const rope = simulation.addRope({ mesh, pins: [0], cord: cords.chain });
  run(simulation, 3, () => expect(lengthOf(rope)).toBeCloseTo(2, 2));
});

test('a rope in wind leans until the drag across it equals its weight across it', () => {
  const simulation = createSimulation();
  const cord = { ...cords.rope, skinDrag: 0, damping: 3 };
  const rope = simulation.addRope({ mesh: upright(20), pins: [0], cord });
  simulation.addWind({ velocity: [10, 0, 0], turbulence: 0 });
  run(simulation, 6);
  const [sine, y] = pointsOf(rope.positions())[19];
  const drag = simulation.settings.airDensity * cord.drag * cord.thickness * (10 * (2 - y)) ** 2;
  expect(drag / (cord.density * G * sine)).toBeCloseTo(1, 1);
});

test('a rope lies on the floor at its radius, and sleeps', () => {
  const simulation = createSimulation();
  simulation.addCollider({ shape: 'plane' });
  const rope = simulation.addRope({ mesh: line({ from: [0, 0.2, 0], to: [1, 0.3, 0], points: 20 }) });
  run(simulation, 4);
  for (const [, y] of pointsOf(rope.positions())) expect(y).toBeCloseTo(cords.rope.thickness, 3);
  expect(rope.asleep).toBe(true);
});

test('a plumb rope that is dropped on the floor buckles, and lies there at its whole length', () => {
  const simulation = createSimulation();
  simulation.addCollider({ shape: 'plane' });
  const rope = simulation.addRope({ mesh: line({ from: [0, 1.2, 0], to: [0, 0.2, 0], points: 21 }) });
  run(simulation, 3);
  expect(Math.max(...pointsOf(rope.positions()).map(([, y]) => y))).toBeLessThan(0.06);
  expect(lengthOf(rope)).toBeCloseTo(1, 1);
});

test.each(['rope', 'string', 'chain'] as const)(
  'a brittle %s does not tear as it piles up on the floor',
  (name) => {
    for (const tickRate of [30, 60]) {
      const simulation = createSimulation({ tickRate });
      simulation.addCollider({ shape: 'plane' });
      const mesh = line({ from: [0, 5.5, 0], to: [0.1, 0.5, 0], points: 101 });
      const rope = simulation.addRope({ mesh, cord: cords[name], tearing: 1.1 });
      run(simulation, 1.5);
      expect(rope.pieces()).toHaveLength(1);
    }
  },
);

test.each(['rope', 'string', 'chain'] as const)(
  'the pieces of a torn %s do not tear as they recoil',
  (name) => {
    for (const points of [11, 21, 31, 41]) {
      const simulation = createSimulation();
      const rope = simulation.addRope({ mesh: upright(points), pins: [0], tearing: 1.1, cord: cords[name] });
      const hand = simulation.addAnchor();
      rope.pin([points - 1], hand);
      run(simulation, 1, (tick) => hand.moveTo([0, -tick / 120, 0]));
      expect(rope.pieces()).toHaveLength(2);
    }
  },
);

test.each(['rope', 'bungee'] as const)('%s that is pulled past its tear ratio parts once', (name) => {
  const simulation = createSimulation();
  const rope = simulation.addRope({ mesh: upright(21), pins: [0], tearing: 1.5, cord: cords[name] });
  const hand = simulation.addAnchor();
  rope.pin([20], hand);
  const pulls: number[] = [];
  simulation.on('tear', () => pulls.push(-hand.position.y));
  run(simulation, 2, (tick) => hand.moveTo([0, -tick / 120, 0]));
  expect(pulls).toHaveLength(1);
  expect(pulls[0]).toBeCloseTo(0.5, 1);
  expect(rope.pieces()).toHaveLength(2);
  checkTopology(rope);
});

test('a cut parts a rope within a segment of the blade, keeps its mass, and is mended by reset()', () => {
  const simulation = createSimulation();
  const rope = simulation.addRope({ mesh: upright(21), pins: [0], tearing: true });
  const { mass } = rope;
  simulation.cut([1, 1.42, -1], [1, 1.42, 1], [2, 1.42, 0]);
  expect(rope.pieces()).toHaveLength(1);
  run(simulation, 0.1, () => simulation.cut([-1, 1.42, -1], [-1, 1.42, 1], [2, 1.42, 0]));
  run(simulation, 0.5);
  const [held, fallen, ...others] = rope.pieces();
  expect(others).toEqual([]);
  const points = pointsOf(rope.positions());
  expect(points[held.at(-1)!][1]).toBeCloseTo(1.4, 2);
  expect(points[fallen[0]][1]).toBeLessThan(0.5);
  expect(rope.mass).toBeCloseTo(mass, 6);
  rope.reset();
  expect(rope.pieces()).toHaveLength(1);
});

test('a chain that is pinned at neighbouring points hangs from them', () => {
  const simulation = createSimulation();
  const mesh = line({ from: [0, 0, 0], to: [0, -1, 0], points: 11 });
  const chain = simulation.addRope({ mesh, cord: { stiffness: Infinity }, pins: [0, 1] });
  let faults = 0;
  simulation.on('fault', () => faults++);
  for (let tick = 0; tick < 10; tick++) simulation.step();
  expect(faults).toBe(0);
  expect(chain.motion().position.y).toBeCloseTo(-0.5, 3);
});
