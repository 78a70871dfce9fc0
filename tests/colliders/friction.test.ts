/** Coulomb friction, on the motion relative to the collider. */
import { describe, expect, test } from 'vitest';
import { box, createSimulation } from '../../src/index.js';
import type { Body, Simulation } from '../../src/index.js';
import { addSheet, G, meanOf, pointsOf, run } from './scenes.js';
import { vectorsOf } from './shapes.js';

const SLOPE = (20 * Math.PI) / 180;
const TILT: [number, number, number, number] = [0, 0, -Math.sin(SLOPE / 2), Math.cos(SLOPE / 2)];
const ramp = { positions: [-9, 0, -9, 9, 0, -9, 9, 0, 9, -9, 0, 9], indices: [0, 1, 2, 0, 2, 3] };
const velocityOf = (body: Body) => meanOf(vectorsOf(body.velocities()));

const BODIES = {
  cloth: (simulation: Simulation, friction: number) =>
    addSheet(simulation, 0.4, 6, 0.005, { rotation: TILT, fabric: { friction, damping: 0 } }),
  jelly: (simulation: Simulation, friction: number) =>
    simulation.addSoftBody({
      mesh: box({ center: [0, 0.055, 0], size: [0.3, 0.1, 0.3], points: [4, 2, 4] }),
      rotation: TILT,
      solid: { friction, damping: 0 },
    }),
};

describe.each([
  ['cloth', 5, 'plane'],
  ['cloth', 20, 'plane'],
  ['jelly', 5, 'plane'],
  ['jelly', 20, 'plane'],
  ['cloth', 10, 'mesh'],
] as const)('on a 20° slope, %s at %i substeps on a %s', (kind, substeps, shape) => {
  /** The two coefficients differ, and have `friction` as their geometric mean. */
  function place(friction: number) {
    const simulation = createSimulation({ substeps, airDensity: 0, sleeping: false });
    simulation.addCollider({
      ...(shape === 'mesh' ? { shape, mesh: ramp } : { shape }),
      rotation: TILT,
      friction: 4 * friction,
    });
    const body = BODIES[kind](simulation, friction / 4);
    run(simulation, 0.5);
    return { simulation, body };
  }

  test('stays put with friction 0.5', () => {
    const { simulation, body } = place(0.5);
    const start = meanOf(pointsOf(body));
    run(simulation, 2);
    expect(meanOf(pointsOf(body)).subtract(start).length()).toBeLessThan(5e-4);
  });

  test('slides at g (sin θ − μ cos θ) with friction 0.2', () => {
    const { simulation, body } = place(0.2);
    const start = velocityOf(body);
    run(simulation, 1);
    const acceleration = velocityOf(body).subtract(start).length();
    expect(acceleration / (G * (Math.sin(SLOPE) - 0.2 * Math.cos(SLOPE)))).toBeCloseTo(1, 1);
  });
});

test('a moving floor speeds cloth up at μ g, until it moves with the floor', () => {
  const simulation = createSimulation({ airDensity: 0 });
  const floor = simulation.addCollider({ shape: 'plane' });
  const cloth = addSheet(simulation, 0.4, 6, 0.005, { fabric: { damping: 0 } });
  for (let tick = 1; tick <= 60; tick++) {
    floor.moveTo([(2 * tick) / 60, 0, 0]);
    simulation.step();
    expect(velocityOf(cloth).x).toBeCloseTo(Math.min(2, (0.5 * G * tick) / 60), 1);
  }
});

test.each([
  [0.5, 1],
  [0, 0],
])('a sphere with friction %f that turns by 1 rad carries cloth round by %f', (friction, carried) => {
  const simulation = createSimulation({ airDensity: 0 });
  const sphere = simulation.addCollider({ shape: 'sphere', radius: 0.3, friction });
  const cloth = addSheet(simulation, 0.3, 9, 0.305, { fabric: { damping: 2 } });
  const bearing = () => {
    const across = pointsOf(cloth)[44].subtract(pointsOf(cloth)[36]);
    return Math.atan2(-across.z, across.x);
  };
  // It starts and stops smoothly, since friction allows only so much acceleration.
  run(simulation, 1, (time) => {
    const half = (1 - Math.cos(Math.PI * time)) / 4;
    sphere.moveTo([0, 0, 0], [0, Math.sin(half), 0, Math.cos(half)]);
  });
  expect(Math.abs(bearing() - carried)).toBeLessThan(0.1);
});
