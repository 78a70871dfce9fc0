import { expect, test } from 'vitest';
import { onHair } from './hair.js';
import { play, report } from './play.js';

/** In seed 69, a ring of chains swings down until its bones are crushed. */
const { GAUNTLET_SEED } = process.env;
const seeds = GAUNTLET_SEED ? [Number(GAUNTLET_SEED)] : [...Array(10).keys(), 69];

test.each(seeds)('what falls on hair in the scene of seed %i breaks no law', (seed) => {
  const failure = play(seed, onHair);
  if (failure) expect.fail(report(failure, 'hair'));
});
