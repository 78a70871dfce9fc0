/**
 * Uses the package as a new user would: installed outside the checkout, from the tarball and from a git URL,
 * first in plain Node with no Babylon, then in a Vite app with no configuration.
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
import { failOn, root } from './typescript.js';
import { watchPages } from './watch-page.js';

/** Gzipped bytes, with the kernels and every dependency. This guards against growth. */
const HEADLESS_LIMIT = 130_000;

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
  assert(!existsSync(join(app, 'node_modules/@babylonjs')), 'Babylon was installed unasked');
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

function checkDeepImports(app: string): void {
  const dist = join(app, 'node_modules/billow-physics/dist');
  const imports = readdirSync(dist, { recursive: true, encoding: 'utf8' })
    .filter((file) => /\.[jt]s$/.test(file))
    .flatMap((file) => ts.preProcessFile(readFileSync(join(dist, file), 'utf8')).importedFiles)
    .map(({ fileName }) => fileName)
    .filter((name) => name.startsWith('@babylonjs/'));
  assert(imports.length > 0, 'no import of Babylon was found');
  for (const name of imports)
    assert.match(name, /^@babylonjs\/core\/(?!Legacy\/)(?!(.*\/)?(index|pure)\.js$).+\.js$/);
}

async function play(url: string | undefined): Promise<void> {
  assert(url, 'Vite gave no address');
  const browser = await chromium.launch(launchOptions());
  try {
    const context = await browser.newContext();
    const problems = await watchPages(context);
    const page = await context.newPage();
    await page.goto(url, { timeout: 180_000 });
    assert.deepEqual(problems, []);
    const seen = await page.evaluate<{ moved: number; redPixels: number; sharesErrors: boolean }>('play()');
    assert.deepEqual(problems, []);
    assert(seen.moved > 0.05 && seen.moved < 3, `the flag moved ${seen.moved} m`);
    assert(seen.redPixels > 300, `the flag covers ${seen.redPixels} pixels`);
    assert(seen.sharesErrors, 'the two entries have different BillowErrors');
  } finally {
    await browser.close();
  }
}

async function checkGame(app: string): Promise<void> {
  const { version } = JSON.parse(
    readFileSync(join(root, 'node_modules/@babylonjs/core/package.json'), 'utf8'),
  );
  install(app, `@babylonjs/core@${version}`);
  cpSync(join(root, 'tests/package/app'), app, { recursive: true });
  writeFileSync(join(app, 'example.ts'), readExamples(join(root, 'README.md'))[0].code);
  checkTypes(join(app, 'example.ts'), { skipLibCheck: true, module: ts.ModuleKind.Preserve });

  const local = { host: '127.0.0.1', port: 0 };
  const development = await createServer({ root: app, logLevel: 'warn', server: local });
  await development.listen();
  await play(development.resolvedUrls?.local[0]).finally(() => development.close());

  await build({ root: app, logLevel: 'error' });
  const production = await preview({ root: app, logLevel: 'warn', preview: local });
  await play(production.resolvedUrls?.local[0]).finally(() => production.close());
}

const scratch = mkdtempSync(join(tmpdir(), 'billow-package-'));
process.on('exit', () => rmSync(scratch, { recursive: true, force: true }));

for (const [name, publish] of Object.entries({ tarball: packTarball, git: commitCopy })) {
  console.log(`From ${name}:`);
  const app = join(scratch, `${name}-app`);
  mkdirSync(app);
  writeFileSync(join(app, 'package.json'), JSON.stringify({ private: true, type: 'module' }));
  install(app, publish(scratch));
  checkHeadless(app);
  console.log('  the headless entry runs and type-checks with no Babylon');
  await checkSize(app);
  checkDeepImports(app);
  await checkGame(app);
  console.log("  the README's example runs in Vite, served and built");
}
