/** The playground's tools and its timeline of gusts, worked by a mouse over running frames. */
import type { Page } from '@playwright/test';
import { expect, test } from './fixtures.js';
import {
  drag,
  onScreen,
  open,
  placeOf,
  runFrames,
  settingsOf,
  shoot,
  step,
  visit,
  type Triple,
} from './playground.js';

const heldAt = (page: Page) =>
  page.evaluate(() => Object.values(playground.sceneView.stage.held!.position) as Triple);
const pinsOf = (page: Page, name: string) =>
  page.evaluate(
    (body) => Array.from(playground.sceneView.bodies.find((entry) => entry.name === body)!.body.pinned()),
    name,
  );

async function click(page: Page, point: Triple, right = 0) {
  const { x, y } = await onScreen(page, point);
  await page.mouse.click(x + right, y);
}

test('a gust is added, changed, dragged and removed, blows, and is kept in the link', async ({ page }) => {
  await page.setViewportSize({ width: 700, height: 520 });
  await visit(page, 'scene=flag&windSpeed=0');
  await page.getByRole('button', { name: 'Gusts' }).click();
  for (let gust = 0; gust < 2; gust++) await page.getByRole('button', { name: 'Add a gust' }).click();
  await page.getByRole('button', { name: 'Remove' }).click();
  const field = (label: string) => page.locator('#gusts').getByLabel(label);
  for (const [label, text] of [
    ['heading °', '-90'],
    ['length s', 'alert(1)'],
  ]) {
    await field(label).fill(text);
    await field(label).press('Enter');
  }
  await expect(page.getByRole('alert')).toContainText('“length s” cannot be “alert(1)”');
  const track = (await page.locator('.track').boundingBox())!;
  // The press on the bar is what ends this typing.
  await field('speed m/s').fill('7,5');
  await page.getByRole('button', { name: 'Gust 1' }).hover();
  await page.mouse.down();
  await page.mouse.move(track.x + 0.2 * track.width, track.y + 5, { steps: 5 });
  await page.mouse.up();
  await expect(page).toHaveURL(/gusts=1_2_7\.5_-90_0_0_0\.1_0_0$/);

  await page.goto(page.url());
  await expect(field('speed m/s')).toHaveValue('7.5');
  await step(page, 55);
  expect((await placeOf(page, 'flag'))[2]).toBeGreaterThan(-0.15);
  await step(page, 105);
  expect((await placeOf(page, 'flag'))[2]).toBeLessThan(-0.25);
  await expect(page.getByRole('button', { name: 'Gust 1' })).toHaveClass('now');

  await page.context().grantPermissions(['clipboard-read', 'clipboard-write']);
  await page.getByRole('button', { name: 'Code' }).click();
  await page.getByRole('button', { name: 'Copy' }).click();
  await expect(page.locator('#code output')).toHaveText('Copied.');
  expect(await page.evaluate(() => navigator.clipboard.readText())).toContain(
    'zone1.gust({ delay: 1, duration: 2, velocity: [0, 0, -7.5] });',
  );
});

test('the debug view draws over the scene until it is switched off', async ({ page }) => {
  await page.setViewportSize({ width: 240, height: 150 });
  await visit(page, 'ui=false&scene=sphere');
  const plain = await shoot(page);
  async function changedByKey() {
    await page.keyboard.press('d');
    return (await shoot(page)).data.filter((byte, at) => Math.abs(byte - plain.data[at]) > 30).length;
  }
  expect(await changedByKey()).toBeGreaterThan(100);
  expect(await changedByKey()).toBe(0);
});

test('the tools do what they say', async ({ page }) => {
  await visit(page, 'ui=false&scene=jelly&tool=cut');

  await test.step('a slow cut parts a jelly once, and leaves it as tough as it was', async () => {
    await step(page, 70);
    const [x, , z] = await placeOf(page, 'foam');
    await drag(page, [x + 0.02, 1.1, z], [x, -0.2, z], 40);
    await page.mouse.up();
    expect(await page.evaluate(() => playground.sceneView.stage.body('foam').pieces().length)).toBe(2);
    expect((await settingsOf(page, 'foam')).tearing).toBe(false);
  });

  await test.step('a pin comes out at its bead, goes in at a corner, and its bead follows a cape', async () => {
    await open(page, 'flag', 'tool=pin&wind=false&gravity=false');
    await step(page, 0);
    await click(page, await placeOf(page, 'flag', 0));
    await click(page, await placeOf(page, 'flag', 39), 2);
    expect(await pinsOf(page, 'flag')).toEqual([39, 40 * 28]);

    await open(page, 'cape', 'tool=pin');
    await step(page, 0);
    const before = await pinsOf(page, 'cape');
    await click(page, await placeOf(page, 'cape'));
    const [pin] = (await pinsOf(page, 'cape')).filter((each) => !before.includes(each));
    await step(page, 40);
    const bead = await page.evaluate(() => {
      const beads = playground.environment.scene.meshes.findLast(({ name }) => name === 'beads') as any;
      return beads.thinInstanceGetWorldMatrices()[0].getTranslation().asArray();
    });
    (await placeOf(page, 'cape', pin)).forEach((part, k) => expect(bead[k]).toBeCloseTo(part, 1));
  });

  await test.step('the sphere presses the cloth on a ball, and stops there', async () => {
    await open(page, 'pile', 'tool=sphere');
    await step(page, 60);
    await drag(page, [-0.6, 0.5, -0.2], [-0.65, 0.45, -0.25], 40);
    const [x, y, z] = await heldAt(page);
    const gap = Math.hypot(x + 0.6, y - 0.3, z) - 0.3 - 1.5 / 14;
    expect(gap).toBeGreaterThan(0.009);
    expect(gap).toBeLessThan(0.08);
    await page.mouse.up();
  });

  await test.step('a ball that is dragged towards the camera slides on the floor', async () => {
    await open(page, 'showcase');
    await step(page, 0);
    const start = await heldAt(page);
    await drag(page, start, [start[0], 0, -1.8], 20);
    await page.mouse.up();
    await runFrames(page, 3);
    const [, y, z] = await heldAt(page);
    expect(y).toBeCloseTo(0.22, 2);
    expect(z).toBeLessThan(-1.2);
  });
});
