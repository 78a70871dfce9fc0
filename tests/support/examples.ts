/** Runs the manual's examples. */
import ts from 'typescript';
import { readExamples } from '../../scripts/examples.js';
import * as billow from '../../src/index.js';

/** Runs the example of the manual that holds `phrase`, with what it declares, and returns the variables named. */
export async function runExample(page: string, phrase: string, declared: object, results: string[]) {
  const { code } = readExamples(page).find((example) => example.code.includes(phrase))!;
  const { outputText } = ts.transpileModule(code, { compilerOptions: { module: ts.ModuleKind.CommonJS } });
  const modules = new Map();
  for (const { fileName } of ts.preProcessFile(outputText, true, true).importedFiles)
    modules.set(fileName, fileName === 'billow-physics' ? billow : await import(fileName));
  const scope = { ...declared, exports: {}, require: (name: string) => modules.get(name) };
  return new Function(...Object.keys(scope), `${outputText}; return [${results}];`)(...Object.values(scope));
}
