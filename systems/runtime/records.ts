/** What the systems keep for an entity besides its rows in the tables, grouped by owner and lifetime. */
import type { ColliderGeometry, Deformation } from '../../components/collider.js';
import type { Coupling } from '../../components/coupling.js';
import type { EntityRecord } from '../../components/entity.js';
import type { Triple } from '../../components/math/vector.js';
import type { Rest, Topology } from '../../components/topology.js';
import type { WindScript } from '../../components/wind-zone.js';
import type {
  BodyRecord,
  ColliderRecord,
  IslandRecord,
  WindRecord,
} from '../../kernels/generated/records.js';

/** The broad phase's data, rewritten in every tick. */
export interface Proxy extends EntityRecord {
  /** The world bounding box of all that it can reach in this tick: lower x, y, z, then upper. */
  readonly box: Float64Array;
  /** The colliders that it may touch, oldest first. Empty for a collider that is not dynamic. */
  readonly nearColliders: ColliderState[];
}

/** A block of the heap, laid out in `kernels/assembly/layout/cooked-topology.ts`, and how many bodies use it. */
export interface CookedTopology {
  readonly address: number;
  users: number;
}

/** Which of a body's cooked data are out of date. It belongs to `prepare/cook.ts`. */
export interface BodyCooking {
  /** A `Stale` level. */
  stale: number;
  /** The same, for what only the substeps read. That waits until the body is awake and its substep is known. */
  deferred: number;
  topology: CookedTopology | undefined;
  /** The one from before a crack, until the batches are cooked. The topology's revision after a crack that is not cooked yet, or −1. */
  past: CookedTopology | undefined;
  crackRevision: number;
  /** Of cloth with traced threads, when they were last laid: its `pinned` flags and its open sides. See `bodies/traced-threads.ts`. */
  laid: { pinned: Uint8Array; open: Uint8Array | undefined } | undefined;
  /** The value of `elements.moves` when the record's addresses were written. */
  columnMoves: number;
  /** Whether its settings may differ from what it has reached: see `bodies/easing.ts`. */
  eases: boolean;
  /** The `restScale` that was last applied, and the address of the scaled places at rest, or 0. */
  restScale: number[];
  scaledRest: number;
}

/** It belongs to `render-sync/`. */
export interface BodyDrawing {
  /** Whether the drawn positions need an update even if the body is asleep. */
  dirty: boolean;
  /** How many times it has been drawn. */
  count: number;
  /** Its view of `scratch.packing`. */
  packed: Float32Array;
}

/** What `prepare/` works out for a body in every tick. */
export interface BodyTick extends Proxy {
  /** The bodies that it may touch, oldest first. */
  readonly nearBodies: BodyState[];
  /** Whether it was checked for faults at the start of this tick. A sleeping body is not. */
  checked: boolean;
  /** Its index among the enabled bodies, for the union-find that forms islands. */
  index: number;
  /** A hash of what joints attach it to. */
  jointHash: number;
  /** None while it is asleep or disabled. */
  island: Island | undefined;
}

export interface BodyState extends BodyTick {
  /** Persistent: snapshots store it. */
  readonly topology: Topology;
  /** What the kernels read. Freeing its address frees all the body's memory. */
  readonly record: BodyRecord;
  readonly cooking: BodyCooking;
  readonly drawing: BodyDrawing;
}

/** What `prepare/` and `collide/` work out for a collider in every tick. */
export interface ColliderTick extends Proxy {
  /** If it is dynamic: whether it is simulated in this tick. While records are written: whether its own has been. */
  used: boolean;
  /** If it is dynamic: whether the game has given it a kinematic target for this tick. */
  steered: boolean;
  /** If it is dynamic: how many joints it has. */
  jointCount: number;
  /** If it has joints: the velocity that it would end the tick with in free flight, and the sum of their forces, in N. */
  readonly load: Float64Array;
  /** If it is dynamic: the attachments that join it to other colliders. */
  readonly links: Joint[];
  /** If it is dynamic: its index in the union-find that forms islands. */
  node: number;
  /** If it is dynamic: the oldest of its group, which is the dynamic colliders that may touch it, directly or through others. */
  first: ColliderState | undefined;
  /** If it is the first: how many the group has, a hash of them and of what is near them, and whether any of them moves. */
  groupSize: number;
  groupHash: number;
  groupMoves: boolean;
  /** If it is dynamic: by how much a moving collider may change its velocity in this tick, in m/s, if by more than its speed. */
  hitSpeed: number;
  /** If it is dynamic: the island that integrates it. */
  island: Island | undefined;
}

/** Its geometry is persistent: snapshots store it. */
export interface ColliderState extends ColliderTick, ColliderGeometry {
  /** What the kernels read. Freeing its address frees all the collider's memory. */
  readonly record: ColliderRecord;
  /** Persistent: snapshots store it. */
  deformation: Deformation | undefined;
  /** Persistent: snapshots store it. Only a collider that stands for a body of a rigid-body engine has one. */
  coupling: Coupling | undefined;
  /** The shape that the record was cooked from. */
  readonly cooked: { numbers: Float64Array | undefined } & ColliderGeometry;
}

export interface WindState extends EntityRecord {
  /** Persistent: snapshots store it. */
  readonly script: WindScript;
  readonly record: WindRecord;
  /** Whether its settings have changed since they were copied to the record. */
  stale: boolean;
}

export interface AttachmentState extends EntityRecord {
  /** Where each end's cell last was in its body's list. It is checked before use. */
  readonly cellHints: Int32Array;
}

/** A point of a body, an anchor or a collider. */
export interface JointEnd {
  entity: EntityRecord;
  /** On a body: some particles, and their weights. Otherwise `place` is a point in the entity's frame, in m. */
  readonly particles: Uint32Array;
  readonly place: Float64Array;
}

/** What is solved, in this tick, for an attachment or for a pin on a dynamic collider. */
export interface Joint {
  /** If only one is on a body, that is the first. */
  readonly ends: readonly [JointEnd, JointEnd];
  attachment: AttachmentState | undefined;
  /** Its index in the union-find that forms islands. */
  node: number;
  /** None while it is asleep. */
  island: Island | undefined;
  /** Of its kernel record, if it has an island. */
  address: number;
}

/** An attachment, a pin on a collider with a mass, or a rest, as one of its ends sees it. */
export interface Link {
  readonly own: JointEnd;
  readonly other: JointEnd;
  readonly attachment: AttachmentState | undefined;
  readonly rest?: Rest;
}

/** Things that are joined to one another, and the links from them to their holders, which are outside the group. */
export interface Group {
  readonly members: ReadonlySet<EntityRecord>;
  readonly links: readonly Link[];
}

/** Faded or disabled bodies that only joints hold, and what waits with them. Its `links` are only those to the holders that it follows. */
export interface WaitingGroup extends Group {
  /** Whether those holders are simulated, so that it must follow them after the substeps. */
  readonly rides: boolean;
  /** Where each holder's end was at the start of the tick, in world m. */
  readonly starts: readonly Triple[];
}

/** It belongs to `prepare/kinematics/waiting.ts`, and is empty between ticks. */
export interface Waiting {
  readonly groups: readonly WaitingGroup[];
  /** The links from faded and disabled bodies to the simulated things that they hold, and to those that they let go. */
  readonly holds: readonly Link[];
  readonly released: readonly Link[];
}

/** Bodies that are joined, or may touch one another or the same group of dynamic colliders, in this tick. */
export interface Island {
  readonly record: IslandRecord;
  /** Oldest first. */
  readonly bodies: BodyState[];
  substeps: number;
}
