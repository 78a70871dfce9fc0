/** Holds the workloads' results to their targets. Only an engine that meets the quality bar counts. */
import type { WorkloadName } from '../scenes/workloads.js';
import type { RaceResult } from './against/race.js';
import type { Result } from './compare.js';
import { type Figure, figure } from './figure.js';
import { median } from './timing.js';

export type Results = Map<WorkloadName, Result[]>;

const LEAST_LEAD: Record<WorkloadName, number> = {
  hang: 5,
  'hang-strict': 10,
  drape: 5,
  jelly: 7,
  pile: 60,
  crowd: 3,
  'hang-irregular': 3,
  'drape-irregular': 3,
};
const IN_MEAN: readonly WorkloadName[] = ['hang', 'drape', 'jelly', 'crowd'];
const LEAST_MEAN_LEAD = 4;

/** The games are held to these speeds over each release, by its commit. */
const LEAST_GAINS: Record<string, Record<string, number>> = {
  '3401afd': {
    character: 2,
    'faded-character': 20,
    tables: 2.5,
    layers: 2,
    heap: 1.5,
    runners: 1.5,
    crate: 4,
    shot: 3,
    idle: 20,
    spawn: 3,
  },
  abd2312: { character: 1.6, 'character-three': 1.6, parade: 1 },
};

/** `commit` is the full hash of what was raced against. */
export function judgeGains(results: RaceResult[], commit: string): Figure[] {
  const release = commit.slice(0, 7);
  const least = LEAST_GAINS[release] ?? {};
  return results
    .filter(({ scene }) => scene in least)
    .map(({ scene, ratios }) =>
      figure(`${scene}: speed over ${release}`, 1 / median(ratios), '×', { least: least[scene] }),
    );
}

export function judgeTargets(results: Results): Figure[] {
  const figures: Figure[] = [];
  const leads: number[] = [];
  for (const [workload, entries] of results) {
    const billow = entries.find(({ engine }) => engine === 'Billow');
    if (!billow) continue;
    const [peer] = entries
      .filter((entry) => entry !== billow && entry.quality.met)
      .sort((a, b) => a.time - b.time);
    if (!billow.quality.met) {
      figures.push({
        name: workload,
        value: billow.quality.text,
        target: { text: 'the quality bar', met: false },
      });
    } else if (!peer) {
      figures.push({ name: workload, value: 'no peer in this run meets the quality bar' });
    } else {
      const lead = peer.time / billow.time;
      figures.push(
        figure(`${workload}: speed over ${peer.engine}`, lead, '×', { least: LEAST_LEAD[workload] }),
      );
      if (IN_MEAN.includes(workload)) leads.push(lead);
    }
  }
  if (leads.length === IN_MEAN.length) {
    const mean = leads.reduce((product, lead) => product * lead) ** (1 / leads.length);
    figures.push(figure(`Geometric mean of ${IN_MEAN.join(', ')}`, mean, '×', { least: LEAST_MEAN_LEAD }));
  }
  return figures;
}
