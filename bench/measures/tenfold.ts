/** Whether time and memory keep in step with the work: a default sheet with ten times the usual particles. */
import { runOf } from '../engines/billow.js';
import { type Figure, figure, ratio, short } from '../figure.js';
import { library } from '../library.js';
import { interleave, median, time } from '../timing.js';
import { cottonSheet, memoryOfSheet } from './shared.js';

/** Points along an edge: 203² is ten times 64². */
const SIZES = [203, 64];
/** Ten times the work, times the 1.5 that scaling is allowed. */
const IN_STEP = { most: 15 };

function start(points: number): { adding: number; tick: () => void } {
  const sheet = cottonSheet(points);
  const simulations = [0, 1, 2].map(() => library.createSimulation({ sleeping: false }));
  const adding = median(simulations.map((simulation) => time(() => simulation.addCloth(sheet))));
  return { adding, tick: runOf(simulations[0]).tick };
}

export function measure(): Figure[] {
  const bytes = SIZES.map((points) => memoryOfSheet(points));
  const [large, usual] = SIZES.map(start);
  const [largeTick, usualTick] = interleave([large.tick, usual.tick], 60);
  const megabytes = bytes.map((size) => `${short(size / 1e6)} MB`).join(' against ');
  return [
    ratio('Ten times the particles: a tick', largeTick, usualTick, IN_STEP),
    ratio('Ten times the particles: adding', large.adding, usual.adding, IN_STEP),
    figure('Ten times the particles: memory', bytes[0] / bytes[1], '×', IN_STEP, megabytes),
  ];
}
