/** The masses that a body's particles have during the substeps. See solve/mass/index.ts. */
import { List, Rows } from '../memory';

/** A particle whose solver mass may be more than its true mass. */
@unmanaged
export class HeavyParticle {
  /** At the start of the substep. */
  velocity: v128;
  /** Its position before the body's solve, and before the constraints that were cooked for true masses. */
  beforeSolve: v128;
  beforeSweep: v128;
  index: u32;
  trueInverseMass: f32;
  /** m / (m + μ), for a true mass m and an added mass μ. */
  trueFraction: f32;
  unused: u32;
}

@unmanaged
export class SolverMassRecord {
  heavyCount: u32;
  heavy: Rows<HeavyParticle>;
  /**
   * While added mass is adapted: the fraction of the spare mass that goes to particles which lack some, the fraction of what
   * they lack that this pays for in kinetic energy, and the fraction of all that the body may keep.
   */
  taken: f32;
  paid: f32;
  allowed: f32;
  /** 1/h, in 1/s. */
  inverseStep: f32;
  /** For each particle: the sum of the lengths of the moves that its constraints gave it in this substep, in m. */
  travel: List<f32>;
  /** In an island with a load: each particle's position after the body's solve. */
  solved: List<v128>;
  /** State: where the body's own constraints see each particle, from where it is, in m. The count is 0 if all are zero. */
  offsetCount: u32;
  offsets: List<v128>;
  /** If `borrows`: a bit for each particle that a joint lends mass to in this tick. */
  borrowers: List<u32>;
  /** If `hasSupports`, for each particle: the PairRecord of the collider that it lies on, or 0, and that collider's normal. */
  supports: List<usize>;
  supportNormals: List<v128>;
  hasSupports: bool;
  /** Whether a dynamic collider or another surface presses on the body, so that every collider must note its supports. */
  needsSupports: bool;
  borrows: bool;
  /** Whether any heavy particle has added mass, and not only a loan. */
  hasAdded: bool;
  /** Whether `travel` is measured in this substep, and whether it is past its bound anywhere. */
  measuring: bool;
  exceeded: bool;
  /** Whether the chains' rows hold other masses than the true ones, and whether those are out of date. */
  weighed: bool;
  stale: bool;
}
