/** The same calls give the same bits, with wind, tearing and self-collision on. */
import { expect, test } from 'vitest';
import { buildStorm } from './storm.js';

const reference = buildStorm();
reference.runTo(0.5);
const halfway = reference.simulation.snapshot();
reference.finish();

test.each([30, 144])('at %i frames a second as at 60', (frameRate) => {
  const storm = buildStorm();
  storm.runTo(0.5, frameRate);
  storm.finish(frameRate);
  expect(storm.banner.pieces().length).toBeGreaterThan(1);
  expect(storm.simulation.time).toBe(1.5);
  expect(storm.bits()).toEqual(reference.bits());
});

test('from a snapshot as in one run', () => {
  const storm = buildStorm();
  storm.simulation.restore(halfway);
  storm.finish();
  expect(storm.bits()).toEqual(reference.bits());
});
