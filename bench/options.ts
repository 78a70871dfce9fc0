/** The benchmark's command line. */
import { parseArgs } from 'node:util';
import { type WorkloadName, workloads } from '../scenes/workloads.js';
import { raceNames } from './against/scenes.js';
import { type EngineName, engineNames } from './engines/index.js';
import { type GameName, gameNames, games } from './games/scenes.js';
import { type MeasureName, measures } from './measures/index.js';

export interface Options extends Record<
  'chromium' | 'busy' | 'search' | 'markdown' | 'chart' | 'help',
  boolean
> {
  workloads: WorkloadName[];
  games: GameName[];
  measures: MeasureName[];
  engines: EngineName[];
  /** The git revision to race this build against. Then only `races` run. */
  against?: string;
  races: string[];
}

const workloadNames = Object.keys(workloads) as WorkloadName[];
const measureNames = Object.keys(measures) as MeasureName[];

export const USAGE = `npm run bench -- [what…] [flags]

what          workloads, or some of them: ${workloadNames.join(' ')}
              games, or some of them: ${gameNames.join(' ')}
              measures, or some of them: ${measureNames.join(' ')}
              Default: everything.
--engines a,b some of ${engineNames.join(',').toLowerCase()}. Default: all
--chromium    run the workloads in Chromium. The games and measures run only in Node
--busy        count processor time in Node, for a machine that is doing other work too
--search      search the peers' settings afresh, which is slow, and record them in bench/settings.json
--markdown    print Markdown tables
--chart       draw docs/images/benchmark.svg

npm run bench -- --against <commit> [scenes…] [--busy] [--markdown]

Races this build against that commit's, in Node.
scenes        workloads, games, or some of: ${raceNames.join(' ')}
              Default: all.`;

/** The flags that concern the peers, which take no part in a race. */
const NOT_IN_A_RACE: readonly string[] = ['engines', 'chromium', 'search', 'chart'];

function checkNames(given: string[], known: string[]): void {
  const unknown = given.find((name) => !known.includes(name));
  if (unknown !== undefined) throw new Error(`"${unknown}" is not one of ${known.join(', ')}`);
}

export function readOptions(args: string[]): Options {
  const flag = { type: 'boolean', default: false } as const;
  const { values, positionals, tokens } = parseArgs({
    args,
    tokens: true,
    allowPositionals: true,
    options: {
      engines: { type: 'string', default: engineNames.join() },
      against: { type: 'string' },
      chromium: flag,
      busy: flag,
      search: flag,
      markdown: flag,
      chart: flag,
      help: flag,
    },
  });
  const engines = values.engines.toLowerCase().split(',');
  checkNames(
    engines,
    engineNames.map((name) => name.toLowerCase()),
  );
  if (values.against !== undefined) {
    const clash = tokens.find((token) => token.kind === 'option' && NOT_IN_A_RACE.includes(token.name));
    if (clash) throw new Error(`--against cannot be used with ${args[clash.index]}`);
    checkNames(positionals, ['workloads', 'games', ...raceNames]);
  } else {
    const inNode = values.chromium ? [] : ['games', ...gameNames, 'measures', ...measureNames];
    checkNames(positionals, ['workloads', ...workloadNames, ...inNode]);
  }
  const chosen = <Name extends string>(group: string, names: Name[]): Name[] =>
    names.filter(
      (name) => positionals.length === 0 || positionals.includes(group) || positionals.includes(name),
    );
  return {
    ...values,
    workloads: chosen('workloads', workloadNames),
    games: values.chromium ? [] : chosen('games', gameNames),
    measures: values.chromium ? [] : chosen('measures', measureNames),
    races: raceNames.filter(
      (name) =>
        positionals.length === 0 ||
        positionals.includes(name) ||
        (name in workloads && positionals.includes('workloads')) ||
        (name in games && positionals.includes('games')),
    ),
    engines: engineNames.filter((name) => engines.includes(name.toLowerCase())),
  };
}
