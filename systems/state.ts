/** Everything that one simulation holds. Systems are functions of this; nothing lives at module level. */
import type { World } from 'bitecs';
import type { Elements } from '../components/elements.js';
import type { IndexList } from '../components/index-list.js';
import type { Heap } from '../components/heap.js';
import type { WeakValues, WindFunctions } from '../components/keepsakes.js';
import type { Tables } from '../components/tables.js';
import type { ColliderMesh, Thing, WindScript } from '../components/things.js';
import type { Topology } from '../components/topology.js';
import type { Kernels } from '../kernels/generated/exports.js';
import type { BodyRecord, ColliderRecord, IslandRecord, WindRecord } from '../kernels/generated/records.js';
import type { Pool } from './threads/pool.js';

export type Triple = [number, number, number];

export interface Settings {
  gravity: Triple;
  airDensity: number;
  tickRate: number;
  substeps: number;
  iterations: number;
  sleeping: boolean;
  profiling: boolean;
}

/** Time is `base + ticks / tickRate`, which does not drift as a running sum would. */
export interface Clock {
  base: number;
  ticks: number;
  /** What `advance()` was given and has not yet run, in s. */
  buffer: number;
  /** The share of the last tick that is not drawn yet. */
  lag: number;
}

/** How much of a body's record must be cooked again. Each level includes those below it. */
export const Stale = { nothing: 0, batches: 1, weights: 2, surface: 3 } as const;

/** Something that the broad phase sorts: the world box that it can reach in this tick, lower then upper. */
export interface Boxed extends Thing {
  readonly box: Float64Array;
}

export interface BodyState extends Boxed {
  readonly topology: Topology;
  /** Counts the changes of topology. */
  topologyRevision: number;
  // The rest are caches.
  /** Freeing its address frees all the body's blocks. */
  readonly record: BodyRecord;
  stale: number;
  /** `elements.moves` when the record was written. */
  columnMoves: number;
  /** Whether the drawn positions are out of date even if it is asleep. */
  redraw: boolean;
  /** Whether it was looked over at the start of this tick, as a sleeper is not. */
  checked: boolean;
  /** Its view of `state.packing`. */
  packed: Float32Array;
  /** What it may touch in this tick, oldest first. */
  readonly nearColliders: ColliderState[];
  readonly nearBodies: BodyState[];
  /** While islands are found: one step towards the body that stands for its island. */
  leader: BodyState | undefined;
  island: Island | undefined;
}

export interface ColliderState extends Boxed {
  mesh: ColliderMesh | undefined;
  // The rest are caches.
  /** Freeing its address frees all the collider's blocks. */
  readonly record: ColliderRecord;
  /** The shape that the record was cooked from. */
  readonly cooked: { numbers: Float64Array | undefined; mesh: ColliderMesh | undefined };
  /** Whether its record is written for this tick. */
  used: boolean;
  /** With a mass: whether the game steers it in this tick, what it may land on, and the island that moves it. */
  steered: boolean;
  readonly nearColliders: ColliderState[];
  island: Island | undefined;
}

export interface WindState extends Thing {
  readonly script: WindScript;
  readonly record: WindRecord;
}

/** Bodies that may touch one another, or the same free collider, in this tick. */
export interface Island {
  readonly record: IslandRecord;
  /** Oldest first. */
  readonly bodies: BodyState[];
  substeps: number;
}

/** A kernel that runs each substep, on one island. */
export type SubstepKernel = (island: number, substep: number) => void;

/** One of the seven systems, or a game's. */
export interface Stage {
  readonly name: string;
  readonly kernels: readonly SubstepKernel[];
  /** A game's system. */
  readonly run?: (dt: number) => void;
}

export interface State {
  readonly heap: Heap;
  readonly kernels: Kernels;
  readonly pool: Pool;
  readonly world: World;
  readonly tables: Tables;
  readonly elements: Elements;
  settings: Settings;
  readonly clock: Clock;

  /** Every live thing, by serial. */
  readonly things: Map<number, Thing>;
  readonly byEntity: Map<number, Thing>;
  nextSerial: number;
  // Oldest first. `anchors` includes the colliders.
  readonly bodies: BodyState[];
  readonly anchors: Thing[];
  readonly colliders: ColliderState[];
  readonly winds: WindState[];
  /** Things removed during a tick. They stay in the lists, and keep their memory, until it ends. */
  readonly doomed: Set<Thing>;
  /** The entities of those that are still in the world. */
  readonly leaving: Set<number>;
  /** New entities, and the components that the world has yet to be told of. */
  readonly arriving: Map<number, object[]>;
  /** Whether a change is under way that the world will be told of when it is done. */
  quiet: boolean;
  /** For a restore: the handles that the game still holds, its wind functions, and the highest `topologyRevision` gone. */
  readonly handles: WeakValues<string, object>;
  readonly windFunctions: WindFunctions;
  retiredRevision: number;

  /** The systems in order. It is replaced, never changed, so a system can be added while they run. */
  stages: readonly Stage[];
  /** Bodies and colliders by the lower x of their boxes. Emptied on a removal, and then rebuilt. */
  swept: Boxed[];
  /** The bodies and free colliders among them. */
  readonly sweptLoose: Boxed[];
  /** The islands that are awake in this tick, and their bodies. */
  readonly islands: Island[];
  readonly awake: BodyState[];
  readonly spareIslands: Island[];
  /** Also true while an observer of the elements runs, which likewise finds things half done. */
  ticking: boolean;
  disposed: boolean;
  /** How handles reach this state. Disposal cuts it, so that a handle which is kept does not keep the memory. */
  readonly lifeline: { state: State | undefined };
  /** Whether a game system runs each substep, so that all islands must take the same number. */
  lockstep: boolean;
  /** Where each body tore or failed since the events last fired, in world m. */
  readonly tears: Map<BodyState, Triple>;
  readonly faults: Map<BodyState, Triple>;
  /** What the game's callbacks threw. The first is thrown again once the tick is safely over. */
  readonly errors: unknown[];
  /** Room for a vector and for a pose, so that loops over pins make no garbage. */
  readonly place: Float64Array;
  readonly pose: Float64Array;
  /** Where vectors are packed on their way out to the game. */
  readonly packing: IndexList;
  /** Time in each system, in ms. */
  timings: Record<string, number>;
}

export function timeOf({ clock, settings }: State): number {
  return clock.base + clock.ticks / settings.tickRate;
}

/** Runs a game's callback so that a throw cannot leave a tick half done. */
export function attempt(state: State, callback: () => void): void {
  try {
    callback();
  } catch (error) {
    state.errors.push(error);
  }
}
