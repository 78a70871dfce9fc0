/** Opens the studio of pages/materials.ts, and runs a function on it inside the page. */
import type { Page } from '@playwright/test';
import type { OpenStudio, Studio } from './pages/materials.js';

export const BACK_ENDS = ['WebGL2', 'WebGPU'];

export async function inStudio<Result>(
  page: Page,
  backEnd: string,
  run: (studio: Studio) => Promise<Result>,
  options: Parameters<OpenStudio>[1] = {},
) {
  await page.goto('/tests/browser/pages/materials.html');
  const studio = await page.evaluateHandle(
    ([backEnd, options]) => ((window as any).openStudio as OpenStudio)(backEnd, options),
    [backEnd, options] as const,
  );
  return studio.evaluate(run);
}
