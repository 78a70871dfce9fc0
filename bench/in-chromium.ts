/** Runs comparisons in headless Chromium, each in a fresh page. */
import { fileURLToPath } from 'node:url';
import { chromium } from '@playwright/test';
import { createServer } from 'vite';
import { launchOptions } from '../scripts/chromium.js';
import type { Comparison, Result } from './compare.js';

export interface Runtime {
  name: string;
  compare(comparison: Comparison): Promise<Result[]>;
  close(): Promise<void>;
}

/** Jolt's SIMD build needs shared memory, and only an isolated page has that and a fine clock. */
const ISOLATION = {
  'Cross-Origin-Opener-Policy': 'same-origin',
  'Cross-Origin-Embedder-Policy': 'require-corp',
};

export async function openChromium(): Promise<Runtime> {
  const browser = await chromium.launch(launchOptions());
  const server = await createServer({
    root: fileURLToPath(new URL('..', import.meta.url)),
    configFile: false,
    logLevel: 'error',
    optimizeDeps: { noDiscovery: true },
    server: { host: '127.0.0.1', port: 0, headers: ISOLATION, hmr: false, watch: null },
  });
  await server.listen();
  return {
    name: `Chromium ${browser.version().split('.')[0]}`,
    async compare(comparison) {
      const page = await browser.newPage();
      page.on('console', (message) => message.type() === 'warning' && console.warn(message.text()));
      try {
        await page.goto(`${server.resolvedUrls?.local[0]}bench/index.html`);
        return await page.evaluate(
          `import('/bench/compare.ts').then(({ compare }) => compare(${JSON.stringify(comparison)}))`,
        );
      } finally {
        await page.close();
      }
    },
    async close() {
      await browser.close();
      await server.close();
    },
  };
}
