/** Runs `npm ci` when node_modules is missing or differs from the lockfile. Plain JavaScript: it runs first. */
import { execSync } from 'node:child_process';
import console from 'node:console';
import { existsSync, readFileSync } from 'node:fs';

function versionIn(folder) {
  const manifest = `${folder}/package.json`;
  return existsSync(manifest) ? JSON.parse(readFileSync(manifest, 'utf8')).version : undefined;
}

function isStale([folder, { version, optional }]) {
  const installed = versionIn(folder);
  // Optional packages are mostly other platforms' binaries.
  return folder !== '' && installed !== version && !(optional && installed === undefined);
}

const { packages } = JSON.parse(readFileSync('package-lock.json', 'utf8'));
if (Object.entries(packages).some(isStale)) {
  console.log('Installing dependencies…');
  // Without scripts, since `prepare` would build the whole package.
  execSync('npm ci --include=dev --ignore-scripts --no-audit --no-fund', { stdio: 'inherit' });
}
