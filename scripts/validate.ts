/** Runs the validation cases, and rewrites the table in docs/validation.md. */
import { readFileSync, writeFileSync } from 'node:fs';
import { format } from 'prettier';
import { validationCases } from '../scenes/validation/index.js';
import { passes } from '../scenes/validation/rig.js';
import type { Case } from '../scenes/validation/rig.js';
import { createSimulation } from '../src/index.js';

const page = new URL('../docs/validation.md', import.meta.url);
const defaultSubsteps = createSimulation().settings.substeps;

function figure(value: number): string {
  return Math.abs(value) < 1e-5 ? '0' : String(Number(value.toPrecision(4)));
}

function cell(entry: Case, substeps: number, irregular: boolean = false): string {
  const value = entry.measure(substeps, irregular);
  const { right } = entry;
  const error =
    typeof right === 'number' && right !== 0
      ? ` (${(100 * (value / right - 1)).toFixed(1).replace(/^(?=\d)/, '+')}%)`
      : '';
  const text = figure(value) + error;
  if (passes(entry, value, irregular)) return text;
  process.exitCode = 1;
  return `**${text}**`;
}

const rows = validationCases.map((entry) => {
  const right = [entry.right].flat().map(figure).join(' to ');
  const irregular = entry.hasIrregular ? cell(entry, defaultSubsteps, true) : '';
  return `| ${entry.name} | ${right} | ${cell(entry, defaultSubsteps)} | ${irregular} | ${cell(entry, entry.substeps)} | ${entry.substeps} |\n`;
});
const table = `| Case | Right answer | Default | Irregular | Raised | Substeps |\n|---|---|---|---|---|---|\n${rows.join('')}`;
const text = readFileSync(page, 'utf8').replace(/^\| Case .*\n(\|.*\n)*/m, () => table);
writeFileSync(page, await format(text, { parser: 'markdown' }));
console.log(table);
