import { expect, test } from 'vitest';
import { play, report } from '../gauntlet/play.js';
import { havok } from '../rigid/havok.js';
import { rapier } from '../rigid/rapier.js';

/** Each `SOAK_SEED` has a run of this many seeds to itself. The quick run's come before the first. */
const STRIDE = 1_000_000;

const WEIGHTS = Object.entries({ Billow: undefined, Rapier: rapier, Havok: havok });

test.each(WEIGHTS)(
  "random scenes with %s's weights break no law, for as long as the soak lasts",
  (name, engine) => {
    const first = STRIDE * Number(process.env.SOAK_SEED);
    const end = performance.now() + 1000 * Number(process.env.SOAK_SECONDS);
    const reports: string[] = [];
    let played = 0;
    for (; performance.now() < end; played++) {
      const failure = play(first + played, undefined, undefined, engine);
      if (failure) reports.push(report(failure, engine && 'engines'));
    }
    process.stdout.write(
      `Gauntlet on ${name}: ${reports.length} of ${played} scenes fail, from seed ${first}\n`,
    );
    expect(played).toBeGreaterThan(0);
    if (reports.length) expect.fail(reports.join('\n\n'));
  },
);
