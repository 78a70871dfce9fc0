/** What the search for contact points between two colliders works with. Vectors are along the world's axes. */
import { Shape } from '../../../components/enums';
import { List } from '../memory';
import { ColliderRecord } from './collider';
import { RigidPairRecord } from './rigid-pair';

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
  /** The piece is all the points within this distance of its core, in m. */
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

// @inline
export function searchOf(collider: ColliderRecord): RigidSearch {
  return changetype<RigidSearch>(collider.search);
}
