/**
 * Bundles the pages of the browser tests, and serves them on the port that is its argument. From the dev server a page is
 * a thousand requests, which cost more than most tests do.
 */
import { build, preview } from 'vite';

const port = Number(process.argv[2]);
const outDir = `node_modules/.vite/pages-${port}`;
const MATERIALS = 'tests/browser/pages/materials.html';

/** The playground's loaders need the newest Babylon. A test imports a module as `/name.js`. */
const input: Record<string, string> = process.env.BILLOW_OLDEST
  ? { materials: MATERIALS }
  : {
      materials: MATERIALS,
      dragging: 'tests/browser/pages/dragging.html',
      playground: 'index.html',
      billow: 'src/index.ts',
      storm: 'tests/snapshots/storm.ts',
    };

await build({
  logLevel: 'error',
  build: {
    outDir,
    minify: false,
    reportCompressedSize: false,
    rolldownOptions: {
      input,
      preserveEntrySignatures: 'allow-extension',
      output: { entryFileNames: '[name].js' },
    },
  },
});
await preview({
  logLevel: 'error',
  build: { outDir },
  // Compressing what stays on the machine only costs time.
  plugins: [
    {
      name: 'uncompressed',
      configurePreviewServer: ({ middlewares }) =>
        void middlewares.use((request, _, next) => (delete request.headers['accept-encoding'], next())),
    },
  ],
  preview: { host: '127.0.0.1', port, strictPort: true },
});
