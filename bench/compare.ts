/** Runs one workload on several engines, interleaved, each at its cheapest setting that meets the bar. */
import { type WorkloadName, workloads } from '../scenes/workloads.js';
import { describeSetting, type Engine, type Setting } from './engines/engine.js';
import { type EngineName, loadEngine } from './engines/index.js';
import { library } from './library.js';
import { Judge, type Quality, TICKS } from './quality.js';
import { type Scene, sceneOf } from './scene.js';
import { type Attempt, search, USUAL_SUBSTEPS } from './search.js';
import { interleave, median, processorTime } from './timing.js';

/** What a search found: a setting, or null where none meets the bar. */
export type Found = Setting | null;

export interface Comparison {
  workload: WorkloadName;
  engines: EngineName[];
  /** What earlier searches found. */
  recorded: Partial<Record<EngineName, Found>>;
  /** The engines to search afresh. The others are searched only if they have no record, or it proves stale. */
  searched: EngineName[];
}

/** An engine that cannot run the workload at all has no result. */
export interface Result {
  engine: EngineName;
  setting: Setting;
  /** The median tick, in ms. */
  time: number;
  quality: Quality;
}

/** A trial is given up after this many ticks if they took this many times its budget. */
const PATIENCE = { ticks: 20, slack: 1.25 };

export function findSetting(
  engine: Engine,
  bar: WorkloadName,
  scene: Scene,
  hint?: Found,
  log?: (line: string) => void,
): Found {
  const attempt: Attempt = (setting, budget) => {
    const run = engine.start(scene, setting);
    const judge = new Judge(bar, scene);
    const times: number[] = [];
    let slow = false;
    while (times.length < TICKS && !slow && !judge.hopeless) {
      times.push(processorTime(run.tick));
      judge.observe(run.positions);
      slow = times.length % PATIENCE.ticks === 0 && median(times) > PATIENCE.slack * budget;
    }
    run.dispose();
    const { met, text } = judge.quality;
    const outcome = slow ? 'slow' : met ? 'met' : 'missed';
    log?.(
      `${describeSetting(setting)}: ${median(times).toFixed(2)} ms, ${slow ? 'too slow to win' : `${text}, ${outcome}`}`,
    );
    return { outcome, time: median(times) };
  };
  return search(engine.variants(scene), attempt, hint ?? undefined) ?? null;
}

export async function compare(comparison: Comparison): Promise<Result[]> {
  const { workload, recorded, searched } = comparison;
  const scene = sceneOf(workloads[workload](library));
  const entries = [];
  for (const name of comparison.engines) {
    const engine = await loadEngine(name);
    const [variant] = engine.variants(scene);
    if (!variant) continue;
    const log = (line: string): void => console.warn(`  ${workload}, ${name}, ${line}`);
    const known = searched.includes(name) ? undefined : recorded[name];
    const found = known === undefined ? findSetting(engine, workload, scene, recorded[name], log) : known;
    entries.push({ name, engine, found, setting: found ?? { substeps: USUAL_SUBSTEPS, variant } });
  }

  const runs = entries.map(({ engine, setting }) => engine.start(scene, setting));
  const judges = entries.map(() => new Judge(workload, scene));
  const ticks = runs.map((run) => run.tick);
  const times = interleave(ticks, TICKS, (index) => judges[index].observe(runs[index].positions));
  for (const run of runs) run.dispose();

  const stale = entries.find(
    ({ name, found }, index) => found && !judges[index].quality.met && !searched.includes(name),
  );
  if (stale) {
    console.warn(`  ${workload}: the recorded setting of ${stale.name} misses the bar`);
    return compare({ ...comparison, searched: [...searched, stale.name] });
  }
  return entries.map(({ name, setting }, index) => ({
    engine: name,
    setting,
    time: times[index],
    quality: judges[index].quality,
  }));
}
