import { createWorld } from 'bitecs';
import { Heap } from '../components/storage/heap.js';
import { compileKernels } from '../kernels/load.js';
import { createState } from '../systems/runtime/create-state.js';
import { obstacleToThreads } from '../systems/runtime/threads/spawn.js';
import { defaultSettings, simulationDef } from './definitions/simulation.js';
import { BillowError } from './errors.js';
import { outOfMemory } from './limits.js';
import { SimulationHandle } from './simulation.js';
import { startThreads } from './threads.js';
import type { Simulation, SimulationDef } from './types/simulation.js';
import { merge, parse } from './validate.js';

/** Makes an empty simulation, ready at once. */
export function createSimulation(def: SimulationDef = {}): Simulation {
  const { world = createWorld(), threads = 1, ...options } = parse(simulationDef, def, 'createSimulation');
  const obstacle = threads > 1 ? obstacleToThreads() : undefined;
  const shared = threads > 1 && !obstacle;
  const module = compileKernels(shared);
  if (!module) {
    throw new BillowError(
      'unsupported',
      'createSimulation: this runtime lacks WebAssembly SIMD, which came with Chrome 91, Firefox 89, Safari 16.4 and Node 16.4',
    );
  }
  const state = createState(module, new Heap(shared, outOfMemory), world, merge(defaultSettings(), options));
  return new SimulationHandle(state, startThreads(state, module, threads, obstacle));
}
