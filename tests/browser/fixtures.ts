/** Playwright's `test`, which also fails on any console error, uncaught error or request off the machine. */
import { test as base, expect } from '@playwright/test';
import { watchPages } from '../../scripts/watch-page.js';

/** A test that provokes an error on purpose takes `problems`, checks it, and empties it. */
export const test = base.extend<{ problems: string[] }>({
  problems: [
    async ({ context }, use) => {
      const problems = await watchPages(context);
      await use(problems);
      expect(problems).toEqual([]);
    },
    { auto: true },
  ],
});

export { expect };
