/** The mass that joints lend to a body's particles while it is solved. See solve/joints/index.ts. */
import { List, Rows } from '../memory';

/** A particle that a joint holds. */
@unmanaged
export class JoinedParticle {
  /** Where it was predicted to be, and where it was before the constraints that do not know of the lent mass. */
  predicted: v128;
  position: v128;
  /** What the joints have given it in this substep, times the substep, in kg·m. */
  impulse: v128;
  index: u32;
  /** In kg, and 1 over the sum of that and its own. */
  lent: f32;
  inverseMass: f32;
  /** Whether the chains feel the lent mass in this substep. */
  weighed: u32;
}

/** One lane of a chain's row that holds such a particle. */
@unmanaged
export class JoinedLane {
  /** The row's address, offset to the lane; and the same for the row before, or for this one if it is the first. */
  address: usize;
  before: usize;
  particle: JoinedParticle;
  saved: f32;
}

@unmanaged
export class LentMass {
  /** 0 in a tick without joints. */
  count: u32;
  particles: Rows<JoinedParticle>;
  laneCount: u32;
  lanes: Rows<JoinedLane>;
  /** For each particle: the address of its JoinedParticle, or 0. */
  places: List<usize>;
}
