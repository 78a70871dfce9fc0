/** A solid's material is its own: the mesh, the tick rate and sleeping do not change it. */
import { expect, test } from 'vitest';
import { box, createSimulation, solids } from '../../src/index.js';
import { along, mean, steps } from '../support/sheets.js';

const centerOf = (body, axis) => mean(along(body.positions(), axis));

function onFloor(settings, def) {
  const simulation = createSimulation(settings);
  simulation.addCollider({ shape: 'plane' });
  return { simulation, body: simulation.addSoftBody(def) };
}

/** The value of `read` after each of some ticks. */
const record = (simulation, ticks, read) =>
  Array.from({ length: Math.round(ticks) }, () => (simulation.step(), read()));

test('rubber sinks as far under its weight with 5 points a side as with 10', () => {
  const [coarse, fine] = [5, 10].map((n) => {
    const { simulation, body } = onFloor(
      {},
      {
        mesh: box({ center: [0, 0.5, 0], size: [1, 1, 1], points: [n, n, n] }),
        solid: { ...solids.rubber, thickness: 0, friction: 0, damping: 10 },
      },
    );
    steps(simulation, 90);
    return 0.5 - centerOf(body, 1);
  });
  expect(Math.abs(fine / coarse - 1)).toBeLessThan(0.12);
});

test('a post sways as far whether or not it may sleep', () => {
  const [sleepy, wakeful] = [true, false].map((sleeping) => {
    const simulation = createSimulation({ sleeping });
    const body = simulation.addSoftBody({
      mesh: box({ center: [0, 0.4, 0], size: [0.2, 0.8, 0.2], points: [3, 9, 3] }),
      solid: solids.rubber,
      pins: (p) => p.y < 1e-3,
    });
    body.applyImpulse([0.1 * body.mass, 0, 0]);
    steps(simulation, 45);
    return Math.max(...record(simulation, 120, () => centerOf(body, 0)));
  });
  expect(wakeful).toBeGreaterThan(1e-3);
  expect(sleepy / wakeful).toBeCloseTo(1, 2);
});

test('rubber bounces as high at 30 ticks a second as at 120', () => {
  const [slow, fast] = [30, 120].map((tickRate) => {
    const { simulation, body } = onFloor(
      { tickRate },
      {
        mesh: box({ size: [0.3, 0.3, 0.3], points: [6, 6, 6] }),
        position: [0, 1.2, 0],
        solid: solids.rubber,
      },
    );
    steps(simulation, 0.6 * tickRate);
    return Math.max(...record(simulation, 0.5 * tickRate, () => centerOf(body, 1) - 0.15));
  });
  expect(fast).toBeGreaterThan(0.1);
  expect(Math.abs(slow / fast - 1)).toBeLessThan(0.2);
});
