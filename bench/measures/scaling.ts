/** How the time a particle a substep grows with the size of a sheet, and with the number of sheets. */
import { type Workload, workloads } from '../../scenes/workloads.js';
import { type Figure, figure, short } from '../figure.js';
import { library } from '../library.js';
import { interleave } from '../timing.js';
import { bareTick } from './shared.js';

const TICKS = 60;

function growth(name: string, sizes: Workload[]): Figure {
  const { substeps } = library.createSimulation().settings;
  const nanoseconds = interleave(sizes.map(bareTick), TICKS).map((tick, index) => {
    const particles = (sizes[index].cloths ?? []).reduce(
      (sum, { mesh }) => sum + mesh.positions.length / 3,
      0,
    );
    return (1e6 * tick) / (particles * substeps);
  });
  const worst = Math.max(...nanoseconds.slice(1)) / nanoseconds[0];
  return figure(
    `Time a particle a substep, ${name}`,
    worst,
    '×',
    { most: 1.5 },
    `${nanoseconds.map(short).join(', ')} ns`,
  );
}

export function measure(): Figure[] {
  const sheets = [32, 64, 128, 256].map((points) => workloads.hang(library, points));
  const crowds = [10, 100, 1000].map((count) => workloads.crowd(library, count));
  return [growth('32² to 256²', sheets), growth('10 to 1,000 bodies', crowds)];
}
