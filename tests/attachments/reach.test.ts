/** A tied collider that is teleported beyond its rope. */
import { expect, test } from 'vitest';
import { cords, createSimulation, line } from '../../src/index.js';
import { distance, G, pointsOf, run, tie, tripleOf } from '../ropes/measure.js';

function hang() {
  const simulation = createSimulation();
  const rope = simulation.addRope({ mesh: line({ from: [0, 4, 0], to: [0, 2, 0], points: 20 }), pins: [0] });
  const crate = simulation.addCollider({
    shape: 'box',
    size: [0.4, 0.4, 0.4],
    mass: 20,
    position: [0, 1.8, 0],
  });
  tie(simulation, rope, crate, [0, 2, 0]);
  run(simulation, 0.3);
  return { simulation, rope, crate };
}

test.each([
  [0, 0.8, 0],
  [5, 3.8, 0],
  [20, 2, 3],
])('a crate that is teleported to %d, %d, %d goes as far as its rope lets it, and is not flung', (...to) => {
  const { simulation, crate } = hang();
  crate.teleport(to);
  simulation.step();
  expect(distance(tripleOf(crate.position), [0, 3.8, 0])).toBeCloseTo(2, 1);
  const fall = crate.position.y - 1.8 + 0.02;
  run(simulation, 1, () =>
    expect(Math.hypot(...tripleOf(crate.velocity))).toBeLessThan(Math.sqrt(2 * G * fall)),
  );
});

test('it goes the whole way if its rope is teleported too', () => {
  const { simulation, rope, crate } = hang();
  crate.teleport([30, 1.8, 0]);
  rope.teleport([30, 3, 0]);
  run(simulation, 0.2);
  expect(distance(tripleOf(crate.position), [30, 1.8, 0])).toBeLessThan(0.01);
});

test('a new collider has not teleported: an attachment that is too short draws it in', () => {
  const simulation = createSimulation({ gravity: [0, 0, 0] });
  const ball = simulation.addCollider({ shape: 'sphere', radius: 0.1, mass: 1, position: [3, 0, 0] });
  const anchor = simulation.addAnchor();
  simulation.attach({ a: { to: anchor, point: [0, 0, 0] }, b: { to: ball, point: [3, 0, 0] }, length: 1 });
  simulation.step();
  expect(ball.position.x).toBeGreaterThan(2.9);
});

test('a chain stays on its beam when its load is teleported, though friction bears much of that load', () => {
  const simulation = createSimulation();
  simulation.addCollider({ shape: 'box', size: [0.2, 0.2, 4], friction: 0.5 });
  const corners = [
    [-0.11, -2, 0],
    [-0.11, 0.11, 0],
    [0.11, 0.11, 0],
    [0.11, -2, 0],
  ] as const;
  const positions = [70, 7, 70].flatMap((count, i) =>
    Array.from(line({ from: corners[i], to: corners[i + 1], points: count + 1 }).positions).slice(i && 3),
  );
  const chain = simulation.addRope({ mesh: { positions }, cord: cords.chain, pins: [0] });
  const lamp = simulation.addCollider({ shape: 'sphere', radius: 0.04, position: [0.11, -2.04, 0], mass: 3 });
  tie(simulation, chain, lamp, corners[3]);
  run(simulation, 1);
  lamp.teleport([1.1, -1, 0.2]);
  simulation.step();
  expect(pointsOf(chain.positions()).filter(([x, y]) => Math.max(Math.abs(x), Math.abs(y)) < 0.1)).toEqual(
    [],
  );
  expect(Math.max(...pointsOf(chain.positions()).map(([, y]) => y))).toBeGreaterThan(0.1);
});
