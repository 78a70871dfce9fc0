/** Browser tests: one Chromium against the Vite dev server. BILLOW_TEST_PORT moves the server. */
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
    // --force scans for dependencies afresh: a new one that is found by the first test reloads its page.
    command: `node node_modules/vite/bin/vite.js --mode browser-tests --force --host 127.0.0.1 --port ${port} --strictPort`,
    port,
    // A server that is killed outright leaves its lock behind.
    gracefulShutdown: { signal: 'SIGTERM', timeout: 5000 },
    timeout: 120_000,
  },
});
