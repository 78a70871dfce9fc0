/** Starts a simulation's workers, or says why it cannot. */
import type { State } from '../systems/runtime/state.js';
import type { Threading } from './types/simulation.js';

/** `obstacle` is what is already known to stand in the way. */
export async function startThreads(
  state: State,
  module: WebAssembly.Module,
  threads: number,
  obstacle: string | undefined,
): Promise<Threading> {
  let reason = obstacle;
  try {
    if (threads > 1 && !reason) await state.pool.startWorkers(threads - 1, module);
  } catch (error) {
    // Workers that were stopped by `dispose()` while they started are nothing to warn of.
    if (!state.pool.hasWorkers) return { threads: 1, reason: 'the simulation was disposed' };
    state.pool.stopWorkers();
    reason = `a worker could not start: ${error instanceof Error ? error.message : String(error)}`;
  }
  if (!reason) return { threads };
  console.warn(`Billow runs on one thread, not ${threads}: ${reason}`);
  return { threads: 1, reason };
}
