/** Props stay where they are put, and what is squeezed is held by friction. */
import { expect, test } from 'vitest';
import { createSimulation } from '../../src/index.js';
import type { Quat } from '../../src/index.js';
import { addCurtain, addSheet, G, meanForce, meanOf, pointsOf, run } from './scenes.js';
import { vectorOf } from './shapes.js';

const tilt = (angle: number): Quat => [0, 0, Math.sin(angle / 2), Math.cos(angle / 2)];

test('a box on a tablecloth does not creep', () => {
  const simulation = createSimulation({ sleeping: false });
  simulation.addCollider({ shape: 'box', size: [0.6, 0.06, 0.6], position: [0, -0.03, 0] });
  addSheet(simulation, 0.8, 17, 0.02);
  const box = simulation.addCollider({
    shape: 'box',
    size: [0.18, 0.18, 0.18],
    mass: 2,
    position: [0, 0.13, 0],
  });
  run(simulation, 2);
  const from = vectorOf(box.position);
  run(simulation, 3);
  expect(vectorOf(box.position).subtract(from).length()).toBeLessThan(3e-4);
});

test.each([
  [0.01, 0],
  [0.05, (5 / 7) * G * (0.05 - 0.02)],
])('on a slope of %f, a ball gains the speed that rolling resistance leaves it', (slope, acceleration) => {
  const simulation = createSimulation();
  simulation.addCollider({ shape: 'plane', rotation: tilt(slope) });
  const ball = simulation.addCollider({ shape: 'sphere', radius: 0.1, mass: 1, position: [0, 0.1, 0] });
  run(simulation, 2);
  const speed = vectorOf(ball.velocity).length();
  expect(Math.abs(speed - 2 * acceleration)).toBeLessThan(2e-5 + 0.1 * acceleration);
});

test('a box rides on a cloth that is pulled slowly, and the floor feels the friction of both', () => {
  const simulation = createSimulation();
  const floor = simulation.addCollider({ shape: 'plane' });
  const cloth = addSheet(simulation, 0.5, 11, 0.005);
  const hand = simulation.addAnchor();
  cloth.pin(({ x }) => x > 0.249, hand);
  const box = simulation.addCollider({
    shape: 'box',
    size: [0.28, 0.04, 0.28],
    mass: 1,
    friction: 1,
    position: [0, 0.03, 0],
  });
  run(simulation, 0.2);
  let force = 0;
  run(simulation, 2, (time) => {
    hand.moveTo([0.1 * time, 0, 0]);
    if (time > 1) force += floor.impulse.x;
  });
  expect(box.position.x).toBeGreaterThan(0.18);
  expect(force / (0.5 * (1 + cloth.mass) * G)).toBeCloseTo(1, 1);
});

test.each([
  [0.5, true],
  [0, false],
])('a clamp with friction %f holds a curtain: %s', (friction, holds) => {
  const simulation = createSimulation();
  const curtain = addCurtain(simulation, 14, { pins: [] });
  const jaws = [-1, 1].map((side) =>
    simulation.addCollider({
      shape: 'box',
      size: [1.2, 0.2, 0.1],
      friction,
      position: [0, 0.45, side * 0.053],
    }),
  );
  run(simulation, 0.5);
  const carried = -meanForce(simulation, jaws[0], 0.25).y - meanForce(simulation, jaws[1], 0.25).y;
  expect(meanOf(pointsOf(curtain)).y > -0.005).toBe(holds);
  expect(carried / (curtain.mass * G)).toBeCloseTo(Number(holds), 1);
});
