/** A dynamic collider's pairs with other colliders, and what it remembers of its contacts. Vectors are along the world's axes. */

/** The `source` of a contact point on any body. */
export const ON_BODY: u32 = 1;

/** A dynamic collider's view of a collider that it may touch. Of two dynamic ones, the older has the pair. */
@unmanaged
export class RigidPairRecord {
  /** The other's centre at the start of the tick, from the owner's, and its displacement over the tick, in m. */
  start: v128;
  travel: v128;
  /** The last direction that separated the two, from which the next search starts. Zero if there is none. */
  axis: v128;
  /** The address of the other's ColliderRecord. */
  collider: usize;
  /** A number for the other that is the same in every replay, and over `ON_BODY`. */
  source: u32;
  /** Whether the other has a mass. */
  dynamic: u32;
  friction: f32;
  restitution: f32;
  /** The overlap that is allowed, in m, where a joint holds the two flush. */
  allowance: f32;
  /** Whether overlap is left as it is, and may grow in each substep by the engine's own approach and `allowance`. */
  isBackstop: bool;
  /** For a backstop: an approach of more than this in a substep is a hit, in m. */
  leastHit: f32;
  /** The fraction of a slower approach that is left after a substep's damping, or Infinity for no damping. */
  undamped: f32;
  /** At how many places the two squeeze a body in this substep, and the normal impulse at each, in kg·m. */
  squeezeCount: u32;
  squeezeLoad: f32;
}

/** A contact point of the last substep, for warm starting. Snapshots store these. */
@unmanaged
export class PastContactRecord {
  /** The last lane has the point's `source`, or 0 once a new point has taken it over. */
  lever: v128;
  /** In N. */
  force: v128;
}
