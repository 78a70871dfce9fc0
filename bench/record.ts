/** The settings that the last full search found, kept in settings.json so that a run need not repeat it. */
import { readFileSync, writeFileSync } from 'node:fs';
import type { WorkloadName } from '../scenes/workloads.js';
import type { Comparison, Result } from './compare.js';

type Settings = Partial<Record<WorkloadName, Comparison['recorded']>>;

const FILE = new URL('settings.json', import.meta.url);
const read = (): Settings => JSON.parse(readFileSync(FILE, 'utf8'));

export function recordedFor(workload: WorkloadName): Comparison['recorded'] {
  return read()[workload] ?? {};
}

export function record(workload: WorkloadName, results: Result[]): void {
  const found = results.map(({ engine, setting, quality }) => [engine, quality.met ? setting : null]);
  const settings = { ...read(), [workload]: { ...recordedFor(workload), ...Object.fromEntries(found) } };
  writeFileSync(FILE, `${JSON.stringify(settings, undefined, 2)}\n`);
}
