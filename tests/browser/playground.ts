/** Opens the playground with its clock stopped, and reads it from outside. */
import type { Page } from '@playwright/test';
import { PNG } from 'pngjs';
import type { Playground } from '../../playground/playground.js';

declare global {
  /** The page's own handle, for functions that run inside it. */
  const playground: Playground;
}

export type Triple = [number, number, number];

export async function visit(page: Page, query: string) {
  await page.goto(`/?clock=manual&${query}`);
  await page.waitForFunction(() => 'playground' in window);
  await page.evaluate(() => playground.sceneView.ready);
}

export const step = (page: Page, ticks: number) =>
  page.evaluate((count) => playground.sceneView.ready.then(() => playground.step(count)), ticks);
export const onScreen = (page: Page, point: Triple) => page.evaluate((at) => playground.project(at), point);

export const settingsOf = (page: Page, name: string) =>
  page.evaluate((body) => playground.sceneView.stage.body(body).settings, name);

/** Where one particle of a body is, or with none the mean of them all. */
export function placeOf(page: Page, name: string, particle?: number) {
  return page.evaluate(
    ([body, index]) => {
      const all = playground.sceneView.bodies.find((entry) => entry.name === body)!.body.positions();
      const chosen = index === undefined ? all : all.subarray(3 * index, 3 * index + 3);
      const sum = (axis: number) => chosen.reduce((total, part, i) => total + (i % 3 === axis ? part : 0), 0);
      return [0, 1, 2].map((axis) => (3 * sum(axis)) / chosen.length) as Triple;
    },
    [name, particle] as const,
  );
}

/** Runs frames of 16 ms as the page's own clock would, but for the drawing. Returns the top speed of any particle. */
export const runFrames = (page: Page, frames: number) =>
  page.evaluate((count) => {
    const { scene } = playground.environment;
    scene.useConstantAnimationDeltaTime = true;
    let fastest = 0;
    for (let frame = 0; frame < count; frame++) {
      scene.incrementRenderId();
      if (scene.isPhysicsEnabled?.()) playground.sceneView.tick();
      scene.onBeforeRenderObservable.notifyObservers(scene);
      for (const { body } of playground.sceneView.bodies)
        fastest = body.velocities().reduce((most, part) => Math.max(most, Math.abs(part)), fastest);
    }
    return fastest;
  }, frames);

/** Presses the mouse on a point of the world and moves it to another, a little in each frame. */
export async function drag(page: Page, from: Triple, to: Triple, frames: number) {
  const [start, end] = [await onScreen(page, from), await onScreen(page, to)];
  await page.mouse.move(start.x, start.y);
  await page.mouse.down();
  for (let frame = 1; frame <= frames; frame++) {
    const share = frame / frames;
    await page.mouse.move(start.x + share * (end.x - start.x), start.y + share * (end.y - start.y));
    await runFrames(page, 1);
  }
}

export const row = (page: Page, key: string) => page.locator(`[data-key="${key}"]`).locator('input, select');

export async function type(page: Page, key: string, text: string) {
  await row(page, key).clear();
  await row(page, key).pressSequentially(text);
  await row(page, key).press('Enter');
}

/** Opens a scene as a visitor does. The menu then has the focus, unless the page takes it away. */
export async function choose(page: Page, scene: string) {
  await page.locator('#scenes').focus();
  await page.locator('#scenes').selectOption(scene);
}

export const open = (page: Page, scene: string, query = '') =>
  page.evaluate(([name, rest]) => playground.open(name, [...new URLSearchParams(rest)]), [scene, query]);

/** Draws a frame, and returns the canvas's pixels. */
export async function shoot(page: Page) {
  const url = await page.evaluate(async () => {
    await playground.draw();
    return document.querySelector('canvas')!.toDataURL();
  });
  const { data, width } = PNG.sync.read(Buffer.from(url.split(',')[1], 'base64'));
  const colorAt = ({ x, y }: { x: number; y: number }) => {
    const at = 4 * (Math.floor(y) * width + Math.floor(x));
    return [...data.subarray(at, at + 3)];
  };
  return { data, colorAt };
}

export async function dropFile(page: Page, name: string, bytes: Uint8Array | string, at = { x: 1, y: 1 }) {
  const dataTransfer = await page.evaluateHandle(
    ([fileName, content]) => {
      const transfer = new DataTransfer();
      transfer.items.add(new File([new Uint8Array(content)], fileName));
      return transfer;
    },
    [name, [...Buffer.from(bytes)]] as const,
  );
  await page.dispatchEvent('#view', 'drop', { dataTransfer, clientX: at.x, clientY: at.y });
}
