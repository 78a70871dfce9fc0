/** What air, wind and the cotton preset add to the bare tick of the same sheet, at the same substeps. */
import { workloads } from '../../scenes/workloads.js';
import { runOf } from '../engines/billow.js';
import { type Figure, ratio } from '../figure.js';
import { library } from '../library.js';
import { TICKS } from '../quality.js';
import { interleave } from '../timing.js';
import { bareTick, cottonSheet } from './shared.js';

export function measure(): Figure[] {
  const simulation = library.createSimulation();
  const sheet = simulation.addCloth(cottonSheet());
  simulation.addWind({ velocity: [2, 0, 6] });
  const [full, bare] = interleave([runOf(simulation).tick, bareTick(workloads.hang(library))], TICKS);
  if (sheet.asleep) throw new Error('the sheet fell asleep in the wind');
  return [ratio('A default tick over a bare one', full, bare, { most: 2.5 })];
}
