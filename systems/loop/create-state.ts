import { FIRST_PACE } from '../../components/settings.js';
import type { World } from 'bitecs';
import { WORLD } from '../../components/entity.js';
import { KINDS } from '../../components/registry.js';
import type { Settings } from '../../components/settings.js';
import { watchReset } from '../../components/storage/bitecs-adapter.js';
import { Elements } from '../../components/storage/elements.js';
import { Entities } from '../../components/storage/entities.js';
import { NO_OWNER } from '../../components/storage/heap.js';
import type { Heap } from '../../components/storage/heap.js';
import { IndexList } from '../../components/storage/index-list.js';
import { RestoreRegistry } from '../../components/storage/restore-registry.js';
import { clearRow, createTables } from '../../components/storage/tables.js';
import { JointEndRecord, JointRecord, PairRecord } from '../../kernels/generated/records.js';
import { bindKernels } from '../../kernels/load.js';
import { NOTHING_WAITS } from '../prepare/kinematics/waiting.js';
import { StaticTree } from '../../components/storage/static-tree.js';
import { builtInStages, PROGRAMS } from './stages.js';
import type { State, Status } from '../runtime/state.js';
import { Pool } from '../runtime/threads/pool.js';

/** An empty simulation. */
export function createState(module: WebAssembly.Module, heap: Heap, world: World, settings: Settings): State {
  const kernels = bindKernels(module, heap);
  const status: Status = { ticking: false, disposed: false, errors: [] };
  const state: State = {
    entities: new Entities(),
    tables: createTables(),
    elements: new Elements(heap, status),
    settings,
    clock: { base: 0, ticks: 0, buffer: 0, lag: 0, pace: { ...FIRST_PACE } },
    events: { tears: new Map(), faults: new Map(), breaks: new Map(), severed: [], queued: [] },
    strokes: [],
    air: { blasts: [], shelters: [] },
    heap,
    kernels,
    pool: new Pool(heap, kernels, PROGRAMS),
    scheduling: {
      stages: builtInStages(kernels),
      lockstep: false,
      settling: undefined,
      pushed: [],
      timings: {},
    },
    status,
    host: {
      world,
      wasReset: watchReset(world),
      pendingRemoval: new Set(),
      toDestroy: new Set(),
      toAnnounce: new Map(),
      deferring: false,
    },
    driver: undefined,
    poseReaders: new Set(),
    recentMeshes: [],
    cookedTopologies: new Map(),
    surfaceTrees: new WeakMap(),
    restoreRegistry: new RestoreRegistry(),
    reference: { state: undefined },
    broadPhase: { sorted: [], simulated: [], statics: new StaticTree(), found: [] },
    dependents: { searches: 0, bySerial: undefined },
    dormancy: {
      tree: new StaticTree(),
      found: [],
      blocked: new Uint8Array(0),
      air: [0],
      supports: [],
      supportsLast: false,
    },
    islands: { awake: [], awakeBodies: [], spare: [], parents: new Uint32Array(0) },
    joints: {
      list: [],
      spare: [],
      byTarget: new Map(),
      record: new JointRecord(heap, 0),
      end: new JointEndRecord(heap, 0),
    },
    waiting: NOTHING_WAITS,
    scratch: {
      vector: new Float64Array(3),
      pose: new Float64Array(7),
      pair: new PairRecord(heap, 0),
      packing: new IndexList(heap, NO_OWNER),
    },
  };
  for (const component of KINDS.anchor) clearRow(state.tables, component, WORLD.slot);
  state.tables.Transform.rotation[4 * WORLD.slot + 3] = state.tables.Anchor.previousRotation[
    4 * WORLD.slot + 3
  ] = 1;
  state.reference.state = state;
  return state;
}
