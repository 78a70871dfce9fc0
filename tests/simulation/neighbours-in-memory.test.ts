/** A body's kernels stay inside its own memory, wherever the bodies before it left its arrays. */
import { expect, test } from 'vitest';
import { box, createSimulation, grid } from '../../src/index.js';

function dropJelly(clothPoints?: number) {
  const simulation = createSimulation();
  if (clothPoints) {
    const mesh = grid({ origin: [9, 0, 0], u: [1, 0, 0], v: [0, -1, 0], points: [clothPoints, clothPoints] });
    simulation.addCloth({ mesh, pins: [0] });
  }
  const jelly = simulation.addSoftBody({
    mesh: box({ size: [0.3, 0.3, 0.3], points: [5, 5, 5] }),
    pins: [0],
  });
  for (let tick = 0; tick < 3; tick++) simulation.step();
  return jelly.positions();
}

test.each([8, 16, 24, 40])('a jelly moves the same beside a distant cloth of %i points a side', (points) => {
  expect(dropJelly(points)).toEqual(dropJelly());
});
