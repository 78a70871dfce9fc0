/** Browser tests: one Chromium against a build of the pages. BILLOW_TEST_PORT moves the server. */
import { defineConfig } from '@playwright/test';
import { launchOptions } from './scripts/chromium.js';

const port = Number(process.env.BILLOW_TEST_PORT ?? 5199);
const baseURL = `http://127.0.0.1:${port}`;

export default defineConfig({
  testDir: 'tests/browser',
  testMatch: '**/*.spec.ts',
  workers: 1,
  forbidOnly: Boolean(process.env.CI),
  timeout: 180_000,
  expect: { timeout: 30_000 },
  reporter: 'list',
  use: { baseURL, viewport: { width: 640, height: 400 }, launchOptions: launchOptions() },
  webServer: {
    command: `node --import tsx tests/browser/serve.ts ${port}`,
    port,
    timeout: 120_000,
  },
});
