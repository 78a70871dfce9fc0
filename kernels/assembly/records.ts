/**
 * What the kernels know of a body and of an island. A class whose name ends in "Record" is a layout that both
 * languages share: the build generates its TypeScript accessors from the declaration here.
 */
import { ColliderRecord, PairRecord, SightingRecord, TouchRecord } from './collide/records';
import { Face } from './cook/faces';
import { List, Rows } from './memory';
import { ContactRecord } from './self-collide/records';
import { Skin, SkinPoint } from './skin';
import { CurvedHinge, FlatHinge } from './solve/hinges';
import { SpringBatch } from './solve/springs';
import { PinPair, TetherBatch } from './solve/tethers';
import { VolumeBatch } from './solve/volumes';

/** An edge of the surface, and the far corners of the triangles on it. `right` is NONE on a border. */
@unmanaged
export class Edge {
  a: u32;
  b: u32;
  left: u32;
  right: u32;
}

/** A cache: all of it follows from the components. Indices count from the body's first particle. */
@unmanaged
export class BodyRecord {
  // Written by the systems, from the components.
  gravity: v128;
  /** Of each spring family, in N/m for a weight of 1. */
  familyStiffness: v128;
  /** Where the body's origin is in the world, in m. */
  originX: f64;
  originY: f64;
  originZ: f64;
  particleCount: u32;
  position: List<v128>;
  velocity: List<v128>;
  force: List<v128>;
  rest: List<v128>;
  mass: List<f32>;
  inverseMass: List<f32>;
  pinned: List<u8>;
  source: List<u32>;
  /** The body's spring entities, and the columns that they index. */
  springCount: u32;
  springEntities: List<u32>;
  springEnds: List<u32>;
  springRestLength: List<f32>;
  springWeight: List<f32>;
  springFamily: List<u8>;
  tetrahedronEntities: List<u32>;
  tetrahedronCorners: List<u32>;
  /** 3 for cloth, whose cells are triangles; 4 for a soft body. */
  corners: u32;
  cellCount: u32;
  cells: List<u32>;
  density: f32;
  damping: f32;
  thickness: f32;
  friction: f32;
  /** Air density times the drag coefficients, in kg/m³. */
  drag: f32;
  skinDrag: f32;
  flexuralRigidity: f32;
  maxStretch: f32;
  volumeStiffness: f32;
  /** Viscosity over stiffness, in s. */
  relaxationTime: f32;
  pressure: f32;
  /** 0 where it cannot tear. */
  tearRatio: f32;
  torn: bool;
  selfCollision: u32;
  forceSprings: bool;
  useTethers: bool;
  iterations: u32;
  /** A tick, and the substep that the batches were cooked for, in s. */
  tick: f32;
  step: f32;

  /** Whether it follows a skin. Like `start`, the points are state. */
  skinned: bool;
  skinPoints: Rows<SkinPoint>;
  skin: Skin;
  /** The share of its anchor's motion that it does not feel, and that motion: in m/s and rad/s, about a point. */
  spared: f32;
  frameVelocity: v128;
  frameSpin: v128;
  frameCenter: v128;

  // Cooked from the cells.
  /** Three particles a triangle: the cells of cloth, the outer faces of a soft body. */
  triangleCount: u32;
  triangles: List<u32>;
  /** Particle p's triangles are `fans[fanStarts[p]]` up to `fans[fanStarts[p + 1]]`. */
  fanStarts: List<u32>;
  fans: List<u32>;
  edgeCount: u32;
  edges: Rows<Edge>;
  closed: bool;
  /** Of the surface at rest, in m² and m³. */
  restArea: f32;
  restVolume: f32;
  contact: ContactRecord;

  // Cooked from the material and the pins.
  totalMass: f64;
  pinCount: u32;
  /** Particles that are in no cell. */
  absentCount: u32;
  faces: Rows<Face>;
  /** Every particle's first tie, then every particle's second: the pin, or NONE, and the rest distance along the cloth. */
  tieCount: u32;
  nearestPin: List<u32>;
  pinDistance: List<f32>;
  pinPairCount: u32;
  pinPairs: Rows<PinPair>;

  // Cooked for the substep.
  springBatchCount: u32;
  springBatches: Rows<SpringBatch>;
  /** For each batch: stiffness in N/m with force springs; the share of sliding that a tick removes in a solid. */
  springRates: List<v128>;
  flatHingeCount: u32;
  flatHinges: Rows<FlatHinge>;
  curvedHingeCount: u32;
  curvedHinges: Rows<CurvedHinge>;
  volumeBatchCount: u32;
  volumeBatches: Rows<VolumeBatch>;
  /** For each tie. */
  tetherBatchCount: u32;
  tetherBatches: Rows<TetherBatch>;
  /** With several iterations: how far each constraint has given way so far in this substep. */
  give: List<v128>;

  // Working state.
  /** Positions at the start of the substep, and of the tick. */
  previous: List<v128>;
  start: List<v128>;
  /** Positions when it last became still. They mean nothing while it is not. */
  rested: List<v128>;
  /** How far it may stray from them, in m. */
  stillRange: f32;
  /** The wind at each particle, and the same relative to it. */
  air: List<v128>;
  relativeAir: List<v128>;
  windy: bool;
  touch: TouchRecord;
  /** How much longer the tethers are because the pins were pulled apart. */
  tetherScale: f32;
  /** The share of their firmness that the springs keep, for the same reason. */
  firmnessKept: f32;
  /** Whether tearable cloth has been pulled past its even stretch. */
  givingWay: bool;
  /** Whether much of it was under half its volume in this substep. */
  crushed: bool;
  /** Whether it may touch itself or another body in this tick. */
  linked: bool;
  /** From `measure`: whether all is finite, the fastest particle's speed in m/s, and the box round the particles. */
  sound: bool;
  /** Whether `finishIsland` measures it, and draws it, in this tick. */
  measuredEarly: bool;
  drawnEarly: bool;
  speed: f32;
  lower: v128;
  upper: v128;
  /** The share of the last tick that is not yet due, and what to add to every drawn position. */
  lag: f32;
  drawnShift: v128;
  drawn: List<v128>;
  normals: List<v128>;
  drawnLower: v128;
  drawnUpper: v128;
  /** See `hoist`. */
  hoisted: v128;
  /** The particle at both ends of a batch's unused lanes. */
  dummy: v128;
}

/** Bodies that may touch in this tick, and so take their substeps together. */
@unmanaged
export class IslandRecord {
  bodyCount: u32;
  bodies: List<BodyRecord>;
  /** Each body with each collider near it. */
  pairCount: u32;
  pairs: Rows<PairRecord>;
  sightings: Rows<SightingRecord>;
  /** The colliders among those that have a mass. */
  freeCount: u32;
  free: List<ColliderRecord>;
  substeps: u32;
  /** Whether a game's system runs between the kernels, and so may have added a force. */
  lockstep: bool;
  /** A substep, in s. */
  step: f32;
}

/** V8 moves a calculation down into the loop that uses it, and does it on every pass. What comes from memory it leaves be. */
// @inline
export function hoist(body: BodyRecord, value: v128): v128 {
  body.hoisted = value;
  return body.hoisted;
}
