/** The playground's panel, links, keys, tools and files, used as a visitor would use them. */
import type { Page } from '@playwright/test';
import { PNG } from 'pngjs';
import { expect, test } from './fixtures.js';
import {
  drag,
  dropFile,
  onScreen,
  placeOf,
  settingsOf,
  shoot,
  step,
  visit,
  type Triple,
} from './playground.js';

const row = (page: Page, key: string) => page.locator(`[data-key="${key}"]`).locator('input, select');
const time = (page: Page) => page.evaluate(() => playground.sceneView.stage.simulation.time);
/** The middle of the flag, which is 40 points by 29. */
const MIDDLE = 14 * 40 + 20;

async function type(page: Page, key: string, text: string) {
  await row(page, key).fill(text);
  await row(page, key).blur();
}

test('the panel and the keys change the scene, and its link brings it back', async ({ page }) => {
  await page.setViewportSize({ width: 1000, height: 760 });
  await visit(page, 'scene=flag');
  await row(page, 'flag.springs').selectOption('force');
  await expect(page.getByRole('alert')).toContainText(/needs \d+ substeps/);
  await expect(row(page, 'flag.springs')).toHaveValue('constraint');

  await type(page, 'flag.density', '40');
  await row(page, 'flag.springs').selectOption('force');
  await page.locator('[data-key="flag.shearSprings"] label').click();
  await type(page, 'flag.density', '0.01');
  await expect(row(page, 'flag.density')).toHaveValue('40');
  await type(page, 'windSpeed', '3');
  for (const key of ['a', 't', 'm', '.', '.']) await page.keyboard.press(key);
  expect(await time(page)).toBeCloseTo(2 / 60);
  await page.keyboard.press('r');
  expect(await time(page)).toBe(0);
  await expect(page).toHaveURL(/extra1\.material=diffuse/);

  await page.goto(page.url());
  await expect(page.getByRole('button', { name: 'Pause' })).toHaveAttribute('aria-pressed', 'true');
  await expect(page.getByRole('alert')).toBeHidden();
  expect(await settingsOf(page, 'flag')).toMatchObject({
    springs: 'force',
    fabric: { density: 40, shear: 0 },
  });
  await expect(row(page, 'windSpeed')).toHaveValue('3');
  await expect(row(page, 'extra1.texture')).toHaveValue('tartan');
  expect(await page.evaluate(() => playground.sceneView.active!.mesh.material!.name)).toBe('diffuse');

  await page.getByRole('button', { name: 'Time' }).click();
  await step(page, 10);
  await expect(row(page, 'solve')).toHaveValue(/[1-9].* ms/);
  for (const key of ['prepare', 'heuristics', 'finalize']) await expect(row(page, key)).toHaveValue(/\d ms/);
  await page.keyboard.press('?');
  await expect(page.getByRole('dialog')).toContainText('Step one tick');
});

test.describe('on a phone', () => {
  test.use({ viewport: { width: 360, height: 640 }, hasTouch: true });

  test('a wrong link gets a message, everything fits, and the tools work by finger and mouse', async ({
    page,
  }) => {
    await visit(page, 'scene=flag&renderer=vulkan&substeps=-4&windSpeed=0&<b>bold</b>=1&gravity=false');
    await expect(page.getByRole('alert')).toContainText(/renderer=vulkan.*substeps=-4.*<b>bold<\/b>/s);
    await expect(page).toHaveURL(/\?scene=flag&clock=manual&windSpeed=0&gravity=false$/);
    for (const part of await page.locator('#toolbar button, #scenes, #hint, #panel').all()) {
      await expect(part).toBeInViewport({ ratio: 1 });
    }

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
    await drag(page, middle, middle, 3);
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
    await drag(page, shifted(-0.3, 0.65), shifted(-0.25, -0.7), 1);
    await page.mouse.up();
    expect(await flag('pieces')).toBe(2);

    await page.getByRole('button', { name: 'Grab' }).tap();
    await drag(page, middle, shifted(0, -0.6), 2);
    expect((await placeOf(page, 'flag', MIDDLE))[1]).toBeCloseTo(middle[1] - 0.6, 1);
  });
});

/** A second of a 100 Hz tone, as an 8-bit WAV file. */
function bassNote() {
  const rate = 8000;
  const file = Buffer.alloc(44 + rate);
  file.write('RIFF....WAVEfmt ....................data');
  [
    [4, 36 + rate],
    [16, 16],
    [20, 0x10001],
    [24, rate],
    [28, rate],
    [32, 0x80001],
    [40, rate],
  ].forEach(([at, value]) => file.writeUInt32LE(value, at));
  for (let i = 0; i < rate; i++) file[44 + i] = 128 + 100 * Math.sin((2 * Math.PI * 100 * i) / rate);
  return file;
}

/** A binary glTF file of one mesh. Its data lie in the file, unless it is given an address for them. */
function glb(positions: number[], uri?: string) {
  const data = Buffer.from(Float32Array.from(positions).buffer);
  const json = JSON.stringify({
    asset: { version: '2.0' },
    scene: 0,
    scenes: [{ nodes: [0] }],
    nodes: [{ mesh: 0 }],
    meshes: [{ primitives: [{ attributes: { POSITION: 0 } }] }],
    accessors: [{ bufferView: 0, componentType: 5126, count: positions.length / 3, type: 'VEC3' }],
    bufferViews: [{ buffer: 0, byteLength: data.length }],
    buffers: [{ byteLength: data.length, uri }],
  });
  const text = Buffer.from(json.padEnd(4 * Math.ceil(json.length / 4)));
  const words = (...values: number[]) => Buffer.from(Uint32Array.from(values).buffer);
  const chunks = [
    words(text.length),
    Buffer.from('JSON'),
    text,
    words(data.length),
    Buffer.from('BIN\0'),
    data,
  ];
  return Buffer.concat([Buffer.from('glTF'), words(2, 28 + text.length + data.length), ...chunks]);
}

test('dropped images, sounds and models are used, and other files get a message', async ({ page }) => {
  await page.setViewportSize({ width: 400, height: 300 });
  await visit(page, 'scene=nowhere');
  const message = page.getByRole('alert');
  await expect(message).toContainText(/scene=nowhere.*showcase/);
  for (const name of ['<i>notes.png', 'empty.obj', 'broken.glb']) {
    await dropFile(page, name, 'This is only some text, and nothing more.');
    await expect(message).toContainText(`Cannot use ${name}`);
  }

  const green = new PNG({ width: 2, height: 2 });
  green.data.fill(Buffer.from([0, 255, 0, 255]));
  const spot = await onScreen(page, await placeOf(page, 'flag', MIDDLE));
  await dropFile(page, 'green.png', PNG.sync.write(green), spot);
  await expect(page).toHaveURL(/body=flag/);
  const [red, greenness, blue] = (await shoot(page)).colorAt(spot);
  expect(greenness - red - blue).toBeGreaterThan(80);

  await page.mouse.click(200, 120);
  await dropFile(page, 'note.wav', bassNote());
  await expect(page).toHaveURL(/scene=audio/);
  const levels = () => page.evaluate(() => playground.sound.levels()!);
  await expect.poll(async () => (await levels())[0]).toBeGreaterThan(0.8);
  await step(page, 30);
  expect((await placeOf(page, 'bass', 0))[1]).toBeGreaterThan(0.9);
  await page.getByRole('button', { name: 'Settings' }).click();
  await page.getByRole('button', { name: 'Play the beat' }).click();
  await expect.poll(async () => (await levels())[2], { intervals: [30] }).toBeGreaterThan(0.8);
  await page.evaluate(() => {
    navigator.mediaDevices.getUserMedia = () => Promise.reject(new Error('Permission denied'));
  });
  await page.getByRole('button', { name: 'Use the microphone' }).click();
  await expect(message).toContainText('Permission denied');

  const model = () =>
    page.evaluate(() => [
      playground.sceneView.active!.body.kind,
      playground.sceneView.active!.mesh.getTotalIndices(),
    ]);
  await dropFile(
    page,
    'pyramid.obj',
    'v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\nf 1 3 2\nf 1 2 4\nf 1 4 3\nf 2 3 4\n',
  );
  await expect.poll(model).toEqual(['softBody', 12]);
  await row(page, 'form').selectOption('cloth');
  await expect.poll(model).toEqual(['cloth', 12]);
  const triangle = [0, 1, 0, 1, 1, 0, 0, 0, 0];
  await dropFile(page, 'triangle.glb', glb(triangle));
  await expect.poll(model).toEqual(['cloth', 3]);
  await dropFile(page, 'linked.glb', glb(triangle, 'beside.bin'));
  await expect(message).toContainText('refers to other files');
});
