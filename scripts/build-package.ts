/**
 * Compiles the entry points into dist, one module a source file: the entries then share one BillowError,
 * and a game's bundler drops what it does not use. Only the declarations that the entries reach are kept.
 * Then bundles the build for a script tag.
 */
import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, relative, resolve } from 'node:path';
import ts from 'typescript';
import { build } from 'vite';
import { dropUnusedAccessors } from './kernels/prune.js';
import { ENTRIES, failOn, projectOptions, root } from './typescript.js';

const outDir = resolve(root, 'dist');
const program = ts.createProgram(Object.values(ENTRIES), {
  ...projectOptions(),
  noEmit: false,
  // Checking is `npm run typecheck`'s job, and would slow every install from git.
  noCheck: true,
  declaration: true,
  stripInternal: true,
  rootDir: root,
  outDir,
});

const emitted = new Map<string, string>();
const collect = (file: string, text: string): void => void emitted.set(resolve(file), text);
const { diagnostics } = program.emit(undefined, collect, undefined, false, {
  before: [dropUnusedAccessors(program)],
});
failOn([...program.getSyntacticDiagnostics(), ...diagnostics]);

const declarationOf = (file: string): string => file.replace(/\.[jt]s$/, '.d.ts');
const declarations = new Set(
  Object.values(ENTRIES).map((entry) => declarationOf(resolve(outDir, relative(root, entry)))),
);
for (const file of declarations) {
  for (const { fileName } of ts.preProcessFile(emitted.get(file) ?? '').importedFiles) {
    if (fileName.startsWith('.')) declarations.add(declarationOf(resolve(dirname(file), fileName)));
  }
}

rmSync(outDir, { recursive: true, force: true });
for (const [file, text] of emitted) {
  if (file.endsWith('.d.ts') && !declarations.has(file)) continue;
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(file, text);
}

const entry = resolve(outDir, 'global.js');
writeFileSync(entry, "export * from './src/index.js';\nexport * from './src/babylon/index.js';\n");
await build({
  configFile: false,
  logLevel: 'warn',
  build: {
    outDir,
    emptyOutDir: false,
    lib: { entry, name: 'Billow', formats: ['iife'], fileName: () => 'billow.babylon.js' },
    rolldownOptions: {
      external: /^@babylonjs\//,
      output: {
        globals: () => 'BABYLON',
        postBanner:
          '/*! Billow (MIT), with Valibot and meshoptimizer (MIT) and bitECS (MPL-2.0; its source is the npm package bitecs) */',
      },
    },
  },
});
rmSync(entry);
