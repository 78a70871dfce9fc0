import { expect, test } from 'vitest';
import { fromAfar } from '../gauntlet/afar.js';
import { onHair } from '../gauntlet/hair.js';
import { play, report } from '../gauntlet/play.js';
import { havok } from '../rigid/havok.js';
import { rapier } from '../rigid/rapier.js';

/** Each `SOAK_SEED` has a run of this many seeds to itself. The quick run's come before the first. */
const STRIDE = 1_000_000;

const RUNS = [
  { name: "Billow's weights" },
  { name: "Rapier's weights", engine: rapier, file: 'engines' },
  { name: "Havok's weights", engine: havok, file: 'engines' },
  { name: 'a level of detail', laws: fromAfar },
  { name: 'hair', script: onHair, file: 'hair' },
];

test.each(RUNS)(
  'random scenes with $name break no law, for as long as the soak lasts',
  ({ name, engine, script, file, laws }) => {
    const first = STRIDE * Number(process.env.SOAK_SEED);
    const end = performance.now() + 1000 * Number(process.env.SOAK_SECONDS);
    const reports: string[] = [];
    let played = 0;
    for (; performance.now() < end; played++) {
      const failure = play(first + played, script, laws, engine);
      if (failure) reports.push(report(failure, file));
    }
    process.stdout.write(
      `Gauntlet with ${name}: ${reports.length} of ${played} scenes fail, from seed ${first}\n`,
    );
    expect(played).toBeGreaterThan(0);
    if (reports.length) expect.fail(reports.join('\n\n'));
  },
);
