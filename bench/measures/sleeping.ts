/** The cost of a 64 × 64 sheet asleep on the floor, as a share of the same sheet kept awake. */
import { type Figure, figure, inMs } from '../figure.js';
import { library } from '../library.js';
import { interleave } from '../timing.js';
import { cottonSheet } from './shared.js';

/** In simulated s. */
const LONGEST_WAIT = 20;

export function measure(): Figure[] {
  const simulations = [true, false].map((sleeping) => {
    const simulation = library.createSimulation({ sleeping });
    simulation.addCollider({ shape: 'plane', position: [0, 1.95, 0] });
    simulation.addCloth({ mesh: cottonSheet().mesh });
    return simulation;
  });
  const steps = simulations.map((simulation) => () => simulation.step());
  while (simulations[0].stats.awakeBodies > 0) {
    if (simulations[0].time > LONGEST_WAIT)
      throw new Error(`the sheet is still awake after ${LONGEST_WAIT} s`);
    for (const step of steps) step();
  }
  const [asleep, awake] = interleave(steps, 200);
  const detail = `${inMs(asleep)} against ${inMs(awake)}`;
  return [figure('A sleeping body over an awake one', (100 * asleep) / awake, '%', { most: 5 }, detail)];
}
