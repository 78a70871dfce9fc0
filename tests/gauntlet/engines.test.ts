/** The gauntlet, with a rigid-body engine's floor, scenery and weights. `GAUNTLET_SEED` plays that one seed instead. */
import { describe, expect, test } from 'vitest';
import { havok } from '../rigid/havok.js';
import { rapier } from '../rigid/rapier.js';
import { play, report } from './play.js';

const { GAUNTLET_SEED } = process.env;
/** About 1 s of processor time on each engine. */
const seeds = GAUNTLET_SEED ? [Number(GAUNTLET_SEED)] : [1, 2, 4];

test.each([
  ['a bar whose inertia is raised as it lands is not thrown off the floor', 1000014],
  ['a loaded string that is hooked round a bungee does not cut through it', 1000495],
  ['a chain does not get through cloth where two bodies press them together', 1000070],
  ['a bar that is knocked into the air takes its banner along', 1000072],
  ["a point of an overstretched jelly is not let through the engine's floor", 1000596],
  ['a tip that lands on crumpled cloth is not thrown', 1000234],
])('%s', (_, seed) => {
  const failure = play(seed, undefined, undefined, havok);
  if (failure) expect.fail(report(failure, 'engines'));
});

test("cloth does not get under the end of the engine's ridge", () => {
  const failure = play(1000522, undefined, undefined, rapier);
  if (failure) expect.fail(report(failure, 'engines'));
});

describe.each(Object.entries({ rapier, havok }))('on %s', (_, engine) => {
  test.each(seeds)('the scene of seed %i breaks no law', (seed) => {
    const failure = play(seed, undefined, undefined, engine);
    if (failure) expect.fail(report(failure, 'engines'));
  });
});
