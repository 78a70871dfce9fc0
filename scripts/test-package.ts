/**
 * Uses the package as a new user would: installed outside the checkout, from the tarball and from a git URL,
 * first in plain Node with no renderer, then in Vite apps with no configuration and from a script tag. An argument,
 * `tarball` or `git`, picks one way to install.
 */
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import {
  cpSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { gzipSync } from 'node:zlib';
import { chromium } from '@playwright/test';
import ts from 'typescript';
import { build, createServer, preview, type Rolldown } from 'vite';
import { launchOptions } from './chromium.js';
import { readExamples } from './examples.js';
import { checkDeepImports, packagesOf } from './package-imports.js';
import { failOn, root } from './typescript.js';
import { watchPages } from './watch-page.js';

/** Gzipped bytes, with the kernels and every dependency. This guards against growth. */
const HEADLESS_LIMIT = 217_000;

function run(folder: string, command: string, ...words: string[]): string {
  return execFileSync(command, words, {
    cwd: folder,
    encoding: 'utf8',
    stdio: ['ignore', 'pipe', 'inherit'],
  });
}

function install(app: string, ...packages: string[]): void {
  run(app, 'npm', 'install', '--prefer-offline', '--no-audit', '--no-fund', ...packages);
}

function packTarball(scratch: string): string {
  run(root, 'npm', 'pack', '--silent', '--pack-destination', scratch);
  return join(scratch, readdirSync(scratch).find((name) => name.endsWith('.tgz')) ?? 'no tarball');
}

/** A repository of the working tree as it is now, committed or not. */
function commitCopy(scratch: string): string {
  const copy = join(scratch, 'repository');
  for (const file of run(root, 'git', 'ls-files', '-z', '--cached', '--others', '--exclude-standard').split(
    '\0',
  )) {
    if (file && existsSync(join(root, file))) cpSync(join(root, file), join(copy, file));
  }
  run(copy, 'git', 'init', '--quiet');
  run(copy, 'git', 'add', '--all');
  const author = [
    '-c',
    'user.name=test',
    '-c',
    'user.email=test@example.invalid',
    '-c',
    'commit.gpgsign=false',
  ];
  run(copy, 'git', ...author, 'commit', '--quiet', '--message', 'The working tree');
  return `git+${pathToFileURL(copy).href}`;
}

function checkTypes(file: string, options: ts.CompilerOptions): void {
  const common = { strict: true, noEmit: true, types: [], target: ts.ScriptTarget.ES2022 };
  failOn(ts.getPreEmitDiagnostics(ts.createProgram([file], { ...common, ...options })));
}

function checkHeadless(app: string): void {
  for (const name of ['@babylonjs', '@dimforge', '@pixiv', '@react-three', 'react', 'three'])
    assert(!existsSync(join(app, 'node_modules', name)), `${name} was installed unasked`);
  cpSync(join(root, 'tests/package/headless'), app, { recursive: true });
  const fallen = Number(run(app, process.execPath, 'fall.js'));
  assert(Math.abs(fallen - 9.81 / 2) < 0.05, `the sheet fell ${fallen} m in a second`);
  checkTypes(join(app, 'fall.js'), { checkJs: true, module: ts.ModuleKind.Preserve });
}

async function checkSize(app: string): Promise<void> {
  const input = join(app, 'everything.js');
  writeFileSync(input, `import * as billow from 'billow-physics';\nglobalThis.billow = billow;\n`);
  const options = { write: false, rolldownOptions: { input } };
  const { output } = (await build({
    root: app,
    logLevel: 'warn',
    build: options,
  })) as Rolldown.RolldownOutput;
  const bytes = gzipSync(
    output.map((part) => (part.type === 'chunk' ? part.code : part.source)).join(),
  ).length;
  console.log(`  the headless entry is ${(bytes / 1000).toFixed(1)} kB, minified and gzipped`);
  assert(bytes < HEADLESS_LIMIT, `the headless entry must stay under ${HEADLESS_LIMIT} bytes`);
}

function versionOf(name: string): string {
  return JSON.parse(readFileSync(join(root, 'node_modules', name, 'package.json'), 'utf8')).version;
}

/** Each page of tests/package has a `play()`, which returns what it saw. */
async function play<Seen>(url: string | undefined): Promise<Seen> {
  assert(url, 'Vite gave no address');
  const browser = await chromium.launch(launchOptions());
  try {
    const context = await browser.newContext();
    const problems = await watchPages(context);
    const page = await context.newPage();
    await page.goto(url, { timeout: 180_000 });
    assert.deepEqual(problems, []);
    const seen = await page.evaluate<Seen>('play()');
    assert.deepEqual(problems, []);
    console.log(`    ${JSON.stringify(seen)}`);
    return seen;
  } finally {
    await browser.close();
  }
}

/** The pixels are those of a red flag, and of those, the ones that it has moved into or out of. */
async function checkFlag<More>(url: string | undefined): Promise<More> {
  const seen = await play<{ redPixels: number; changedPixels: number; sharesErrors: boolean } & More>(url);
  assert(seen.redPixels > 300, `the flag covers ${seen.redPixels} pixels`);
  assert(seen.changedPixels > 100, `the flag moved over ${seen.changedPixels} pixels`);
  assert(seen.sharesErrors, 'the two entries have different BillowErrors');
  return seen;
}

/** The crate starts at x = 1 and y = −0.2, on a rope that lets it down to y = −0.5. */
async function checkSwing(url: string | undefined): Promise<void> {
  const seen = await play<Record<'left' | 'lowest' | 'highest' | 'redPixels' | 'changedPixels', number>>(url);
  assert(seen.left < -0.9, `the crate swung to x = ${seen.left}`);
  assert(seen.lowest > -0.53 && seen.highest < -0.19, `it went from y = ${seen.lowest} to ${seen.highest}`);
  assert(seen.redPixels > 300 && seen.changedPixels > 300, 'the crate was not drawn moving');
}

type Check = (url: string | undefined) => Promise<unknown>;
const local = { host: '127.0.0.1', port: 0 };

async function serveFolder(app: string, outDir: string, check: Check): Promise<void> {
  const server = await preview({ root: app, logLevel: 'warn', preview: local, build: { outDir } });
  await check(server.resolvedUrls?.local[0]).finally(() => server.close());
}

async function serveBuilt(app: string, check: Check): Promise<void> {
  await build({ root: app, logLevel: 'error' });
  await serveFolder(app, 'dist', check);
}

function copyPage(app: string, name: string): void {
  for (const folder of ['common', name])
    cpSync(join(root, 'tests/package', folder), app, { recursive: true });
}

/** Puts a page's first example into a game, word for word. */
async function checkExample(app: string, game: string, page: string): Promise<void> {
  copyPage(app, game);
  const example = join(app, 'example.ts');
  writeFileSync(example, readExamples(join(root, page))[0].code);
  checkTypes(example, { skipLibCheck: true, module: ts.ModuleKind.Preserve });
  checkTypes(example, {
    skipLibCheck: true,
    module: ts.ModuleKind.ES2022,
    moduleResolution: ts.ModuleResolutionKind.Node10,
    ignoreDeprecations: '6.0',
  });
  const development = await createServer({ root: app, logLevel: 'warn', server: local });
  await development.listen();
  await checkFlag(development.resolvedUrls?.local[0]).finally(() => development.close());
  await serveBuilt(app, checkFlag);
}

type NewApp = (name: string, ...packages: string[]) => string;

async function checkReact(newApp: NewApp): Promise<void> {
  const peers = 'three @types/three react @types/react react-dom @react-three/fiber @react-three/rapier';
  const app = newApp('react', ...peers.split(' ').map((name) => `${name}@${versionOf(name)}`));
  const extrasOf = (entry: string): string[] =>
    packagesOf(app, entry).filter((name) => /react|vrm/.test(name));
  assert.deepEqual([extrasOf('three'), extrasOf('react')], [[], ['@react-three/fiber', 'react']]);
  console.log('  the three.js entry imports neither React nor three-vrm');

  copyPage(app, 'react');
  const [flying, , crate] = readExamples(join(root, 'docs/react.md'));
  for (const [name, { code }] of Object.entries({ flying, crate })) {
    const file = join(app, `${name}.tsx`);
    writeFileSync(file, code);
    checkTypes(file, { skipLibCheck: true, module: ts.ModuleKind.Preserve, jsx: ts.JsxEmit.ReactJSX });
  }
  await serveBuilt(app, async (url) => {
    // On a flat net it would lie at y = 0.2, and with none it would have fallen 44 m.
    const { crateHeight } = await checkFlag<{ crateHeight: number }>(url);
    assert(crateHeight > -1 && crateHeight < 0.2, `the crate ends at y = ${crateHeight}`);
  });
  console.log("  the manual's flag flies in React Three Fiber, and its net catches a crate");
}

async function checkOtherEngines(newApp: NewApp): Promise<void> {
  const three = newApp('three', `three@${versionOf('three')}`, `@types/three@${versionOf('@types/three')}`);
  assert(!existsSync(join(three, 'node_modules/@babylonjs')), 'Babylon was installed unasked');
  await checkExample(three, 'three', 'docs/three.md');
  console.log("  the manual's flag flies in three.js, with no Babylon");

  install(three, `@dimforge/rapier3d-compat@${versionOf('@dimforge/rapier3d-compat')}`);
  copyPage(three, 'rapier');
  writeFileSync(join(three, 'example.ts'), readExamples(join(root, 'docs/rigid-bodies.md'))[0].code);
  checkTypes(join(three, 'example.ts'), { skipLibCheck: true, module: ts.ModuleKind.Preserve });
  await serveBuilt(three, checkSwing);
  console.log("  the manual's Rapier crate swings on a rope in three.js");

  const script = newApp('script', 'babylonjs@9');
  copyPage(script, 'script');
  await serveFolder(script, '.', checkFlag);
  console.log("  a flag flies from a script tag, beside Babylon's own");

  const havok = newApp('havok', `@babylonjs/core@${versionOf('babylon-oldest')}`, '@babylonjs/havok');
  copyPage(havok, 'havok');
  await serveBuilt(havok, async (url) => {
    const { lowest, highest } = await play<{ lowest: number; highest: number }>(url);
    assert(lowest > 0 && highest < 0.03, `the sheet lies from y = ${lowest} to ${highest}`);
  });
  console.log('  a sheet lands on a Havok floor in the oldest Babylon');
}

const scratch = mkdtempSync(join(tmpdir(), 'billow-package-'));
process.on('exit', () => rmSync(scratch, { recursive: true, force: true }));

for (const [name, publish] of Object.entries({ tarball: packTarball, git: commitCopy })) {
  if (process.argv[2] && process.argv[2] !== name) continue;
  console.log(`From ${name}:`);
  const source = publish(scratch);
  const newApp = (kind: string, ...packages: string[]): string => {
    const app = join(scratch, `${name}-${kind}`);
    mkdirSync(app);
    writeFileSync(join(app, 'package.json'), JSON.stringify({ private: true, type: 'module' }));
    install(app, source, ...packages);
    return app;
  };
  if (name === 'tarball') for (const check of [checkOtherEngines, checkReact]) await check(newApp);
  const app = newApp('app');
  checkHeadless(app);
  console.log('  the headless entry runs and type-checks with no renderer');
  checkDeepImports(app);
  install(app, `@babylonjs/core@${versionOf('@babylonjs/core')}`);
  await checkExample(app, 'app', 'README.md');
  console.log("  the README's example runs in Vite, served and built");
  await checkSize(app);
}
