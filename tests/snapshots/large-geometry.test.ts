/** A snapshot names a collider's large mesh or heights, and copies small ones. */
import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import { describe, expect, test } from 'vitest';
import { createSimulation, grid } from '../../src/index.js';
import type { ColliderShape, Simulation } from '../../src/index.js';

const square = (size: number, points: number, y: number) =>
  grid({ origin: [-size / 2, y, -size / 2], u: [size, 0, 0], v: [0, 0, size], points: [points, points] });

const SHAPES = {
  mesh: (y: number, points = 80): ColliderShape => ({ shape: 'mesh', mesh: square(4, points, y) }),
  heightfield: (y: number, points = 200): ColliderShape => ({
    shape: 'heightfield',
    heights: new Float32Array(points * points).fill(y),
    points: [points, points],
    size: [4, 4],
  }),
};

function level(shape: ColliderShape) {
  const simulation = createSimulation();
  const ground = simulation.addCollider(shape);
  simulation.addCloth({ mesh: square(0.3, 4, 0.1) });
  return { simulation, ground };
}

function replay(simulation: Simulation, snapshot: Uint8Array) {
  simulation.restore(snapshot);
  for (let tick = 0; tick < 30; tick++) simulation.step();
  return [...simulation.bodies[0].positions()];
}

describe.each(Object.entries(SHAPES))('a %s', (_, shapeAt) => {
  const original = level(shapeAt(0)).simulation;
  const saved = original.snapshot();
  const landed = replay(original, saved);

  test('adds little to a snapshot, which opens after the same set-up', () => {
    expect(saved.length).toBeLessThan(10_000);
    expect(landed[1]).toBeCloseTo(0.005, 3);
    expect(replay(level(shapeAt(0)).simulation, saved)).toEqual(landed);
  });

  test.each(['removed', 'changed'])('comes back after it was %s, in any such simulation', (how) => {
    const { simulation, ground } = level(shapeAt(0));
    if (how === 'removed') ground.remove();
    else ground.set(shapeAt(-1));
    simulation.step();
    expect(replay(simulation, saved)).toEqual(landed);
    expect(ground.alive).toBe(true);
  });

  test('is missed by a simulation that had other ground, which stays as it was', () => {
    const { simulation } = level(shapeAt(1e-3));
    const before = simulation.snapshot();
    expect(() => simulation.restore(saved)).toThrow(/large mesh or height field/);
    expect(simulation.snapshot()).toEqual(before);
  });

  test('opens in an empty simulation if it is small, or the snapshot is standalone', () => {
    const standalone = level(shapeAt(0)).simulation.snapshot({ standalone: true });
    expect(replay(createSimulation(), standalone)).toEqual(landed);
    expect(replay(createSimulation(), level(shapeAt(0, 20)).simulation.snapshot())[1]).toBeCloseTo(0.005, 3);
  });
});

test('large geometry lasts as long as a snapshot that names it, and no longer', async () => {
  setFlagsFromString('--expose-gc');
  const { simulation, ground } = level(SHAPES.heightfield(1));
  const kept = simulation.snapshot();
  ground.set(SHAPES.heightfield(2) as any);
  const copy = simulation.snapshot().slice();
  // More than the 64 MiB that are kept in any case.
  for (let y = 3; y < 13; y++) ground.set(SHAPES.heightfield(y, 1000) as any);
  await new Promise((resolve) => setTimeout(resolve));
  runInNewContext('gc')();
  expect(() => simulation.restore(copy)).toThrow('that this simulation does not have');
  simulation.restore(kept);
  expect((ground.settings as any).heights[0]).toBe(1);
});
