/** A body takes a sudden change of size or stiffness at a pace that does not throw it or tear it. */
import { expect, test } from 'vitest';
import { box, createSimulation, grid, line, solids } from '../../src/index.js';
import { along, run } from '../support/deformation.js';

const mesh = box({ size: [0.3, 0.3, 0.3], points: [4, 4, 4] });
const heightOf = (body) => Math.max(...along(body.positions(), 1)) - Math.min(...along(body.positions(), 1));

function resting(solid = solids.jelly) {
  const simulation = createSimulation();
  simulation.addCollider({ shape: 'plane' });
  const body = simulation.addSoftBody({ mesh, position: [0, 0.155, 0], solid, tearing: 1.3 });
  run(simulation, 0.5);
  return { simulation, body };
}

test.each([
  ['jelly', { restScale: 2 }, 0.6],
  ['rubber', { restScale: 2 }, 0.6],
  // Eight times as dense, it sags by ρ g H² / 2 E.
  ['jelly', { restScale: 0.5 }, 0.15 - 0.011],
  ['jelly', { solid: { stiffness: 1e9 } }, 0.3],
  ['jelly', { solid: { density: 1 } }, 0.3],
])('resting %s that is given %j stays on the floor, whole, and falls asleep', (name, change, height) => {
  const { simulation, body } = resting(solids[name]);
  body.set(change);
  run(simulation, 2, () => expect(Math.min(...along(body.positions(), 1))).toBeLessThan(0.025));
  expect(Math.abs(heightOf(body) / height - 1)).toBeLessThan(0.04);
  expect([body.particleCount, simulation.stats.awakeBodies]).toEqual([64, 0]);
});

test('a change that is under way replays exactly, in the same simulation and in another', () => {
  const { simulation, body } = resting();
  body.set({ restScale: [2, 1, 1.5], solid: { stiffness: 1e7 } });
  run(simulation, 0.1);
  const snapshot = simulation.snapshot();
  run(simulation, 0.5);
  const expected = body.positions();
  for (const each of [simulation, createSimulation()]) {
    each.restore(snapshot);
    run(each, 0.5);
    expect(each.bodies[0].positions()).toEqual(expected);
  }
});

test('a body that the game scales together with its particles is at rest, and one that is reset grows again', () => {
  const simulation = createSimulation({ gravity: [0, 0, 0] });
  const body = simulation.addSoftBody({ mesh });
  body.set({ restScale: 3 });
  body.setPositions(body.positions().map((part) => 3 * part));
  run(simulation, 0.1, () => expect(heightOf(body)).toBeCloseTo(0.9, 4));
  body.reset();
  run(simulation, 1, () => expect(Math.max(...body.velocities())).toBeLessThan(1.5));
  expect(heightOf(body)).toBeCloseTo(0.9, 2);
});

test.each([0.1, 2])('hanging cloth and a rope that are scaled by %f at once do not tear', (restScale) => {
  const simulation = createSimulation();
  const sheet = grid({ u: [1, 0, 0], v: [0, -1, 0], points: [6, 6] });
  const string = line({ from: [5, 0, 0], to: [5, -1, 0], points: 11 });
  const cloth = simulation.addCloth({ mesh: sheet, pins: [2], tearing: 1.5 });
  const rope = simulation.addRope({ mesh: string, pins: [0], tearing: 1.5, cord: { damping: 5 } });
  for (const body of [cloth, rope]) body.set({ restScale });
  run(simulation, 1.5);
  expect([cloth.particleCount, rope.particleCount]).toEqual([36, 11]);
  expect(heightOf(rope) / restScale).toBeCloseTo(1, 1);
});
