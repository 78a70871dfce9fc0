/** Whether the garbage of a steady tick, with air, wind and a floor, grows with the scene. */
import { getHeapStatistics } from 'node:v8';
import { simulate, type Workload, workloads } from '../../scenes/workloads.js';
import type { Simulation } from '../../src/index.js';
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

const inAir = (workload: Workload): Simulation =>
  simulate(library, { ...workload, floor: true }, { airDensity: 1.225 });

/** At default settings: tearable sheets that blow against a ball, with a jelly beside each. */
function yard(count: number): Simulation {
  const simulation = library.createSimulation();
  simulation.addCollider({ shape: 'plane' });
  for (let x = 0; x < 4 * count; x += 4) {
    const mesh = library.grid({ origin: [x, 2, 0], u: [1, 0, 0], v: [0, -1, 0], points: [8, 8] });
    simulation.addCloth({ mesh, pins: [0, 7], tearing: true });
    simulation.addCollider({ shape: 'sphere', radius: 0.2, position: [x + 0.5, 1.3, 0.3] });
    simulation.addSoftBody({
      mesh: library.box({ center: [x + 2, 0.2, 0], size: [0.4, 0.4, 0.4], points: [3, 3, 3] }),
    });
  }
  return simulation;
}

function growth(name: string, small: Simulation, large: Simulation): Figure {
  const steps = [small, large].map((simulation) => {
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
    growth('32² to 128²', inAir(workloads.hang(library, 32)), inAir(workloads.hang(library, 128))),
    growth('10 to 100 bodies', inAir(workloads.crowd(library, 10)), inAir(workloads.crowd(library, 100))),
    growth('10 to 100 bodies in contact', yard(5), yard(50)),
  ];
}
