/** Finds a Chromium for the browser tests, installs one where there is none, and says how to launch it. */
import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { chromium, type LaunchOptions } from '@playwright/test';

const NAMES = ['chromium', 'chromium-browser', 'google-chrome', 'google-chrome-stable'];

const QUIET = [
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-sync',
  '--disable-quic',
  '--no-first-run',
];

/** WebGL2 and WebGPU in software, so that pixels do not depend on the machine's GPU. */
const SOFTWARE_GPU = [
  '--enable-unsafe-webgpu',
  '--enable-features=Vulkan',
  '--use-vulkan=swiftshader',
  '--use-angle=swiftshader',
];

function onPath(names: string[]): string[] {
  const folders = (process.env.PATH ?? '').split(delimiter).filter(Boolean);
  return names.flatMap((name) => folders.map((folder) => join(folder, name))).filter(existsSync);
}

/** Ubuntu's `chromium-browser` may be a stub that only asks for a snap. */
function starts(path: string): boolean {
  return spawnSync(path, ['--version'], { stdio: 'ignore' }).status === 0;
}

/** The CHROMIUM_PATH setting, else a Chromium on PATH, else Playwright's own. */
function findChromium(): string | undefined {
  const setting = process.env.CHROMIUM_PATH;
  if (setting && !existsSync(setting)) throw new Error(`CHROMIUM_PATH is ${setting}, which does not exist.`);
  return setting || (onPath(NAMES).find(starts) ?? [chromium.executablePath()].find(existsSync));
}

function run(...words: string[]): boolean {
  console.log(`> ${words.join(' ')}`);
  return spawnSync(words[0], words.slice(1), { stdio: 'inherit' }).status === 0;
}

function installDebianPackage(): void {
  if (onPath(['apt-get']).length === 0) return;
  // `sudo -n` fails at once where it would ask for a password.
  const root = process.getuid?.() === 0 ? [] : ['sudo', '-n'];
  const apt = [...root, 'env', 'DEBIAN_FRONTEND=noninteractive', 'apt-get', '-qq'];
  run(...apt, 'update');
  run(...apt, 'install', '-y', '--no-install-recommends', 'chromium');
}

function installPlaywrightBuild(): void {
  run(process.execPath, 'node_modules/@playwright/test/cli.js', 'install', '--no-shell', 'chromium');
}

function ensureChromium(): string {
  let path = findChromium();
  for (const install of [installDebianPackage, installPlaywrightBuild]) {
    if (path) break;
    install();
    path = findChromium();
  }
  if (path) return path;
  throw new Error('No Chromium was found, and none could be installed. Install one, or set CHROMIUM_PATH.');
}

/** Playwright's options for a quiet Chromium with WebGL2 and WebGPU. It throws where none can be had. */
export function launchOptions(): LaunchOptions {
  return { executablePath: ensureChromium(), args: [...QUIET, ...SOFTWARE_GPU] };
}
