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

/** The commit of the last release, and the speed over it that each scene is held to. */
const LAST_RELEASE = 'abd2312';
const LEAST_GAINS: Record<string, number> = {
  tables: 1.7,
  runners: 2.1,
  layers: 1.5,
  heap: 1.6,
  shot: 1.25,
  spawn: 3,
  character: 1.6,
  'character-three': 1.6,
  parade: 1,
};

/** `commit` is the full hash of what was raced against. */
export function judgeGains(results: RaceResult[], commit: string): Figure[] {
  if (!commit.startsWith(LAST_RELEASE)) return [];
  return results
    .filter(({ scene }) => scene in LEAST_GAINS)
    .map(({ scene, ratios }) =>
      figure(`${scene}: speed over ${LAST_RELEASE}`, 1 / median(ratios), '×', { least: LEAST_GAINS[scene] }),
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
