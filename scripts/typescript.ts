/** What the scripts that drive the TypeScript compiler share. */
import { resolve } from 'node:path';
import ts from 'typescript';

export const root: string = resolve(import.meta.dirname, '..');

/** The package's entry points, by the names that users import. */
export const ENTRIES: Readonly<Record<string, string>> = {
  'billow-physics': resolve(root, 'src/index.ts'),
  'billow-physics/babylon': resolve(root, 'src/babylon/index.ts'),
  'billow-physics/three': resolve(root, 'src/three/index.ts'),
  'billow-physics/react': resolve(root, 'src/react/index.ts'),
  'billow-physics/rapier': resolve(root, 'src/rapier/index.ts'),
};

/** The options of tsconfig.json. */
export function projectOptions(): ts.CompilerOptions {
  const { config } = ts.readConfigFile(resolve(root, 'tsconfig.json'), ts.sys.readFile);
  return ts.convertCompilerOptionsFromJson(config.compilerOptions, root).options;
}

/** Prints the errors and ends the process, if there are any. */
export function failOn(errors: readonly ts.Diagnostic[]): void {
  if (errors.length === 0) return;
  const host = { getCanonicalFileName: String, getCurrentDirectory: () => root, getNewLine: () => '\n' };
  console.error(ts.formatDiagnostics(errors, host));
  process.exit(1);
}
