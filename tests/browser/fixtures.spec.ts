/** The guard that every browser test runs under does notice a page's errors. */
import { expect, test } from './fixtures.js';

test('a console error and an uncaught error are both reported', async ({ page, problems }) => {
  await page.setContent('<script>console.error("logged"); throw new Error("thrown")</script>');
  await expect.poll(() => problems.length).toBe(2);
  expect(problems.splice(0).join()).toMatch(/logged.*thrown/s);
});
