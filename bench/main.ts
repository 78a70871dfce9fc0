/** `npm run bench`: runs the chosen workloads and measures, and prints the tables. Progress goes to stderr. */
import { mkdirSync, writeFileSync } from 'node:fs';
import { cpus } from 'node:os';
import { buildCommit, resolveCommit } from './against/build.js';
import type { RaceResult } from './against/race.js';
import { chart } from './chart.js';
import type { Figure } from './figure.js';
import type { GameResult } from './games/compare.js';
import type { Runtime } from './in-chromium.js';
import { runInNode } from './in-node.js';
import { type Options, readOptions, USAGE } from './options.js';
import { record, recordedFor } from './record.js';
import { figureRows, gameRows, raceRows, resultRows, table } from './report.js';
import { judgeGains, judgeTargets, type Results } from './targets.js';

const IMAGES = new URL('../docs/images/', import.meta.url);

const node: Runtime = {
  name: `Node ${process.versions.node.split('.')[0]}`,
  compare: (comparison) => runInNode({ comparison }),
  close: async () => {},
};

/** A job that fails becomes a row of its own and the exit status, and the rest still run. */
async function attempt(name: string, figures: Figure[], job: () => Promise<unknown>): Promise<void> {
  console.warn(`${name}…`);
  try {
    await job();
  } catch (error) {
    figures.push({ name, value: `failed: ${(error as Error).message.split('\n')[0]}` });
    process.exitCode = 1;
  }
}

const machineOf = ({ name }: Runtime): string =>
  `${name} on ${cpus()[0]?.model.trim() ?? 'an unknown processor'}`;

/** Prints the tables that have more than a heading. */
function print(runtime: Runtime, { busy, markdown }: Options, tables: string[][][]): void {
  console.log(`\n${machineOf(runtime)}${busy ? ', in processor time' : ''}`);
  for (const rows of tables) if (rows.length > 1) console.log(`\n${table(rows, markdown)}`);
}

async function runRaces(revision: string, options: Options): Promise<void> {
  const commit = resolveCommit(revision);
  const entry = buildCommit(commit);
  const results: RaceResult[] = [];
  const failures: Figure[] = [];
  for (const scene of options.races) {
    await attempt(scene, failures, async () => results.push(await runInNode({ race: { scene, entry } })));
  }
  print(node, options, [
    raceRows(results, commit.slice(0, 7)),
    figureRows([...judgeGains(results, commit), ...failures]),
  ]);
}

async function run(options: Options): Promise<void> {
  const runtime = options.chromium ? await (await import('./in-chromium.js')).openChromium() : node;
  const results: Results = new Map();
  const figures: Figure[] = [];
  for (const workload of options.workloads) {
    await attempt(workload, figures, async () => {
      const { engines, search } = options;
      // The peers' versions are locked, but Billow changes.
      const searched = engines.filter((name) => search || name === 'Billow');
      const entries = await runtime.compare({
        workload,
        engines,
        recorded: recordedFor(workload),
        searched,
      });
      results.set(workload, entries);
      if (search) record(workload, entries);
    });
  }
  await runtime.close();
  figures.unshift(...judgeTargets(results));
  const played: GameResult[] = [];
  for (const name of options.games) {
    const game = { name, engines: options.engines };
    await attempt(name, figures, async () => played.push(...(await runInNode<GameResult[]>({ game }))));
  }
  for (const measure of options.measures) {
    await attempt(measure, figures, async () => figures.push(...(await runInNode<Figure[]>({ measure }))));
  }

  print(runtime, options, [resultRows(results), gameRows(played), figureRows(figures)]);
  if (options.chart && results.size > 0) {
    mkdirSync(IMAGES, { recursive: true });
    writeFileSync(new URL('benchmark.svg', IMAGES), chart(results, `One thread, ${machineOf(runtime)}`));
  }
}

try {
  const options = readOptions(process.argv.slice(2));
  if (options.busy) process.env.BENCH_CLOCK = 'processor';
  if (options.help) console.log(USAGE);
  else if (options.against !== undefined) await runRaces(options.against, options);
  else await run(options);
} catch (error) {
  console.error(`${(error as Error).message}\n\n${USAGE}`);
  process.exit(2);
}
