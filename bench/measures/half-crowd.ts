/** A process with half of the crowd, for the threads measure. It runs as many ticks as each message asks. */
import { simulate, workloads } from '../../scenes/workloads.js';
import { runOf } from '../engines/billow.js';
import { library } from '../library.js';
import { repeat } from '../timing.js';

const { tick } = runOf(simulate(library, workloads.crowd(library, 50), JSON.parse(process.argv[2])));
process.on('message', (ticks: number) => {
  repeat(ticks, tick);
  process.send?.('done');
});
process.send?.('ready');
