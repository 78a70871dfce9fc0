import { buildStorm } from '../snapshots/storm.js';
import { expect, test } from './fixtures.js';

test('Chromium gives the bits that Node gives, from the start and from a snapshot taken in Node', async ({
  page,
}) => {
  const storm = buildStorm();
  storm.runTo(0.5);
  const halfway = [...storm.simulation.snapshot()];
  storm.finish();
  expect(storm.banner.pieces().length).toBeGreaterThan(1);

  await page.route('**/blank.html', (route) =>
    route.fulfill({ contentType: 'text/html', body: '<link rel="icon" href="data:,">' }),
  );
  await page.goto('/blank.html');
  const inChromium = await page.evaluate(
    async ({ entry, bytes }) => {
      const { buildStorm: build } = await import(entry);
      const [whole, resumed] = [build(), build()];
      whole.runTo(0.5);
      const snapshot = [...whole.simulation.snapshot()];
      resumed.simulation.restore(new Uint8Array(bytes));
      for (const each of [whole, resumed]) each.finish();
      return { snapshot, whole: whole.bits(), resumed: resumed.bits() };
    },
    { entry: '/storm.js', bytes: halfway },
  );
  expect(inChromium.whole).toEqual(storm.bits());
  expect(inChromium.resumed).toEqual(storm.bits());
  expect(inChromium.snapshot.join()).toBe(halfway.join());
});
