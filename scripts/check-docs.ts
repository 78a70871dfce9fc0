/** Type-checks each TypeScript example of README.md and docs/ as a module of its own. Errors give the page's line. */
import { readdirSync } from 'node:fs';
import { resolve } from 'node:path';
import ts from 'typescript';
import { readExamples } from './examples.js';
import { ENTRIES, failOn, projectOptions, root } from './typescript.js';

const manual = readdirSync(resolve(root, 'docs')).filter((name) => name.endsWith('.md'));
const modules = new Map<string, string>();
for (const page of ['README.md', ...manual.map((name) => `docs/${name}`)].map((name) =>
  resolve(root, name),
)) {
  readExamples(page).forEach(({ code, extension, linesBefore }, index) => {
    modules.set(`${page}.${index + 1}.${extension}`, '\n'.repeat(linesBefore) + code);
  });
}
if (modules.size === 0) throw new Error('No examples were found.');

const options: ts.CompilerOptions = {
  ...projectOptions(),
  moduleDetection: ts.ModuleDetectionKind.Force,
  jsx: ts.JsxEmit.ReactJSX,
  noUnusedLocals: false,
  noUnusedParameters: false,
  paths: Object.fromEntries(Object.entries(ENTRIES).map(([name, file]) => [name, [file]])),
};
const host = ts.createCompilerHost(options);
host.readFile = (file) => modules.get(resolve(file)) ?? ts.sys.readFile(file);

const program = ts.createProgram([...modules.keys()], options, host);
const examples = program.getSourceFiles().filter((file) => modules.has(resolve(file.fileName)));
failOn([
  ...program.getOptionsDiagnostics(),
  ...examples.flatMap((file) => [
    ...program.getSyntacticDiagnostics(file),
    ...program.getSemanticDiagnostics(file),
  ]),
]);
console.log(`${examples.length} examples type-check.`);
