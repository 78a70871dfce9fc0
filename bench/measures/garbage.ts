/** Whether the garbage of a steady tick, with air, wind and a floor, grows with the scene. */
import { getHeapStatistics } from 'node:v8';
import { simulate, type Workload, workloads } from '../../scenes/workloads.js';
import { type Figure, figure } from '../figure.js';
import { library } from '../library.js';
import { median, repeat } from '../timing.js';

/** In bytes a tick: less than one boxed number for each body that the larger crowd adds. */
const NO_GROWTH = { most: 512 };

/** A collection makes one sample negative, which the median ignores. */
function bytesLeftBy(work: () => void): number {
  const samples = Array.from({ length: 41 }, () => {
    const before = getHeapStatistics().used_heap_size;
    work();
    return getHeapStatistics().used_heap_size - before;
  });
  return median(samples);
}

function growth(name: string, small: Workload, large: Workload): Figure {
  const steps = [small, large].map((workload) => {
    const simulation = simulate(library, { ...workload, floor: true }, { airDensity: 1.225 });
    simulation.addWind({ velocity: [2, 0, 6] });
    return () => simulation.step();
  });
  // Code boxes its numbers until it has been optimised.
  for (const step of steps) repeat(200, step);
  const reading = bytesLeftBy(() => {});
  const [few, many] = steps.map((step) => Math.max(0, bytesLeftBy(step) - reading));
  return figure(
    `More garbage a tick, ${name}`,
    Math.max(0, many - few),
    ' B',
    NO_GROWTH,
    `${few} B, then ${many} B`,
  );
}

export function measure(): Figure[] {
  return [
    growth('32² to 128²', workloads.hang(library, 32), workloads.hang(library, 128)),
    growth('10 to 100 bodies', workloads.crowd(library, 10), workloads.crowd(library, 100)),
  ];
}
