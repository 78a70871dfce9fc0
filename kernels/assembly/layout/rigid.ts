/** What contact between colliders works with. Vectors are along the world's axes, and only past contacts last beyond a tick. */
import { Shape } from '../../../components/enums';
import { List } from '../memory';
import { ColliderRecord, PairRecord } from './collider';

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
  collider: ColliderRecord;
  /** A number for the other that is the same in every replay, and over `ON_BODY`. */
  source: u32;
  /** Whether the other has a mass. */
  dynamic: u32;
  friction: f32;
  restitution: f32;
  /** The overlap that is allowed, in m, where a joint holds the two flush. */
  allowance: f32;
  /** At how many places the two squeeze a body in this substep, and the normal impulse at each, in kg·m. */
  squeezeCount: u32;
  squeezeLoad: f32;
}

/**
 * Where a dynamic collider, its owner, touches another collider or a body. Impulses are those on
 * the owner, times the substep, in kg·m.
 */
@unmanaged
export class ContactPoint {
  /** From the owner's centre, and from that of `other`, in m. */
  lever: v128;
  otherLever: v128;
  /** It points at the owner. */
  normal: v128;
  /** The owner's relative displacement in this substep, before contact, in m. */
  motion: v128;
  frictionImpulse: v128;
  /** What resists rolling on `other`, in kg·m². */
  rollingImpulse: v128;
  /** The solver's last change of the impulses, and its search direction: friction in x, y, z, then the normal impulse. */
  change: v128;
  direction: v128;
  normalImpulse: f32;
  friction: f32;
  restitution: f32;
  /** The distance at the start of the substep, in m. It is negative for an overlap. */
  separation: f32;
  /** The least displacement along the normal that the solver must give it, in m. */
  depth: f32;
  /** Inverse effective masses, in 1/kg: along the normal, and the greatest across it. */
  normalWeight: f32;
  tangentWeight: f32;
  /** The fraction of the substep after which the sweep found it. */
  time: f32;
  /** What it is on: `ON_BODY`, or its pair's `source`. 0 marks it for removal. */
  source: u32;
  /** The other collider, if that has a mass. */
  other: ColliderRecord;
  /** Whether either side is round there. */
  rolls: bool;
  /** For `reducePoints`. */
  isSeen: bool;
  isKept: bool;

  /** For a point on a body: the PairRecord of that body and the owner. Otherwise 0. */
  pair: usize;
  /** Whether the body yields there. The three fields after this are then those of its `SoftContact`. */
  isSoft: bool;
  particles: v128;
  shares: v128;
  inverseMasses: v128;
  /** Where two dynamic colliders squeeze a body: their pair. Both soft points have it, and so does the point between them. */
  squeezer: RigidPairRecord;

  // For a particle that lies on another collider, and so does not yield. Its `motion` is relative to that collider.
  /** The pair of that body and what the particle lies on. */
  brace: PairRecord;
  /** A soft point has here the particle with the greatest weight. */
  particle: u32;
  /** The particle's slide along the brace in this substep, and its position, before friction. */
  slide: v128;
  position: v128;
  braceNormal: v128;
  braceImpulse: v128;
}

/** A contact point of the last substep, for warm starting. Snapshots store these. */
@unmanaged
export class PastContactRecord {
  /** The last lane has the point's `source`, or 0 once a new point has taken it over. */
  lever: v128;
  /** In N. */
  force: v128;
}

/** A convex part of a collider, in a substep: a whole convex shape, a facet of a mesh, or the ground under a triangle. */
@unmanaged
export class Piece {
  /** The collider's pose at the end of the substep, and its displacement and rotation vector over the substep. */
  endCenter: v128;
  endRotation: v128;
  shift: v128;
  turn: v128;
  /** Its pose at the time that is being tested. */
  center: v128;
  rotation: v128;
  collider: ColliderRecord;
  shape: Shape;
  /** It is the points within this distance of its core, in m. */
  radius: f32;
  /** The core of a tetrahedron, a facet or a piece of ground, in the collider's frame. */
  vertexCount: u32;
  vertices: List<v128>;
  /** For a facet that deforms: where its corners end the substep, and then how far they move in it. */
  deforms: bool;
  corners: List<v128>;
  /** The polygon that it turns to the other piece, with room for clipping. */
  faceCount: u32;
  face: List<v128>;
}

/** The search for one pair's contact points. */
@unmanaged
export class RigidSearch {
  /** The direction that best separates the pieces, from b to a, and the point of a's core that is nearest to b's. */
  normal: v128;
  witness: v128;
  /** The sum of the directions in which meshes that cross should part. */
  escape: v128;
  /** The distance between the cores along `normal`, in m. */
  distance: f32;
  /** Whether the cores overlap, and `normal` was chosen by a rule. There is then no `witness`. */
  forced: bool;
  /** Pieces that end the substep nearer than this get contact points, in m. */
  margin: f32;
  /** No point of one collider that matters moves farther than this relative to the other in the substep, in m. */
  travel: f32;
  /** The fraction of the tick that has passed when the substep ends, and the substep's own fraction. */
  tickTime: f32;
  tickSpan: f32;
  pair: RigidPairRecord;
  /** The pair's owner, and the other collider. */
  a: Piece;
  b: Piece;
  /** A third polygon for clipping. */
  spare: List<v128>;
}
