/** Checks what an installed package's files import. */
import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import ts from 'typescript';

const importsOf = (file: string): string[] =>
  ts.preProcessFile(readFileSync(file, 'utf8')).importedFiles.map(({ fileName }) => fileName);

export function checkDeepImports(app: string): void {
  const dist = join(app, 'node_modules/billow-physics/dist');
  const imports = readdirSync(dist, { recursive: true, encoding: 'utf8' })
    .filter((file) => /\.[jt]s$/.test(file))
    .flatMap((file) => importsOf(join(dist, file)))
    .filter((name) => name.startsWith('@babylonjs/'));
  assert(imports.length > 0, 'no import of Babylon was found');
  for (const name of imports)
    assert.match(name, /^@babylonjs\/core\/(?!Legacy\/)(?!(.*\/)?(index|pure)\.js$).+\.js$/);
}

/** The packages that an entry's code and types import, at any depth. */
export function packagesOf(app: string, entry: string): string[] {
  const packages = new Set<string>();
  for (const extension of ['.js', '.d.ts']) {
    const files = new Set([join(app, 'node_modules/billow-physics/dist/src', entry, `index${extension}`)]);
    for (const file of files)
      for (const name of importsOf(file))
        if (name.startsWith('.')) files.add(join(dirname(file), name.replace(/\.js$/, extension)));
        else packages.add(name.match(/^(@[^/]+\/)?[^/]+/)![0]);
  }
  return [...packages].sort();
}
