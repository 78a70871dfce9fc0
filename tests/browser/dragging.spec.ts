/** `makeDraggable` under a real mouse and a real finger. */
import type { Page } from '@playwright/test';
import { expect, test } from './fixtures.js';
import type { Rig } from './pages/dragging.js';

type Pixel = { x: number; y: number };

async function pointerOf(page: Page, device: string) {
  const session = await page.context().newCDPSession(page);
  const touch = (type: 'touchStart' | 'touchMove' | 'touchEnd', ...touchPoints: Pixel[]) =>
    session.send('Input.dispatchTouchEvent', { type, touchPoints });
  const move = ({ x, y }: Pixel) => page.mouse.move(x, y);
  return device === 'mouse'
    ? { down: (at: Pixel) => move(at).then(() => page.mouse.down()), move, up: () => page.mouse.up() }
    : {
        down: (at: Pixel) => touch('touchStart', at),
        move: (to: Pixel) => touch('touchMove', to),
        up: () => touch('touchEnd'),
      };
}

test.use({ hasTouch: true });

for (const device of ['mouse', 'finger']) {
  test(`a ${device} grabs cloth and drags a ball into it, and turns the camera only elsewhere`, async ({
    page,
  }) => {
    await page.goto('/tests/browser/pages/dragging.html');
    const rig = await page.waitForFunction(() => (window as any).rig as Rig);
    const run = (frames: number) => rig.evaluate((rig, frames) => rig.run(frames), frames);
    const pointer = await pointerOf(page, device);
    const at = (x: number, y: number) => rig.evaluate((rig, [x, y]) => rig.pixelOf(x, y), [x, y]);
    const before = await run(2);
    async function drag(y: number, ...stops: number[]) {
      await pointer.down(await at(stops[0], y));
      for (const x of stops.slice(1)) {
        await pointer.move(await at(x, y));
        await run(4);
      }
      const held = await run(0);
      await pointer.up();
      return { held, after: await run(4) };
    }

    const grab = await drag(-0.3, 0, 0.2, 0.4);
    expect(grab.held.pins).toBeGreaterThan(before.pins);
    expect(grab.held.cloth).toBeGreaterThan(before.cloth + 0.15);
    expect(grab.after).toMatchObject({ pins: before.pins, camera: before.camera });

    await rig.evaluate((rig) => rig.reset());
    const push = await drag(0, -0.7, -0.5, -0.3, -0.1, 0.1, 0.3);
    expect(push.after.ball).toBeCloseTo(0.27, 1);
    expect(push.after.cloth).toBeGreaterThan(push.after.ball + 0.14);
    expect(push.after.camera).toBe(before.camera);

    const turn = await drag(-1, -1, -0.5, 0);
    expect(turn.after.camera).not.toBeCloseTo(before.camera);
  });
}
