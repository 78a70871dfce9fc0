/** `npm run gallery [names…]`: remakes the pictures in docs/images by stepping the playground's scenes. */
import { chromium, type Page } from '@playwright/test';
import { createServer } from 'vite';
import type { Playground } from '../playground/playground.js';
import { launchOptions } from './chromium.js';
import { watchPages } from './watch-page.js';

/** The page's own handle, for the functions that run inside it. */
declare const playground: Playground;

interface Picture {
  /** Simulated time before it is taken, in s. */
  seconds: number;
  /** Default: the picture's name. */
  scene?: string;
  /** As in a link. */
  settings?: string;
}

const HEADLINE = { width: 1280, height: 680 };
const TILE = { width: 600, height: 375 };

const PICTURES: Record<string, Picture> = {
  showcase: { seconds: 2.5 },
  fabrics: { seconds: 3 },
  rip: { seconds: 2.6 },
  jelly: { seconds: 0.55 },
  pile: { seconds: 3 },
  goal: { seconds: 0.95 },
  balloon: { seconds: 1.5 },
  gusts: { seconds: 3.2 },
  crowd: { seconds: 1.5 },
};

async function take(page: Page, name: string): Promise<void> {
  if (!(name in PICTURES))
    throw new Error(`The pictures are ${Object.keys(PICTURES).join(', ')}, not ${name}.`);
  await page.setViewportSize(name === 'showcase' ? HEADLINE : TILE);
  await page.evaluate(
    async ({ scene, seconds, settings }) => {
      const problems = playground.open(scene, [...new URLSearchParams(settings)]);
      if (problems.length > 0) throw new Error(problems.join('\n'));
      dispatchEvent(new Event('resize'));
      playground.step(Math.round(seconds * playground.exhibit.stage.simulation.settings.tickRate));
      await playground.draw();
    },
    { scene: name, ...PICTURES[name] },
  );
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
