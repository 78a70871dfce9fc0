/** Builds the package as it was at a commit. Builds are kept in the user's cache folder, outside the work tree. */
import { execFileSync, execSync, spawnSync } from 'node:child_process';
import {
  cpSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  renameSync,
  rmSync,
  symlinkSync,
} from 'node:fs';
import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';

const ROOT: string = resolve(import.meta.dirname, '../..');

interface Manifest {
  exports: { '.': { default: string } };
  dependencies?: Record<string, string>;
  peerDependencies?: Record<string, string>;
  peerDependenciesMeta?: Record<string, { optional?: boolean }>;
}

const manifestIn = (folder: string): Manifest =>
  JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'));

/** The full hash of the commit that a hash, branch, tag or other git revision names. */
export function resolveCommit(revision: string): string {
  const args = ['rev-parse', '--verify', '--quiet', '--end-of-options', `${revision}^{commit}`];
  const { status, stdout, error } = spawnSync('git', args, { cwd: ROOT, encoding: 'utf8' });
  if (error) throw new Error(`--against needs git: ${error.message}`);
  if (status !== 0) throw new Error(`--against: "${revision}" is not a commit of this repository`);
  return stdout.trim();
}

/** Exports the commit's files into `source`, and builds them with that commit's own locked dependencies. */
function compile(commit: string, source: string): void {
  const git = (...args: string[]): unknown =>
    // With an index of its own, git leaves the repository's index alone.
    execFileSync('git', args, { cwd: ROOT, env: { ...process.env, GIT_INDEX_FILE: `${source}.index` } });
  git('read-tree', commit);
  git('checkout-index', '--all', `--prefix=${source}/`);
  if (!existsSync(join(source, 'package.json'))) throw new Error('it has no package.json');
  execSync('npm run build', { cwd: source, stdio: ['ignore', process.stderr, process.stderr] });
}

/** Copies what the headless entry needs to run. Each build has its own dependencies, so they share no compiled code. */
function copyRuntime(source: string, target: string): void {
  const { dependencies, peerDependencies, peerDependenciesMeta } = manifestIn(source);
  const packages = Object.keys({ ...dependencies, ...peerDependencies })
    .filter((name) => !peerDependenciesMeta?.[name]?.optional)
    .map((name) => join('node_modules', name));
  for (const path of ['package.json', 'dist', ...packages]) {
    cpSync(join(source, path), join(target, path), { recursive: true });
  }
}

/** Returns the URL of the headless entry of the commit's build. `commit` is a full hash. */
export function buildCommit(commit: string): string {
  const cache = resolve(process.env.XDG_CACHE_HOME || join(homedir(), '.cache'), 'billow-bench');
  const build = join(cache, commit);
  if (!existsSync(build)) {
    console.warn(`Building ${commit.slice(0, 7)} into ${build}…`);
    mkdirSync(cache, { recursive: true });
    const scratch = mkdtempSync(`${build}-`);
    try {
      compile(commit, join(scratch, 'source'));
      copyRuntime(join(scratch, 'source'), join(scratch, 'build'));
      // Only a finished build gets the name. Another run may have finished first.
      if (!existsSync(build)) renameSync(join(scratch, 'build'), build);
    } catch (error) {
      const reason = (error as Error).message;
      throw new Error(`--against: ${commit.slice(0, 7)} does not build: ${reason}`, { cause: error });
    } finally {
      rmSync(scratch, { recursive: true, force: true });
    }
  }
  // Both builds' bindings must meet the same renderers. The links are made anew, since work trees share the cache.
  for (const renderer of ['node_modules/@babylonjs', 'node_modules/three']) {
    rmSync(join(build, renderer), { force: true });
    symlinkSync(join(ROOT, renderer), join(build, renderer), 'junction');
  }
  return pathToFileURL(join(build, manifestIn(build).exports['.'].default)).href;
}
