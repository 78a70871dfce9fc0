/** The playground's scenes: they open, draw, cast shadows, answer the mouse, and leave nothing behind. */
import { bannerGlb } from '../support/glb.js';
import type { Page } from '@playwright/test';
import { expect, test } from './fixtures.js';
import {
  choose,
  drag,
  onScreen,
  open,
  placeOf,
  runFrames,
  shoot,
  step,
  visit,
  type Triple,
} from './playground.js';

test.use({ viewport: { width: 200, height: 125 } });

const brightness = (color: number[]) => color.reduce((sum, part) => sum + part) / 3;

async function drawEveryScene(page: Page, renderer: string) {
  await visit(page, `ui=false&scene=plane&renderer=${renderer}`);
  expect(await page.evaluate(() => playground.environment.scene.getEngine().isWebGPU)).toBe(
    renderer === 'webgpu',
  );
  const names = await page.evaluate(() => playground.sceneNames);
  const asked = 'showcase pinned2 pinned4 sphere plane self-collision flag gusts audio fabrics crowd';
  expect(names).toEqual(expect.arrayContaining(asked.split(' ')));
  for (const name of names) {
    expect(await page.evaluate((scene) => playground.open(scene), name)).toEqual([]);
    await step(page, 1);
    const full = await shoot(page);
    await expect(page.locator('#message')).toBeHidden();
    await page.evaluate(() => playground.sceneView.bodies.forEach(({ mesh }) => mesh.setEnabled(false)));
    const { data } = await shoot(page);
    const differing = full.data.filter((byte, at) => Math.abs(byte - data[at]) > 15).length;
    expect(differing, `${name} draws its bodies`).toBeGreaterThan(200);
  }
}

/** Goes round the scenes, ends on the same one each time, and counts all that could leak. */
async function censusAfter(page: Page, switches: number) {
  const inspector = await page.context().newCDPSession(page);
  const counts = await page.evaluate(async (count) => {
    const { scene } = playground.environment;
    const { sceneNames } = playground;
    for (let i = 0; i <= count; i++) {
      playground.open(i < count ? sceneNames[i % sceneNames.length] : 'plane', [['tool', 'sphere']]);
      playground.step(0);
      await new Promise((done) => setTimeout(done));
    }
    await playground.draw();
    // Babylon unregisters some observers a moment after it is asked to.
    await new Promise((done) => setTimeout(done, 300));
    const engine = scene.getEngine();
    const observers = [scene, engine].flatMap((owner) =>
      Object.entries(owner).flatMap(([name, field]) =>
        field?.observers ? [[name, field.observers.length]] : [],
      ),
    );
    const lists = [
      'meshes',
      'geometries',
      'transformNodes',
      'materials',
      'textures',
      'skeletons',
      'animationGroups',
    ];
    return {
      ...Object.fromEntries([...observers, ...lists.map((list) => [list, (scene as any)[list].length])]),
      gpuTextures: engine.getLoadedTexturesCache().length,
      casters: playground.environment.shadows.getShadowMap()!.renderList!.length,
      elements: document.querySelectorAll('*').length,
    };
  }, switches);
  await inspector.send('HeapProfiler.collectGarbage');
  const { jsEventListeners } = await inspector.send('Memory.getDOMCounters');
  return { ...counts, jsEventListeners };
}

test('every scene draws on WebGL2, and 50 more switches leak no meshes, textures or listeners', async ({
  page,
}) => {
  test.slow();
  // This first round also makes each material that the material cache then keeps.
  await drawEveryScene(page, 'webgl');
  const before = await censusAfter(page, 0);
  const after = Object.entries<number>(await censusAfter(page, 50));
  expect(after.filter(([name, count]) => count > (before[name] ?? 0))).toEqual([]);
});

test('every scene draws on WebGPU', ({ page }) => drawEveryScene(page, 'webgpu'));

test('the flag casts a shadow, and the mouse drags the sphere to push the sheet aside', async ({ page }) => {
  await page.setViewportSize({ width: 480, height: 300 });
  await visit(page, 'ui=false');
  await step(page, 30);
  const [x, y, z] = await placeOf(page, 'flag', 14 * 40 + 10);
  const sun = await page.evaluate(() =>
    (playground.environment.shadows.getLight() as any).direction.asArray(),
  );
  const shadow = await onScreen(page, [x - (y * sun[0]) / sun[1], 0, z - (y * sun[2]) / sun[1]]);
  async function floorWith(body: string) {
    await page.evaluate((only) => {
      const kept = playground.sceneView.bodies.find(({ name }) => name === only)?.mesh;
      for (const mesh of playground.environment.shadows.getShadowMap()!.renderList!)
        mesh.setEnabled(mesh === kept);
    }, body);
    return brightness((await shoot(page)).colorAt(shadow));
  }
  expect(await floorWith('flag')).toBeLessThan(0.75 * (await floorWith('jelly')));

  await page.evaluate(() => playground.open('showcase', [['wind', 'false']]));
  await step(page, 20);
  const ball = () => page.evaluate(() => Object.values(playground.sceneView.stage.held!.position) as Triple);
  const camera = () => page.evaluate(() => playground.environment.camera.alpha);
  const [from, before, angle] = [await ball(), await placeOf(page, 'sheet'), await camera()];
  const to: Triple = [before[0] + 1, from[1], from[2]];
  await drag(page, from, to, 40);
  await shoot(page);
  await page.mouse.up();
  const after = await placeOf(page, 'sheet');
  expect((await ball())[0]).toBeGreaterThan(before[0] + 0.5);
  expect(Math.hypot(after[0] - before[0], after[2] - before[2])).toBeGreaterThan(0.15);
  expect(await camera()).toBe(angle);

  await page.evaluate(() => playground.open('showcase', [['tool', 'tetrahedron']]));
  await step(page, 20);
  await drag(page, from, [from[0] + 2.3, from[1] + 0.2, from[2]], 20);
  await runFrames(page, 15);
  await page.mouse.up();
  expect((await ball())[0]).toBeGreaterThan(from[0] + 2);
  expect(await page.evaluate(() => playground.sceneView.stage.body('sheet').particleCount)).toBe(40 * 40);
});

test('the keys steer and jump the squish jelly, and its hat goes along', async ({ page }) => {
  await visit(page, 'scene=plane');
  await choose(page, 'squish');
  await step(page, 20);
  const [x, y] = await placeOf(page, 'jelly');
  await page.keyboard.down('ArrowRight');
  await page.keyboard.press('j');
  for (let frame = 0; frame < 20; frame++) await step(page, 1);
  await shoot(page);
  const [nowX, nowY] = await placeOf(page, 'jelly');
  expect(nowX - x).toBeGreaterThan(0.15);
  expect(nowY - y).toBeGreaterThan(0.5);
  const hat = await page.evaluate(() => playground.sceneView.scene.getMeshByName('hat')!.position.asArray());
  expect(Math.hypot(hat[0] - nowX, hat[1] - nowY - 0.26)).toBeLessThan(0.06);
});

test('Havok loads only for the bridge, where the keys work the winch and the mouse drags the ball', async ({
  page,
}) => {
  const requests: string[] = [];
  page.on('request', (request) => requests.push(request.url()));
  await page.setViewportSize({ width: 480, height: 300 });
  await visit(page, 'ui=false&scene=plane');
  expect(requests.filter((url) => /havok/i.test(url))).toEqual([]);
  await open(page, 'bridge', 'automatic=false');
  await step(page, 0);
  const at = (mesh: string) =>
    page.evaluate(
      (name) => playground.sceneView.scene.getMeshByName(name)!.position.asArray() as Triple,
      mesh,
    );
  const [, height] = await at('hook');
  await page.keyboard.down('ArrowUp');
  await step(page, 90);
  await page.keyboard.up('ArrowUp');
  // The winch takes a second to reach 0.9 m/s.
  expect((await at('hook'))[1] - height).toBeCloseTo(0.9, 1);
  await shoot(page);
  const ball = await at('ball');
  await drag(page, ball, [0.5, ball[1] + 0.1, 0], 20);
  await runFrames(page, 10);
  expect((await at('ball'))[0]).toBeCloseTo(0.5, 0);
});

test("a dropped file's custom properties set it up", async ({ page }) => {
  await page.setViewportSize({ width: 400, height: 300 });
  await visit(page, 'scene=model');
  const choose = (billow: object) =>
    page.setInputFiles('#file', {
      name: 'banner.glb',
      mimeType: 'model/gltf-binary',
      buffer: bannerGlb({ billow }),
    });
  await choose({ type: 'cloth', pins: { attribute: '_PIN' } });
  const bodies = () =>
    page.evaluate(() => playground.sceneView.bodies.map(({ body }) => [body.kind, body.pinned().length]));
  await expect.poll(bodies).toEqual([['cloth', 2]]);
  await choose({ type: 'cloth', fabric: 'satin' });
  await expect(page.getByRole('alert')).toContainText('on "Banner.001", fabric must be one of');
});
