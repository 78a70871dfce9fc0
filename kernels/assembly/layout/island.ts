/** The unit of work of every kernel that runs in a substep. */
import { List, Rows } from '../memory';
import { BodyRecord } from './body';
import { ColliderRecord, PairRecord } from './collider';
import { ProximityCacheRecord } from './proximity-cache';
import { JointEndRecord, JointRecord } from './joint';

/** Bodies that may touch in this tick, and so take their substeps together. */
@unmanaged
export class IslandRecord {
  /** The momentum that added mass has taken in this tick, in kg·m/s. */
  lostMomentum: v128;
  bodyCount: u32;
  bodies: List<BodyRecord>;
  /** Each body with each collider near it. */
  pairCount: u32;
  pairs: Rows<PairRecord>;
  proximityCaches: Rows<ProximityCacheRecord>;
  /** The dynamic colliders among those. */
  dynamicCount: u32;
  dynamics: List<ColliderRecord>;
  jointCount: u32;
  joints: Rows<JointRecord>;
  jointEnds: Rows<JointEndRecord>;
  /** The mass of its bodies and dynamic colliders, in kg. */
  mass: f32;
  /** Whether a pin, or a joint to an anchor, holds any of them. */
  isPinned: bool;
  /** Whether any of its bodies may have to carry far more than its own weight. */
  hasLoad: bool;
  /** Whether any of its joints has a body at both ends. */
  joinsBodies: bool;
  substeps: u32;
  /** Whether a game's system runs between the kernels, and so may have added a force. */
  lockstep: bool;
  /** Whether a fast collider may hit a body in this tick. */
  impact: bool;
  /** A substep, in s. */
  step: f32;
}
