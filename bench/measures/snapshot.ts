/** Taking and restoring a snapshot of an untorn 64 × 64 cloth, against one of its ticks. */
import { type Figure, figure, ratio } from '../figure.js';
import { library } from '../library.js';
import { median, time } from '../timing.js';
import { cottonSheet } from './shared.js';

export function measure(): Figure[] {
  const simulation = library.createSimulation({ sleeping: false });
  simulation.addCloth(cottonSheet());
  const step = (): void => simulation.step();
  const rounds = Array.from({ length: 100 }, () => {
    const tick = time(step);
    const both = time(() => simulation.restore(simulation.snapshot()));
    // Whatever a restore leaves for the next tick to rebuild is part of its cost.
    return { tick, both, next: time(step) };
  });
  const [tick, both, next] = (['tick', 'both', 'next'] as const).map((part) =>
    median(rounds.map((round) => round[part])),
  );
  return [
    ratio('A snapshot and a restore over a tick', both + Math.max(0, next - tick), tick, { most: 1 }),
    figure('The size of that snapshot', simulation.snapshot().length / 1000, ' kB'),
  ];
}
