import { expect, test } from 'vitest';
import { createSimulation, shiftingWind } from '../../src/index.js';
import { largestGap, level, lowest, meanStrain, steps, weightless } from '../support/sheets.js';

function windyScene() {
  const simulation = createSimulation();
  simulation
    .addWind({ velocity: shiftingWind({ maxSpeed: 6 }) })
    .gust({ delay: 0.3, duration: 1, velocity: [0, 0, 9] });
  return { simulation, body: simulation.addCloth({ mesh: level(12), pins: [0, 11] }) };
}

test.each([30, 60, 144])('%i frames a second give the same state after the same ticks', (rate) => {
  const [stepped, framed] = [windyScene(), windyScene()];
  steps(stepped.simulation, 120);
  for (let frame = 0; frame < 2 * rate; frame++) framed.simulation.advance(1 / rate);
  expect(framed.simulation.time).toBe(2);
  expect(framed.body.positions()).toEqual(stepped.body.positions());
});

test('a frame of a whole second runs a tenth of one, and nothing explodes or falls through the floor', () => {
  const simulation = createSimulation();
  simulation.addCollider({ shape: 'plane' });
  const body = simulation.addCloth({ mesh: level(12, [0, 0.5, 0]) });
  for (let frame = 0; frame < 20; frame++) simulation.advance(1);
  expect(simulation.time).toBeCloseTo(2, 9);
  expect(lowest(body)).toBeCloseTo(0.005, 3);
  expect(meanStrain(body)).toBeLessThan(0.01);
});

test('the remainder blends what is drawn, so steady motion is drawn evenly at any frame rate', () => {
  const simulation = weightless();
  const body = simulation.addCloth({ mesh: level(2), velocity: [3, 0, 0], fabric: { damping: 0 } });
  simulation.advance(1 / 60);
  for (let frame = 1; frame < 100; frame++) {
    simulation.advance(1 / 144);
    expect(body.drawnPositions()[0]).toBeCloseTo((3 * frame) / 144, 4);
  }
  simulation.step();
  expect(largestGap(body.drawnPositions(), body.positions())).toBe(0);
});

test('time runs on unbroken when the tick rate changes', () => {
  const simulation = createSimulation();
  steps(simulation, 30);
  simulation.set({ tickRate: 100 });
  steps(simulation, 25);
  expect(simulation.time).toBe(0.75);
});
