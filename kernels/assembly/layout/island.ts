/** The unit of work of every kernel that runs in a substep. */
import { List, Rows } from '../memory';
import { BodyRecord } from './body';
import { ColliderRecord, PairRecord, ProximityCacheRecord } from './collider';

/** Bodies that may touch in this tick, and so take their substeps together. */
@unmanaged
export class IslandRecord {
  bodyCount: u32;
  bodies: List<BodyRecord>;
  /** Each body with each collider near it. */
  pairCount: u32;
  pairs: Rows<PairRecord>;
  proximityCaches: Rows<ProximityCacheRecord>;
  /** The dynamic colliders among those. */
  dynamicCount: u32;
  dynamics: List<ColliderRecord>;
  substeps: u32;
  /** Whether a game's system runs between the kernels, and so may have added a force. */
  lockstep: bool;
  /** Whether a fast collider may hit a body in this tick. */
  impact: bool;
  /** A substep, in s. */
  step: f32;
}
