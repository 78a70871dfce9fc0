/** Runs one job in a process of its own, so that no job's heap, compiled code or failure touches another's. */
import type { Race } from './against/race.js';
import type { Comparison } from './compare.js';
import type { GameComparison } from './games/compare.js';
import { type MeasureName, measures } from './measures/index.js';

export type Job =
  { comparison: Comparison } | { game: GameComparison } | { measure: MeasureName } | { race: Race };

async function perform(job: Job): Promise<unknown> {
  if ('measure' in job) return (await measures[job.measure]()).measure();
  if ('game' in job) return (await import('./games/compare.js')).compareGame(job.game);
  if ('race' in job) return (await import('./against/race.js')).race(job.race);
  return (await import('./compare.js')).compare(job.comparison);
}

const reply = await perform(JSON.parse(process.argv[2])).then(
  (result) => ({ result }),
  (error: unknown) => ({ error: error instanceof Error ? error.message : String(error) }),
);
// Jolt's idle workers would keep the process alive.
process.send?.(reply, () => process.exit());
