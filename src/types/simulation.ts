import type { World } from 'bitecs';
import type { Attachment, AttachmentDef, BreakEvent } from './attachment.js';
import type { Body, ClothDef, Contact, RopeDef, SoftBodyDef } from './body.js';
import type { Anchor, AnchorDef, Collider, ColliderDef } from './collider.js';
import type { Components } from './components.js';
import type { Point, Vec3 } from './geometry.js';
import type { BlastDef, Wind, WindDef } from './wind.js';

/** The settings of a simulation, at creation and in `set()`. */
export interface SimulationOptions {
  /** In m/s². Default: [0, -9.81, 0]. */
  gravity?: Vec3;
  /** In kg/m³. Still air slows cloth too; 0 is a vacuum. Default: 1.225. */
  airDensity?: number;
  /** Fixed ticks a second, in Hz. Default: 60. */
  tickRate?: number;
  /** Substeps a tick. More is stiffer and truer, and costs in proportion. Default: 10. */
  substeps?: number;
  /**
   * The most substeps that a fast collider or its own stiffness may raise a body to. It never lowers `substeps`, the
   * simulation's or a body's. Default: 240.
   */
  maxSubsteps?: number;
  /** The most ticks that one `advance()` runs. The rest of its time is dropped. Default: 0.1 s of them, rounded up. */
  maxTicks?: number;
  /** Multiplies the time that `advance()` is given: 0.5 is slow motion, and 0 a pause. Default: 1. */
  timeScale?: number;
  /** Constraint sweeps a substep. 1 substep of 10 iterations is classic PBD. Default: 1. */
  iterations?: number;
  /** Whether bodies at rest stop being simulated until something moves them. Default: true. */
  sleeping?: boolean;
  /** Whether `stats.systems` is timed. Default: false. */
  profiling?: boolean;
}

/** What `createSimulation` takes. */
export interface SimulationDef extends SimulationOptions {
  /** The host game's bitECS world. Default: a new one. */
  world?: World;
  /** Threads to share the bodies among, the calling one included. Results are the same to the bit. Default: 1. */
  threads?: number;
}

/** What `settle()` takes. */
export interface SettleDef {
  /** The most simulated time to spend, in s. Being at rest takes one of them to prove. Default: 10. */
  seconds?: number;
  /** The bodies to settle. Any that they touch take part too. Default: all. */
  bodies?: Body[];
}

/** How many threads a simulation got. */
export interface Threading {
  /** The calling one included. */
  threads: number;
  /** Why that is 1, where more were asked for. */
  reason?: string;
}

/** Which bodies a cut may sever. */
export interface CutFilter {
  /** Bits. Only a body whose `layer` shares one is met. Default: every body. */
  mask?: number;
}

/** Which bodies a ray may meet. */
export interface RayFilter extends CutFilter {
  /** From the ray's origin, in m. Default: Infinity. */
  maxDistance?: number;
  /** Bodies that it passes through. Default: none. */
  ignore?: Body[];
}

/** Where a ray met a body. */
export interface Hit {
  /** The nearest body along the ray. */
  body: Body;
  /** The corner of the triangle that is nearest the point. */
  particle: number;
  /** Its index in `body.triangles()`; or on a rope, the segment's in `body.springs()`. */
  triangle: number;
  /** The weights of its three corners at the point. A segment has only `x` and `y`. */
  barycentric: Point;
  /** In world m. */
  point: Point;
  /** Of unit length, facing the ray's origin. */
  normal: Point;
  /** From the ray's origin, in m. */
  distance: number;
}

/** A tear or a fault. */
export interface BodyEvent {
  /** The body it happened to. */
  body: Body;
  /** Where, in world m. */
  point: Point;
}

/** Counts of entities, and what the last call cost. */
export interface Stats {
  /** Cloths, soft bodies and ropes. */
  bodies: number;
  /** Bodies that are enabled and not asleep. */
  awakeBodies: number;
  /** In all bodies. */
  particles: number;
  /** In all bodies. */
  springs: number;
  /** In all bodies. */
  tetrahedra: number;
  /** Of every shape. */
  colliders: number;
  /** Wind zones. */
  winds: number;
  /** The size of the WebAssembly memory, in bytes. */
  memory: number;
  /**
   * The time of the last `step()` or `advance()`, in ms: for each system, and under `prepare`, `heuristics` and
   * `finalize` for the work that belongs to none. Empty unless `profiling` is on.
   */
  systems: Record<string, number>;
}

/** A game's own system. */
export interface System {
  /** Unique among the simulation's systems. */
  name: string;
  /** Runs each substep with its `dt` in s; after `renderSync`, once a `step()` or `advance()`. */
  run(simulation: Simulation, dt: number): void;
}

/** Bodies, colliders and wind that advance together. */
export interface Simulation {
  /** Runs exactly one tick. */
  step(): void;
  /** Runs the whole ticks that fit in `seconds` × `timeScale`, up to `maxTicks`. The remainder blends what is drawn. */
  advance(seconds: number): void;
  /** Brings bodies towards rest for a level's start, with the weights that hang from them. Time stands still. Returns whether they got there. */
  settle(def?: SettleDef): boolean;
  /** Simulated time, in s. */
  readonly time: number;
  /** Merges over the current settings. */
  set(def: SimulationOptions): void;
  /** A copy of the current settings. */
  readonly settings: Required<SimulationOptions> & { gravity: Point };

  /** Adds cloth made from a triangle mesh. */
  addCloth(def: ClothDef): Body;
  /** Adds a soft body made from a tetrahedral mesh. */
  addSoftBody(def: SoftBodyDef): Body;
  /** Adds a rope made from a line of points. */
  addRope(def: RopeDef): Body;
  /** Adds a rigid shape. */
  addCollider(def: ColliderDef): Collider;
  /** Adds a frame that pins can be attached to. */
  addAnchor(def?: AnchorDef): Anchor;
  /** Adds a wind zone. */
  addWind(def: WindDef): Wind;
  /** Joins two things together, so that each pulls on the other. */
  attach(def: AttachmentDef): Attachment;
  /** The current attachments, oldest first. */
  readonly attachments: Attachment[];
  /** Air that rushes out from a point: `speed` there, fading to nothing at `radius`. */
  blast(def: BlastDef): void;
  /** The current bodies, oldest first. */
  readonly bodies: Body[];
  /** The current colliders, oldest first. */
  readonly colliders: Collider[];
  /** The current wind zones, oldest first. */
  readonly winds: Wind[];

  /** Finds the nearest body along a ray, from `origin` in world m. `direction` may have any length but 0. */
  raycast(origin: Vec3, direction: Vec3, filter?: RayFilter): Hit | undefined;
  /**
   * Severs tearable bodies where this triangle, in world m, crosses them, and returns those in which something came
   * apart. A cut that shares an edge with the last continues its stroke, which parts a moving body only once.
   */
  cut(a: Vec3, b: Vec3, c: Vec3, filter?: CutFilter): Body[];
  /** Listens for events, which fire after the tick, at most once a body. Returns a function that undoes it. */
  on(event: 'tear' | 'fault', listener: (event: BodyEvent) => void): () => void;
  /** Listens for attachments that break. */
  on(event: 'break', listener: (event: BreakEvent) => void): () => void;
  /** Listens for a body that starts or stops pressing on a collider or another body. Each pair fires once. */
  on(event: 'contactStart' | 'contactEnd', listener: (contact: Contact) => void): () => void;
  /** Saves the whole state. */
  snapshot(def?: {
    /** Whether colliders' meshes and heights of over 256 KiB are copied too, and not just named. Default: false. */
    standalone?: boolean;
  }): Uint8Array;
  /** Goes back to a snapshot of this simulation, or of one built by the same set-up code. */
  restore(snapshot: Uint8Array): void;
  /** Counts, and time per system when profiling is on. */
  readonly stats: Stats;
  /** Resolves when the workers are up, or have turned out not to run here. There is no need to wait for it. */
  readonly threading: Promise<Threading>;
  /** False once disposed. Any other use of a disposed simulation, `dispose()` aside, throws. */
  readonly alive: boolean;
  /** Removes everything it added. It may be called twice. */
  dispose(): void;

  /** Holds the bodies, colliders, anchors, attachments and wind zones. */
  readonly world: World;
  /** Holds the particles, springs and tetrahedra. */
  readonly elements: World;
  /** This simulation's bitECS components. */
  readonly components: Components;
  /** In order: forces, wind, integrate, solve, collide, selfCollide, renderSync, with a game's own among them. */
  readonly systems: readonly { name: string }[];
  /** Adds a game's own system. Returns a function that undoes it. */
  addSystem(system: System, at: { after: string }): () => void;
}
