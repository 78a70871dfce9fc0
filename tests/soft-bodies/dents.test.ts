/** Clay keeps a dent and its volume, through cuts and snapshots, until it is reset. */
import { expect, test } from 'vitest';
import { box, createSimulation, solids } from '../../src/index.js';
import { along, enclosedVolume, run, slice } from '../support/deformation.js';

const SIDE = 0.3;
const heightOf = (body) => Math.max(...along(body.positions(), 1)) - Math.min(...along(body.positions(), 1));

/** Squeezes a weightless cube to a height between two slippery plates for a time, and lets it go. */
function pressed(solid, height, seconds = 0.5) {
  const simulation = createSimulation({ gravity: [0, 0, 0] });
  const mesh = box({ center: [0, SIDE / 2, 0], size: [SIDE, SIDE, SIDE], points: [4, 4, 4] });
  const body = simulation.addSoftBody({ mesh, solid: { ...solid, thickness: 0, damping: 5 }, tearing: 100 });
  const plates = [1, -1].map((y) =>
    simulation.addCollider({
      shape: 'plane',
      normal: [0, y, 0],
      position: [0, y > 0 ? 0 : SIDE, 0],
      friction: 0,
    }),
  );
  run(simulation, 0.2 + seconds, (time) =>
    plates[1].moveTo([0, SIDE + (height - SIDE) * Math.min(1, time / 0.2), 0]),
  );
  for (const plate of plates) plate.remove();
  run(simulation, 0.7);
  return { simulation, body };
}

test('clay springs back by its yield strain, and keeps its volume', () => {
  const { body } = pressed(solids.clay, 0.2);
  expect(heightOf(body) / 0.2 - 1).toBeCloseTo(solids.clay.yieldStrain!, 2);
  expect(enclosedVolume(body) / SIDE ** 3).toBeCloseTo(1, 2);
});

test('clay that is pressed by less than its yield strain has no dent', () => {
  expect(heightOf(pressed(solids.clay, 0.98 * SIDE).body) / SIDE).toBeCloseTo(1, 3);
});

test('a strain that is held becomes a dent at the rate of creep', () => {
  const { body } = pressed({ ...solids.clay, yieldStrain: 0, creep: 1 }, 0.9 * SIDE, 0.9);
  // The squeeze counts for half of its 0.2 s.
  expect((SIDE - heightOf(body)) / (0.1 * SIDE)).toBeCloseTo(1 - Math.exp(-1), 1);
});

test('a dent lasts through a cut and a snapshot, which replays exactly', () => {
  const { simulation, body } = pressed(solids.clay, 0.2);
  const height = heightOf(body);
  slice(simulation, 0, 0.03);
  run(simulation, 0.1);
  const copy = createSimulation();
  copy.restore(simulation.snapshot());
  for (const each of [simulation, copy]) run(each, 0.4);
  expect(body.pieces()).toHaveLength(2);
  expect(heightOf(body) / height).toBeCloseTo(1, 1);
  expect(copy.bodies[0].positions()).toEqual(body.positions());
});

test.each(['reset', 'restore'])('%s takes a dent out', (how) => {
  const simulation = createSimulation({ gravity: [0, 0, 0] });
  const body = simulation.addSoftBody({
    mesh: box({ size: [SIDE, SIDE, SIDE], points: [3, 3, 3] }),
    solid: solids.clay,
  });
  const before = simulation.snapshot();
  body.setPositions(body.positions().map((part, i) => part * (i % 3 === 1 ? 0.64 : 1.25)));
  run(simulation, 0.3);
  expect(heightOf(body)).toBeLessThan(0.95 * SIDE);
  if (how === 'reset') body.reset();
  else simulation.restore(before);
  run(simulation, 0.3);
  expect(heightOf(body) / SIDE).toBeCloseTo(1, 4);
});
