import { createWorld } from 'bitecs';
import { Heap } from '../components/storage/heap.js';
import { compileKernels } from '../kernels/load.js';
import { createState } from '../systems/loop/create-state.js';
import { obstacleToThreads } from '../systems/runtime/threads/spawn.js';
import { defaultSettings, simulationDef } from './definitions/simulation.js';
import { BillowError } from './errors.js';
import { outOfMemory } from './limits.js';
import { SimulationHandle } from './simulation.js';
import { startThreads } from './threads.js';
import type { Simulation, SimulationDef } from './types/simulation.js';
import { merge, parse } from './validate.js';

function compile(shared: boolean): WebAssembly.Module {
  let problem = 'this runtime lacks WebAssembly SIMD';
  try {
    const module = compileKernels(shared);
    if (module) return module;
  } catch (error) {
    problem = `WebAssembly was refused (${error}); a content security policy must allow 'wasm-unsafe-eval' in script-src`;
  }
  // Chrome used to refuse to compile more than 4 kB synchronously, and Firefox lacked `toSpliced`.
  throw new BillowError(
    'unsupported',
    `createSimulation: ${problem}. Billow needs Chrome 115, Firefox 115, Safari 16.4 or Node 20`,
  );
}

/** Makes an empty simulation, ready at once. */
export function createSimulation(def: SimulationDef = {}): Simulation {
  const { world = createWorld(), threads = 1, ...options } = parse(simulationDef, def, 'createSimulation');
  const obstacle = threads > 1 ? obstacleToThreads() : undefined;
  const wanted = threads > 1 && !obstacle;
  let module = compile(wanted);
  const heap = new Heap(wanted, outOfMemory);
  const refused = wanted && !heap.shared;
  if (refused) module = compile(false);
  const state = createState(module, heap, world, merge(defaultSettings(), options));
  const reason = refused ? 'the runtime refused shared memory' : obstacle;
  return new SimulationHandle(state, startThreads(state, module, threads, reason));
}
