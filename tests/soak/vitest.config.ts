/** `npm run soak`: the random tests at length, and the checks that take too long for `npm test`. */
import { defineConfig } from 'vitest/config';

const { SOAK_SEED = '1', SOAK_TIMES = '100', SOAK_SECONDS = '120' } = process.env;

export default defineConfig({
  test: {
    include: [
      'tests/soak/*.soak.ts',
      'tests/robustness/{random-calls,energy}.test.ts',
      'tests/scenes/minute.test.ts',
      'tests/tearing/recooking.test.ts',
      'tests/snapshots/{random-replay,damage}.test.ts',
    ],
    env: { SOAK_SEED, SOAK_TIMES, SOAK_SECONDS },
    execArgv: ['--expose-gc'],
    maxWorkers: '100%',
    testTimeout: 3_600_000,
  },
});
