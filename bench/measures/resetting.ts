/** What `reset()` of an untorn 64 × 64 curtain costs, with all that it adds to the next tick, in that curtain's ticks. */
import { type Figure, ratio } from '../figure.js';
import { curtain } from '../games/scenes.js';
import { library } from '../library.js';
import { interleave } from '../timing.js';

const CALLS = 100;

export function measure(): Figure[] {
  const [left, reset] = [0, 1].map(() => library.createSimulation({ sleeping: false }));
  left.addCloth(curtain(library, 64));
  const cloth = reset.addCloth(curtain(library, 64));
  const resetAndTick = (): void => {
    cloth.reset();
    reset.step();
  };
  const [both, tick] = interleave([resetAndTick, () => left.step()], CALLS);
  return [ratio('Resetting untorn cloth, in its ticks', both - tick, tick, { most: 2 })];
}
