/** Everything that one simulation holds, grouped by owner. Systems are functions of it; no module holds state. */
import type { World } from 'bitecs';
import type { EntityRecord } from '../../components/entity.js';
import type { EventRecord } from '../../components/event.js';
import type { BoxTree } from '../../components/math/box-tree.js';
import type { Triple } from '../../components/math/vector.js';
import type { Clock, Settings } from '../../components/settings.js';
import type { Elements } from '../../components/storage/elements.js';
import type { Entities } from '../../components/storage/entities.js';
import type { Heap } from '../../components/storage/heap.js';
import type { IndexList } from '../../components/storage/index-list.js';
import type { RestoreRegistry } from '../../components/storage/restore-registry.js';
import type { Tables } from '../../components/storage/tables.js';
import type { Stroke } from '../../components/stroke.js';
import type { RestMesh } from '../../components/topology.js';
import type { Blast } from '../../components/wind-zone.js';
import type { Kernels } from '../../kernels/generated/exports.js';
import type { JointEndRecord, JointRecord, PairRecord } from '../../kernels/generated/records.js';
import type { StaticTree } from '../../components/storage/static-tree.js';
import type {
  AttachmentState,
  BodyState,
  ColliderState,
  Island,
  Joint,
  Proxy,
  Waiting,
  WindState,
  CookedTopology,
} from './records.js';
import type { Pool, SubstepKernel } from './threads/pool.js';

/** The link to a bitECS world that may be the game's. It belongs to `lifecycle.ts` and `host-world.ts`. */
export interface Host {
  readonly world: World;
  /** Whether the game has reset or deleted it since the simulation was made. */
  wasReset(): boolean;
  /** Entities removed during a tick. They stay in the queries, and keep their memory, until it ends. */
  readonly pendingRemoval: Set<EntityRecord>;
  /** The ids of removed entities that are still in the world. */
  readonly toDestroy: Set<number>;
  /** The ids of new entities, each with the components that the world has not been told of yet. */
  readonly toAnnounce: Map<number, object[]>;
  /** Whether notifications are being deferred until a change is complete. */
  deferring: boolean;
}

/** A kernel that runs in every substep, and the key of the profile that its time goes to. */
export interface StageKernel {
  readonly owner: string;
  readonly run: SubstepKernel;
}

/** An entry of `simulation.systems`: the kernels of a built-in stage, or a game's system. */
export interface Stage {
  readonly name: string;
  readonly kernels: readonly StageKernel[];
  /** A game's system. */
  readonly run?: (dt: number) => void;
}

/** It belongs to `tick.ts`. */
export interface Scheduling {
  /** In order. The list is replaced, never changed, so that a system can be added while they run. */
  stages: readonly Stage[];
  /** Whether a game's system runs in every substep, so that all islands must go through the tick side by side. */
  lockstep: boolean;
  /** During `settle()`: the bodies that it simulates. Those that they meet are added. */
  settling: Set<BodyState> | undefined;
  /** The slots of the colliders whose impulses the next frame must clear. */
  readonly pushed: number[];
  /** The profile of the last `step()` or `advance()`, in ms. */
  timings: Record<string, number>;
}

/** It belongs to `prepare/broad-phase.ts`. */
export interface BroadPhase {
  /** Bodies and active colliders by the lower x of their boxes. Losing or gaining one empties it, for the next sweep to rebuild. */
  sorted: Proxy[];
  /** The bodies and dynamic colliders among them. */
  readonly simulated: Proxy[];
  /** The colliders that are not active. One that has become active again stays, out of date, until it stops. */
  readonly statics: StaticTree<ColliderState>;
  /** What a query of those has found. */
  readonly found: ColliderState[];
}

/** It belongs to `prepare/dormancy.ts`. */
export interface Dormancy {
  /** The dormant bodies. One that has been roused stays, out of date, until it is dormant again. */
  readonly tree: StaticTree<BodyState>;
  readonly found: BodyState[];
  /** By the root of each set of bodies that touch: whether it must stay in the tick. */
  blocked: Uint8Array;
  /** What the dormant bodies last felt of the wind. */
  readonly air: number[];
  /** The sleeping bodies' supports, and whether that list lasts, as it does while the same bodies are dormant and no other sleeps. */
  readonly supports: number[];
  supportsLast: boolean;
}

/** It belongs to `prepare/islands.ts`, which rebuilds it in every tick. */
export interface Islands {
  readonly awake: Island[];
  /** The bodies of the awake islands, oldest first. */
  readonly awakeBodies: BodyState[];
  /** Kept for reuse. */
  readonly spare: Island[];
  /** The union-find, by each body's `index` and each joint's `node`. */
  parents: Uint32Array;
}

/** It belongs to `solve/joints/`, which rebuilds it in every tick. */
export interface Joints {
  readonly list: Joint[];
  /** Kept for reuse. */
  readonly spare: Joint[];
  /** The attachments that end on each entity, by its serial. This alone lasts from tick to tick. */
  readonly byTarget: Map<number, Set<AttachmentState>>;
  /** Cursors over the kernels' records: set the address before use. */
  readonly record: JointRecord;
  readonly end: JointEndRecord;
}

/** What has happened since the events last fired. */
export interface PendingEvents {
  /** Where each body tore or had a fault, and each attachment broke, in world m. */
  readonly tears: Map<BodyState, Triple>;
  readonly faults: Map<BodyState, Triple>;
  readonly breaks: Map<AttachmentState, Triple>;
  /** The contacts of the entities that have been removed. */
  severed: EventRecord[];
  /** While a listener runs, or after a snapshot that one took is restored: the events that come after its own. */
  queued: EventRecord[];
}

/** It belongs to `wind/`. */
export interface Air {
  blasts: Blast[];
  /** The zones that shelter, listed anew in every tick. */
  readonly shelters: WindState[];
}

/** What decides whether a call from the game is allowed. */
export interface Status {
  /** True during a tick, and while an observer of the elements runs: in both, the data are half updated. */
  ticking: boolean;
  disposed: boolean;
  /** What the game's callbacks threw. The first is rethrown once the tick is over. */
  readonly errors: unknown[];
}

/** The link to a rigid-body engine, whose steps run the ticks. `src/rigid/link.ts` makes it. */
export interface Driver {
  /** During a step's ticks: how many ticks after the last of them a tracking anchor is due at its target. */
  ticksToPoses: number | undefined;
  /** The anchors that a binding has posed since this frame's first step began, and the same for them. */
  readonly early: Set<EntityRecord>;
  ticksToEarlyPoses: number | undefined;
  /** Takes a frame of so many seconds, and sets the clock's lag for drawing. False if the frame is to run the ticks itself. */
  frame(seconds: number): boolean;
  /** Before ticks that no step runs: keeps the engine's bodies where they are. */
  hold(): void;
  /** Before `settle()`, after `restore()`, and before the simulation is disposed. */
  settle(): void;
  restored(): void;
  dispose(): void;
}

/** Temporary storage, so that loops make no garbage. Nothing in it lasts beyond a call. */
export interface Scratch {
  readonly vector: Float64Array;
  /** A position and a rotation. */
  readonly pose: Float64Array;
  /** A cursor over a list of pairs: set its address before use. */
  readonly pair: PairRecord;
  /** Where vectors are packed before they are copied out to the game. */
  readonly packing: IndexList;
}

export interface State {
  // The data, which snapshots store.
  readonly entities: Entities;
  readonly tables: Tables;
  readonly elements: Elements;
  settings: Settings;
  readonly clock: Clock;
  readonly events: PendingEvents;
  /** By the time of their last cuts. */
  readonly strokes: Stroke[];
  readonly air: Air;

  // What runs the systems.
  readonly heap: Heap;
  readonly kernels: Kernels;
  readonly pool: Pool;
  readonly scheduling: Scheduling;
  readonly status: Status;

  // The links to the game.
  readonly host: Host;
  driver: Driver | undefined;
  /** A driver calls these before a frame's first step, for the bindings to pass the scene's poses in. */
  readonly poseReaders: Set<() => void>;
  readonly restoreRegistry: RestoreRegistry;
  /** The rest meshes that were last asked for, newest first, so that a game which spawns one again does not wait. */
  readonly recentMeshes: RestMesh[];
  /** What the unchanged bodies of each mesh share. */
  readonly cookedTopologies: Map<RestMesh, CookedTopology>;
  /** It belongs to `bodies/surface-tree.ts`. `changes` is that of the elements when the searches began. */
  readonly surfaceTrees: WeakMap<BodyState, { changes: number; searches: number; tree?: BoxTree }>;
  /** How handles reach this state. Disposal clears it, so that a handle which is kept does not keep the memory. */
  readonly reference: { state: State | undefined };

  // Rebuilt in every tick.
  readonly broadPhase: BroadPhase;
  readonly dormancy: Dormancy;
  /** It belongs to `bodies/dependents.ts`. */
  readonly dependents: { searches: number; bySerial: Map<number, Set<BodyState>> | undefined };
  readonly islands: Islands;
  readonly joints: Joints;
  waiting: Waiting;
  readonly scratch: Scratch;
}

export function timeOf({ clock, settings }: State): number {
  return clock.base + clock.ticks / settings.tickRate;
}

/** How many ticks after this call's last one the frame ends, and what the game set for that frame is due. */
export function ticksToFrame({ clock, driver }: State, anchor?: EntityRecord): number {
  const driven = driver?.early.has(anchor!) ? driver.ticksToEarlyPoses : driver?.ticksToPoses;
  return driven ?? (clock.lag > 0 ? 1 - clock.lag : 0);
}

/** Runs a game's callback, and saves what it throws so that the tick can finish. */
export function guardCallback(state: State, callback: () => void): void {
  try {
    callback();
  } catch (error) {
    state.status.errors.push(error);
  }
}
