import { expect, test } from './fixtures.js';

const ISOLATION = {
  'Cross-Origin-Opener-Policy': 'same-origin',
  'Cross-Origin-Embedder-Policy': 'require-corp',
};

/** Opens a blank page of the test server with these headers, and runs a row of banners on one thread and on two. */
async function runBanners(page, headers) {
  await page.route('**/threads.html', (route) =>
    route.fulfill({ contentType: 'text/html', body: '<link rel="icon" href="data:,">', headers }),
  );
  await page.goto('/threads.html');
  return page.evaluate(async (entry) => {
    const { createSimulation, grid } = await import(entry);
    const run = async (threads) => {
      const simulation = createSimulation({ threads });
      const threading = await simulation.threading;
      simulation.addWind({ velocity: [1, 0, 4] });
      for (let i = 0; i < 24; i++) {
        simulation.addCloth({
          mesh: grid({ origin: [3 * i, 0, 0], u: [1, 0, 0], v: [0, -1, 0], points: [12, 12] }),
          pins: [0, 11],
        });
      }
      for (let tick = 0; tick < 60; tick++) simulation.step();
      const positions = simulation.bodies.flatMap((body) => [...body.drawnPositions()]);
      simulation.dispose();
      return { threading, positions };
    };
    return [await run(1), await run(2)];
  }, '/billow.js');
}

test('a cross-origin-isolated page gets two threads, and the same bits as one', async ({ page }) => {
  const [one, two] = await runBanners(page, ISOLATION);
  expect(two.threading).toEqual({ threads: 2 });
  expect(two.positions.join()).toBe(one.positions.join());
});

test('any other page gets one thread, and is told which headers it lacks', async ({ page }) => {
  const [one, two] = await runBanners(page, {});
  expect(two.threading).toEqual({
    threads: 1,
    reason: expect.stringContaining('Cross-Origin-Embedder-Policy'),
  });
  expect(two.positions.join()).toBe(one.positions.join());
});
