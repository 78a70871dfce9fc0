/** A process with half of a scene, for the threads measure. It runs as many ticks as each message asks. */
import { simulate, type Tuning, workloads } from '../../scenes/workloads.js';
import { runOf } from '../engines/billow.js';
import { playInBillow } from '../games/billow.js';
import { runnersIn } from '../games/scenes.js';
import { library } from '../library.js';
import { repeat } from '../timing.js';

export type Half = { crowd: Tuning } | { firstLane: number };

const half: Half = JSON.parse(process.argv[2]);
const { tick } =
  'crowd' in half
    ? runOf(simulate(library, workloads.crowd(library, 50), half.crowd))
    : playInBillow(library, runnersIn(half.firstLane, 5));
process.on('message', (ticks: number) => {
  repeat(ticks, tick);
  process.send?.('done');
});
process.send?.('ready');
