/** The time to add a 64 × 64 cloth to a new simulation, counted in Jolt's hang ticks. */
import { type Figure, figure, ratio } from '../figure.js';
import { library } from '../library.js';
import { interleave, median, time } from '../timing.js';
import { cottonSheet, startJolt } from './shared.js';

const ROUNDS = 15;

/** With the first tick, since work may be put off until then. */
function add(): number {
  const simulation = library.createSimulation();
  const sheet = cottonSheet();
  const taken = time(() => {
    simulation.addCloth(sheet);
    simulation.step();
  });
  simulation.dispose();
  return taken;
}

export async function measure(): Promise<Figure[]> {
  const jolt = await startJolt('hang');
  const rounds = Array.from({ length: ROUNDS }, () => [add(), ...interleave([jolt.tick], 10)]);
  const [ours, tick] = [0, 1].map((column) => median(rounds.map((round) => round[column])));
  return [
    ratio("Adding a 64 × 64 cloth, in Jolt's hang ticks", ours, tick, { most: 20 }),
    figure('The same, the first time in a process', rounds[0][0], ' ms'),
  ];
}
