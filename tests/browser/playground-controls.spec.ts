/** The playground's panel, links, keys, tools and files, used as a visitor would use them. */
import type { Page } from '@playwright/test';
import { PNG } from 'pngjs';
import { expect, test } from './fixtures.js';
import {
  dropFile,
  onScreen,
  open,
  placeOf,
  row,
  settingsOf,
  shoot,
  step,
  type,
  visit,
} from './playground.js';

const time = (page: Page) => page.evaluate(() => playground.sceneView.stage.simulation.time);
/** The middle of the flag, which is 40 points by 29. */
const MIDDLE = 14 * 40 + 20;

test('the panel and the keys change the scene, and its link brings it back', async ({ page }) => {
  await page.setViewportSize({ width: 1000, height: 760 });
  await visit(page, 'scene=flag');
  await row(page, 'flag.springs').selectOption('force');
  await expect(page.getByRole('alert')).toContainText('“density kg/m²”');
  await expect(row(page, 'flag.springs')).toHaveValue('constraint');

  await type(page, 'flag.density', '40');
  await row(page, 'flag.springs').selectOption('force');
  await expect(page.getByRole('alert')).toBeHidden();
  await page.locator('[data-key="flag.shearSprings"] label').click();
  await type(page, 'flag.density', '0.01');
  await expect(row(page, 'flag.density')).toHaveValue('40');
  await type(page, 'windSpeed', '3');
  for (const key of ['a', 't', 'm', '.', '.']) await page.keyboard.press(key);
  expect(await time(page)).toBeCloseTo(2 / 60);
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
  await page.keyboard.press('r');
  expect(await time(page)).toBe(0);
  await expect(page).not.toHaveURL(/extra/);
  await expect(page).toHaveURL(/flag\.density=40/);
  await page.keyboard.press('?');
  await expect(page.getByRole('dialog')).toContainText('Step one tick');
});

test('each setting keeps its own value, and says so when it is refused or does nothing', async ({ page }) => {
  await page.setViewportSize({ width: 1000, height: 760 });
  await visit(page, 'scene=flag&airDensity=2');
  const message = page.getByRole('alert');
  await type(page, 'windSpeed', '0,5');
  await type(page, 'flag.damping', '3');
  for (let click = 0; click < 2; click++) await page.locator('[data-key="drag"] label').click();
  await type(page, 'flag.structural', '20 000');
  await expect(row(page, 'flag.structural')).toHaveValue('20000');
  await type(page, 'flag.structural', '5,000');
  await type(page, 'windSpeed', '8 m/s');
  await expect(message).toContainText('“wind m/s” cannot be “8 m/s”');
  await type(page, 'flag.density', '-5');
  await expect(message).toContainText('“density kg/m²” cannot be “-5”');
  await expect(page).toHaveURL(/windSpeed=0\.5&airDensity=2&flag\.structural=5000&flag\.damping=3$/);
  expect((await settingsOf(page, 'flag')).fabric).toMatchObject({ damping: 3, density: 0.16 });

  await open(page, 'pinned2');
  const view = () => page.evaluate(() => playground.environment.camera.alpha);
  const framed = await view();
  await page.evaluate(() => (playground.environment.camera.alpha += 1));
  const shear = page.locator('[data-key="cloth.shearSprings"] label');
  await shear.click();
  await page.keyboard.press('r');
  expect([await view(), (await settingsOf(page, 'cloth')).fabric!.shear]).toEqual([framed, 0]);
  await shear.click();
  expect((await settingsOf(page, 'cloth')).fabric!.shear).toBe(5000);
  await page.keyboard.press('Space');
  await row(page, 'cloth.texture').focus();
  await page.keyboard.press('2');
  await row(page, 'cloth.density').click();
  await page.keyboard.press('Escape');
  await page.keyboard.press('g');
  await expect(page).toHaveURL(/timeline=true&paused=true&tool=tetrahedron$/);

  await page.getByRole('button', { name: 'World' }).click();
  await type(page, 'windHeading', '-135');
  await expect(row(page, 'windHeading')).toHaveValue('-135');
  await type(page, 'windSpeed', '5');
  await expect(message).toContainText(/no air.*too much for this wind/);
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

  await page.keyboard.press('r');
  const [, stillGreen] = (await shoot(page)).colorAt(spot);
  expect(stillGreen).toBeCloseTo(greenness, -1);
  await page.evaluate(() => {
    const dataTransfer = new DataTransfer();
    for (const name of ['a.png', 'b.png']) dataTransfer.items.add(new File([], name));
    dispatchEvent(new DragEvent('drop', { dataTransfer }));
  });
  await expect(message).toContainText('one file at a time');

  await page.mouse.click(200, 120);
  await page.evaluate(() => {
    window.AudioContext = class extends AudioContext {
      constructor() {
        super();
        Object.assign(window, { audio: this });
      }
    };
  });
  await dropFile(page, 'note.wav', bassNote());
  await expect(page).toHaveURL(/scene=audio/);
  const levels = () => page.evaluate(() => playground.sound.levels()!);
  await expect.poll(async () => (await levels())[0]).toBeGreaterThan(0.8);
  await step(page, 30);
  expect((await placeOf(page, 'bass', 0))[1]).toBeGreaterThan(0.9);
  const sound = await page.evaluateHandle(() => (window as any).audio as AudioContext);
  for (const state of ['suspended', 'running']) {
    await page.keyboard.press('Space');
    await expect.poll(() => sound.evaluate((context) => context.state)).toBe(state);
  }
  await page.getByRole('button', { name: 'Settings' }).click();
  await page.getByRole('button', { name: 'Play the beat' }).click();
  await expect.poll(async () => (await levels())[2], { intervals: [30] }).toBeGreaterThan(0.8);
  await page.evaluate(() => {
    navigator.mediaDevices.getUserMedia = () => Promise.reject(new Error('Permission denied'));
  });
  await page.getByRole('button', { name: 'Use the microphone' }).click();
  await expect(message).toContainText('Permission denied');
  await page.getByRole('button', { name: 'Stop the sound' }).click();
  await step(page, 45);
  expect((await placeOf(page, 'bass', 0))[1]).toBeCloseTo(0.6, 2);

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
  const vertices = () =>
    page.evaluate(() => {
      const { positions, indices } = playground.model!.data;
      return Array.from(indices!, (index) => positions!.slice(3 * index, 3 * index + 3).join()).sort();
    });
  const clean = await vertices();
  const untidy =
    'v\t0 0 0\rv 1\t0 0\rv 0 1 0\rv 0 0 1\rf -4 -2 -3\rl 1 2\rf 1 2 \\\r4\rf 1 4 3\rf -3 -2 -1\r';
  await page.evaluate(() => (playground.model = undefined));
  await dropFile(page, 'untidy.obj', untidy);
  await page.waitForFunction(() => playground.model);
  expect(await vertices()).toEqual(clean);
  await row(page, 'form').selectOption('cloth');
  await expect.poll(model).toEqual(['cloth', 12]);
  const triangle = [0, 1, 0, 1, 1, 0, 0, 0, 0];
  await dropFile(page, 'triangle.glb', glb(triangle));
  await expect.poll(model).toEqual(['cloth', 3]);
  await dropFile(page, 'green.png', PNG.sync.write(green));
  await expect(message).toContainText('no UVs');
  await dropFile(page, 'short.glb', glb(triangle).subarray(0, 60));
  await expect(message).toContainText('is damaged');
  await dropFile(page, 'linked.glb', glb(triangle, 'beside.bin'));
  await expect(message).toContainText('refers to other files');
});
