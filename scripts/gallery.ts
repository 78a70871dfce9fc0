/** `npm run gallery [names…]`: remakes the pictures in docs/images by stepping the playground's scenes. */
import { chromium, type Page } from '@playwright/test';
import { createServer } from 'vite';
import type { Playground } from '../playground/playground.js';
import type { Triple } from '../scenes/types.js';
import { launchOptions } from './chromium.js';
import { watchPages } from './watch-page.js';

/** The page's own handle, for the functions that run inside it. */
declare const playground: Playground;

interface Picture {
  /** Simulated time before it is taken, in s. */
  seconds: number;
  /** How far the held object is moved over the last second, in m. */
  push?: Triple;
  /** A stroke through these points of the world, cut along z a second before the end. */
  slash?: Triple[];
}

const HEADLINE = { width: 1280, height: 680 };
const TILE = { width: 600, height: 375 };

const PICTURES: Record<string, Picture> = {
  showcase: { seconds: 3.2, push: [1, -0.1, 0.15] },
  bridge: { seconds: 9.2 },
  fabrics: { seconds: 3 },
  weave: { seconds: 4 },
  rip: {
    seconds: 3.2,
    slash: [
      [0, 0.6, 0],
      [0.2, 1.55, 0],
      [0.8, 1.25, 0],
    ],
  },
  jelly: { seconds: 0.44 },
  clay: { seconds: 2.6 },
  pull: { seconds: 4.2 },
  camp: { seconds: 3 },
  squish: { seconds: 1.5 },
  pile: { seconds: 3 },
  goal: { seconds: 0.94 },
  balloon: { seconds: 1.5 },
  gusts: { seconds: 8.2 },
  crowd: { seconds: 1.5 },
  cape: { seconds: 2.6 },
  shapes: { seconds: 3 },
  parade: { seconds: 2 },
};

/** Runs inside the page. */
async function play([name, { seconds, push, slash = [] }]: readonly [string, Picture]): Promise<void> {
  playground.open(name);
  await playground.sceneView.ready;
  dispatchEvent(new Event('resize'));
  const { simulation, held } = playground.sceneView.stage;
  const { tickRate } = simulation.settings;
  const lastTicks = Math.round(Math.min(1, seconds) * tickRate);
  playground.step(Math.round(seconds * tickRate) - lastTicks);
  slash.slice(1).forEach(([x, y, z], i) => {
    const [fromX, fromY] = slash[i];
    simulation.cut([x, y, z - 50], [x, y, z + 1], [fromX, fromY, z + 1]);
  });
  for (let tick = 0; tick < lastTicks; tick++) {
    if (held && push) {
      const { x, y, z } = held.position;
      held.moveTo([x + push[0] / lastTicks, y + push[1] / lastTicks, z + push[2] / lastTicks]);
    }
    playground.step();
  }
  await playground.draw();
}

async function take(page: Page, name: string): Promise<void> {
  if (!(name in PICTURES))
    throw new Error(`The pictures are ${Object.keys(PICTURES).join(', ')}, not ${name}.`);
  await page.setViewportSize(['showcase', 'bridge', 'weave'].includes(name) ? HEADLINE : TILE);
  await page.evaluate(play, [name, PICTURES[name]] as const);
  const path = `docs/images/${name}.jpg`;
  const { length } = await page.screenshot({ path, quality: 82, scale: 'css', timeout: 0 });
  console.log(`${path}: ${Math.round(length / 1000)} kB`);
}

const server = await createServer({
  mode: 'gallery',
  logLevel: 'warn',
  server: { host: '127.0.0.1', watch: null },
});
const browser = await chromium.launch(launchOptions());
try {
  await server.listen();
  // Drawn at twice the size and scaled down, for smooth edges.
  const context = await browser.newContext({ viewport: TILE, deviceScaleFactor: 2 });
  const problems = await watchPages(context);
  const page = await context.newPage();
  await page.goto(`${server.resolvedUrls!.local[0]}?clock=manual&ui=false`, { timeout: 0 });
  await page.waitForFunction(() => 'playground' in window, undefined, { timeout: 120_000 });
  const chosen = process.argv.slice(2);
  for (const name of chosen.length > 0 ? chosen : Object.keys(PICTURES)) await take(page, name);
  if (problems.length > 0) throw new Error(problems.join('\n'));
} finally {
  await browser.close();
  await server.close();
}
