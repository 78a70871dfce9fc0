/** A body's particles, and what is measured from their motion. */
import { List } from '../memory';

@unmanaged
export class ParticlesRecord {
  /** Where the body's origin is in the world, in m. */
  originX: f64;
  originY: f64;
  originZ: f64;
  /** In kg. */
  totalMass: f64;
  count: u32;
  pinCount: u32;
  /** How many are in no cell. */
  absentCount: u32;
  /** The body's range in the columns of the Particle component. */
  position: List<v128>;
  velocity: List<v128>;
  force: List<v128>;
  rest: List<v128>;
  mass: List<f32>;
  inverseMass: List<f32>;
  pinned: List<u8>;
  source: List<u32>;
  addedMass: List<f32>;
  slid: List<f32>;
  /** Positions at the start of the substep. */
  previous: List<v128>;
  /** Positions at the start of the tick. Snapshots store them. */
  start: List<v128>;
  /** The sum of a game's forces for the coming substep: see forces/held.ts. */
  heldForce: List<v128>;
  /** Each untorn particle's `densityScale` and `stiffnessScale`, side by side. Null where the body has neither. */
  scales: List<f32>;
  leastStiffnessScale: f32;
}

/** What `measure` finds. */
@unmanaged
export class BoundsRecord {
  /** The box round the particles. */
  lower: v128;
  upper: v128;
  /** Of the fastest particle, in m/s. */
  speed: f32;
  /** Whether every position and velocity is finite, and under ABSURD. */
  finite: bool;
  /** Whether `finishIsland` measures the body in this tick. */
  measuredEarly: bool;
}

@unmanaged
export class SleepRecord {
  /** Where the particles were when the body became still, or null if it never has. Snapshots store them while it is still. */
  positions: List<v128>;
  /** How far a still particle may be from there, in m. */
  range: f32;
}

/** The motion of the anchor that carries the body, for the `inertia` setting. */
@unmanaged
export class FrameRecord {
  /** In m/s and rad/s, about `center`. */
  velocity: v128;
  angularVelocity: v128;
  center: v128;
  /** 1 − the inertia scale: the fraction of this motion that the body follows without feeling it. */
  fraction: f32;
}
