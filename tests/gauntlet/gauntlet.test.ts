/** Random scenes break no law of physics. `GAUNTLET_SEED` plays that one seed instead, and the soak plays many more. */
import { expect, test } from 'vitest';
import { fromAfar } from './afar.js';
import { play, report } from './play.js';

/** About 15 s of processor time. */
const SCENES = 100;

const { GAUNTLET_SEED } = process.env;
const seeds = GAUNTLET_SEED ? [Number(GAUNTLET_SEED)] : Array.from({ length: SCENES }, (_, i) => i + 1);

test.each(seeds)('the scene of seed %i breaks no law', (seed) => {
  expect(seed, 'GAUNTLET_SEED').toSatisfy(Number.isInteger);
  const failure = play(seed);
  if (failure) expect.fail(report(failure));
});

test.each(seeds.slice(0, 15))('the scene of seed %i breaks none with a level of detail', (seed) => {
  const failure = play(seed, undefined, fromAfar);
  if (failure) expect.fail(report(failure));
});

test('torn scraps that are linked together come to rest', () => {
  const failure = play(1000639);
  if (failure) expect.fail(report(failure));
});

test.each([1000216, 1000455])(
  'a tip that levers a particle up does not fling it into the collider (seed %i)',
  (seed) => {
    const failure = play(seed);
    if (failure) expect.fail(report(failure));
  },
);
