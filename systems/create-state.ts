import type { World } from 'bitecs';
import { Elements } from '../components/elements.js';
import { type Heap, NO_OWNER } from '../components/heap.js';
import { IndexList } from '../components/index-list.js';
import { WeakValues, WindFunctions } from '../components/keepsakes.js';
import { createTables } from '../components/tables.js';
import { bindKernels } from '../kernels/load.js';
import { builtInStages, PROGRAMS } from './schedule.js';
import type { Settings, State } from './state.js';
import { Pool } from './threads/pool.js';

/** An empty simulation. */
export function createState(module: WebAssembly.Module, heap: Heap, world: World, settings: Settings): State {
  const kernels = bindKernels(module, heap);
  const state: State = {
    heap,
    kernels,
    pool: new Pool(heap, kernels, PROGRAMS),
    world,
    settings,
    tables: createTables(),
    elements: new Elements(heap),
    clock: { base: 0, ticks: 0, buffer: 0, lag: 0 },
    things: new Map(),
    byEntity: new Map(),
    nextSerial: 1,
    bodies: [],
    anchors: [],
    colliders: [],
    winds: [],
    doomed: new Set(),
    leaving: new Set(),
    arriving: new Map(),
    quiet: false,
    handles: new WeakValues(),
    windFunctions: new WindFunctions(),
    retiredRevision: 0,
    stages: builtInStages(kernels),
    swept: [],
    sweptLoose: [],
    islands: [],
    awake: [],
    spareIslands: [],
    ticking: false,
    disposed: false,
    lifeline: { state: undefined },
    lockstep: false,
    tears: new Map(),
    faults: new Map(),
    errors: [],
    place: new Float64Array(3),
    pose: new Float64Array(7),
    packing: new IndexList(heap, NO_OWNER),
    timings: {},
  };
  state.elements.owner = state.lifeline.state = state;
  return state;
}
