/** Holds the workloads' results to their targets. Only an engine that meets the quality bar counts. */
import type { WorkloadName } from '../scenes/workloads.js';
import type { Result } from './compare.js';
import { type Figure, figure } from './figure.js';

export type Results = Map<WorkloadName, Result[]>;

const LEAST_LEAD: Record<WorkloadName, number> = {
  hang: 5,
  'hang-strict': 10,
  drape: 5,
  jelly: 3,
  pile: 60,
  crowd: 3,
};
const IN_MEAN: readonly WorkloadName[] = ['hang', 'drape', 'jelly', 'crowd'];
const LEAST_MEAN_LEAD = 4;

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
