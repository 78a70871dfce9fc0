/** The playground's dev server and static build, and vitest's settings. */
import { defineConfig, type TestProjectInlineConfiguration } from 'vitest/config';

/** With BILLOW_OLDEST set, the tests run on the oldest Babylon, three.js and Rapier that the package supports. */
const oldest = process.env.BILLOW_OLDEST
  ? {
      '@babylonjs/core': 'babylon-oldest',
      three: 'three-oldest',
      '@dimforge/rapier3d-compat': 'rapier-oldest',
    }
  : undefined;

/** These load no renderer and mock nothing, so they can share a process, and its compiled kernels. */
const HEADLESS =
  'tests/{attachments,characters,cloth,ecs,gameplay,geometry,kernels,ropes,self-collision,snapshots,soft-bodies,tearing,wind}/*.test.ts';

function project(renderer: string, include: string[]): TestProjectInlineConfiguration {
  return { extends: true, test: { name: renderer, include, provide: { renderer } } };
}

export default defineConfig(({ mode }) => ({
  // One cache a mode, so that the gallery can be made beside `npm start`.
  cacheDir: `node_modules/.vite/${mode}`,
  base: './',
  resolve: { alias: oldest },
  build: { outDir: 'dist-playground', target: 'es2022', chunkSizeWarningLimit: 2000 },
  optimizeDeps: {
    // A dependency that is found late makes Vite reload the page, so every file that a page may load is scanned.
    entries: ['index.html', '{playground,src}/**/*.ts'],
    // Havok finds its WebAssembly beside its own file.
    exclude: ['@babylonjs/havok'],
  },
  test: {
    // The binding's tests run in each renderer.
    projects: [
      project('main', ['tests/**/*.test.ts', '!tests/three/**', `!${HEADLESS}`]),
      { extends: true, test: { name: 'headless', include: [HEADLESS], isolate: false } },
      project('three', ['tests/{binding,three}/*.test.{ts,tsx}']),
    ],
    // The default leaves a core idle, which on two doubles the wait.
    maxWorkers: '100%',
    testTimeout: 120_000,
    hookTimeout: 120_000,
  },
}));
