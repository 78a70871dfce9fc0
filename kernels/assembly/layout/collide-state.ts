/** A body's scratch data for contact with colliders. */
import { List, Rows } from '../memory';
import { ProximityCacheRecord } from './proximity-cache';
import { FeatureRecord } from './shape';

/** Where a collider touches a particle or a triangle that yields, in the collider's frame. */
@unmanaged
export class SoftContact {
  /** Three particles, the point's barycentric coordinates, and their inverse masses as the collider feels them. */
  particles: v128;
  fractions: v128;
  inverseMasses: v128;
  point: v128;
  normal: v128;
  /** What the body has been given in this substep, in kg·m. */
  impulse: v128;
  /** The least that the point may move along the normal in this substep, in m. */
  leastMotion: f32;
  /** The point's inverse mass, and the effective mass of both sides along the normal. That is 0 if it is not solved again. */
  weight: f32;
  normalMass: f32;
}

/** A face that may touch a corner of a collider, or an edge that may touch a feature edge. An edge's c is its b. */
@unmanaged
export class FeatureCandidate {
  /** A plane that it cannot touch from above, in the collider's frame: (its normal, its distance from the origin). Or zero. */
  plane: v128;
  /** If it is slow, the barycentric coordinates of the one point that must stay above that plane. Otherwise zero. */
  weights: v128;
  a: u32;
  b: u32;
  c: u32;
  feature: FeatureRecord;
}

@unmanaged
export class ParticleOverlap {
  /** The collider's normal in the body's frame, and the depth in m. */
  probe: v128;
  /** A PairRecord, or 0. */
  pair: usize;
}

@unmanaged
export class CollideState {
  /** Its longest edge now, in m. */
  longestEdge: f32;
  /** Whether the body is stretched so far that it loses its friction on the colliders that drag it. */
  slipping: bool;
  /** How many particles the lists have room for. */
  capacity: u32;
  /** The box round each block of particles over the substep: lower, then upper. */
  blocks: List<v128>;
  /** At most how near each block comes to the collider that is being solved, in m, and the first particle of each near one. */
  blockGaps: List<f32>;
  nearBlocks: List<u32>;
  /** The range within which `blockGaps` are measured, in m. Below 0 for a new collider, or after a push that was not small. */
  measuredRange: f32;
  /** For each particle: whether it is snagged, and whether it is close to a feature. */
  snagged: List<u8>;
  close: List<u8>;
  closeParticles: List<u32>;
  /** For a sphere or a capsule: how many are close. */
  closeCount: u32;
  /** Whether any close particle moves so far that its triangles must be swept. */
  isFast: bool;
  /** For each particle, during a search: its search margin, and the last neighbour that listed an edge to it. */
  margins: List<v128>;
  visitors: List<u32>;
  /** See `emptyCache`. */
  spareCache: Rows<ProximityCacheRecord>;
  /** The rows that its pairs share equally, and how many pairs those are. */
  pairCount: u32;
  candidatesPerPair: u32;
  blocksPerPair: u32;
  candidates: Rows<FeatureCandidate>;
  keptBlocks: List<u32>;
  keptMargins: List<v128>;
  /** Room for one feature of a height field, which stores none. */
  madeFeature: Rows<FeatureRecord>;
  /** Its contacts with the collider that is being solved, if they are `relaxed`. */
  softContactCount: u32;
  softContacts: Rows<SoftContact>;
  /**
   * For each particle: whether it is a corner of a triangle that friction holds still. Then the list of those
   * particles.
   */
  gripped: List<u8>;
  grippedParticles: List<u32>;
  grippedCount: u32;
  /** How far each particle has been moved out of overlaps in this substep, and whether any has. */
  depenetrations: List<v128>;
  anyDepenetrated: bool;
  /** Whether a particle has been pushed far since a collider had its turn in this substep. */
  strayed: bool;
  /** For each particle: the last collider without a mass that it overlapped in this substep. */
  overlaps: Rows<ParticleOverlap>;
}
