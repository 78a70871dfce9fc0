/** The playground's dev server and static build, and vitest's settings. */
import { defineConfig } from 'vitest/config';

/** With BILLOW_OLDEST set, the tests run on the oldest Babylon, three.js and Rapier that the package supports. */
const oldest = process.env.BILLOW_OLDEST
  ? {
      '@babylonjs/core': 'babylon-oldest',
      three: 'three-oldest',
      '@dimforge/rapier3d-compat': 'rapier-oldest',
    }
  : undefined;

/**
 * These mock a module or fake a page, so each has a process of its own. The other files share one, and with it the imports and
 * the optimised code: they must undo what they stub.
 */
const ISOLATED = 'tests/scenes/*.test.ts';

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
    // They start in the order of their names, and the longest file is an isolated one. The binding's tests run in each renderer.
    projects: [
      { extends: true, test: { name: 'isolated', include: [ISOLATED], isolate: true } },
      {
        extends: true,
        test: { name: 'main', include: ['tests/**/*.test.ts', '!tests/three/**', `!${ISOLATED}`] },
      },
      {
        extends: true,
        test: {
          name: 'three',
          include: ['tests/{binding,three}/*.test.{ts,tsx}'],
          provide: { renderer: 'three' },
          setupFiles: 'tests/three/setup.ts',
        },
      },
    ],
    isolate: false,
    // The default leaves a core idle, which on two doubles the wait.
    maxWorkers: '100%',
    testTimeout: 120_000,
    hookTimeout: 120_000,
  },
}));
