/** The playground on a small screen, worked by a finger. */
import type { Page } from '@playwright/test';
import { expect, test } from './fixtures.js';
import { drag, onScreen, placeOf, row, type, visit, type Triple } from './playground.js';

/** The middle of the flag, which is 40 points by 29. */
const MIDDLE = 14 * 40 + 20;

/** The pairs of the page's parts that cover one another. */
const overlaps = (page: Page) =>
  page.evaluate(() => {
    const parts = ['.bar', '#hint', '#message', '#panel', '#gusts', '#toolbar'];
    const boxes = parts.map((part) => document.querySelector(part)!.getBoundingClientRect());
    return boxes.flatMap((a, i) =>
      boxes
        .slice(0, i)
        .flatMap((b, k) =>
          a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom
            ? [parts[k] + parts[i]]
            : [],
        ),
    );
  });

test.describe('on a phone', () => {
  test.use({ viewport: { width: 360, height: 640 }, hasTouch: true });

  test('a wrong link gets a message, everything fits, and the tools work by finger and mouse', async ({
    page,
  }) => {
    await visit(page, 'scene=flag&renderer=vulkan&substeps=-4&windSpeed=0&<b>bold</b>=1&gravity=false');
    await expect(page.getByRole('alert')).toContainText(/renderer=vulkan.*substeps=-4.*<b>bold<\/b>/s);
    await expect(page).toHaveURL(/\?scene=flag&clock=manual&windSpeed=0&gravity=false$/);
    for (const part of await page.locator('#toolbar button, #scenes, #message, #panel').all()) {
      await expect(part).toBeInViewport({ ratio: 1 });
    }

    await page.getByRole('button', { name: 'Gusts' }).tap();
    for (let gust = 0; gust < 6; gust++) await page.getByRole('button', { name: 'Add a gust' }).tap();
    for (const bar of await page.locator('.track button').all())
      await expect(bar).toBeInViewport({ ratio: 0.95 });
    for (const [width, height] of [
      [768, 1024],
      [640, 360],
      [360, 640],
    ]) {
      await page.setViewportSize({ width, height });
      await page.evaluate(() => playground.messages.clear());
      expect(await overlaps(page)).toEqual([]);
      await page.evaluate(() => playground.change('gustPeriod', 2));
      await expect(page.getByRole('alert')).toContainText('ends at 15 s');
      expect(await overlaps(page)).toEqual([]);
    }
    await page.evaluate(() => playground.change('gusts', ''));
    await page.getByRole('button', { name: 'Gusts' }).tap();

    await page.getByRole('button', { name: 'Settings' }).tap();
    const [canvas, panel] = [
      await page.locator('#view').boundingBox(),
      await page.locator('#panel').boundingBox(),
    ];
    expect(canvas!.y + canvas!.height).toBeLessThanOrEqual(panel!.y);
    const touch = await page.context().newCDPSession(page);
    async function swipe(right: number, down: number) {
      const track = (await page.locator('[data-key="windSpeed"] .tp-sldv_t').boundingBox())!;
      expect(track.height).toBeGreaterThan(35);
      const at = (share: number) => [{ x: track.x + 20 + share * right, y: track.y + 15 + share * down }];
      await touch.send('Input.dispatchTouchEvent', { type: 'touchStart', touchPoints: at(0) });
      for (const share of [0.25, 0.5, 0.75, 1])
        await touch.send('Input.dispatchTouchEvent', { type: 'touchMove', touchPoints: at(share) });
      await touch.send('Input.dispatchTouchEvent', { type: 'touchEnd', touchPoints: [] });
    }
    await swipe(50, 0);
    await expect(row(page, 'windSpeed')).not.toHaveValue('0');
    await type(page, 'windSpeed', '0');
    await swipe(0, -80);
    await expect
      .poll(() => page.locator('#panel').evaluate(({ scrollTop }) => scrollTop))
      .toBeGreaterThan(30);
    await expect(row(page, 'windSpeed')).toHaveValue('0');
    await page.getByRole('button', { name: 'Settings' }).click();
    await expect(page.locator('#toolbar')).toBeVisible();
    await page.evaluate(() => new Promise(requestAnimationFrame));

    const flag = (field: 'pinned' | 'pieces') =>
      page.evaluate((name) => playground.sceneView.stage.body('flag')[name]().length, field);
    const middle = await placeOf(page, 'flag', MIDDLE);
    const shifted = (x: number, y: number): Triple => [middle[0] + x, middle[1] + y, middle[2]];
    const spot = await onScreen(page, middle);
    await page.getByRole('button', { name: 'Pin' }).tap();
    for (const pins of [3, 2]) {
      await page.touchscreen.tap(spot.x, spot.y);
      expect(await flag('pinned')).toBe(pins);
    }

    await page.getByRole('button', { name: 'Tetra' }).tap();
    await drag(page, middle, middle, 30);
    await page.mouse.up();
    expect(await page.evaluate(() => playground.sceneView.stage.held!.settings.shape)).toBe('tetrahedron');
    expect((await placeOf(page, 'flag', MIDDLE))[2]).toBeGreaterThan(0.1);

    await page.evaluate(() =>
      playground.open('flag', [
        ['wind', 'false'],
        ['gravity', 'false'],
      ]),
    );
    await page.getByRole('button', { name: 'Cut' }).tap();
    await drag(page, shifted(-0.3, 0.65), shifted(-0.25, -0.7), 30);
    await page.mouse.up();
    expect(await flag('pieces')).toBe(2);

    await page.getByRole('button', { name: 'Grab' }).tap();
    await drag(page, middle, shifted(0, -0.6), 20);
    expect((await placeOf(page, 'flag', MIDDLE))[1]).toBeCloseTo(middle[1] - 0.6, 1);
  });
});
