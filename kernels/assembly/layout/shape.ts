/** A collider's shape, cooked for contact. */

/** A box of a bounding volume hierarchy. Its children follow it, so a walk needs no stack. */
@unmanaged
export class NodeRecord {
  lower: v128;
  upper: v128;
  /** The node after all of this one's descendants. */
  after: u32;
  /** A leaf's items; none for any other node. */
  first: u32;
  count: u32;
  /** The greatest of the features in it. */
  bend: f32;
  curvature: f32;
}

/** A triangle of a mesh collider. The last lane of each corner is its vertex's index. */
@unmanaged
export class FacetRecord {
  a: v128;
  b: v128;
  c: v128;
}

/** What can penetrate between particles: a feature edge from a to b, or a corner, where they are equal. */
@unmanaged
export class FeatureRecord {
  a: v128;
  b: v128;
  /**
   * Two directions that lead into the shape. The feature never pushes along them, so it cannot hold cloth inside the
   * shape.
   */
  inward0: v128;
  inward1: v128;
  /** At a sharp corner: half of one of the edges that meet there. Otherwise zero. */
  stem: v128;
  /** The convex radius round it, in m. */
  radius: f32;
  /** How much less it is at b. */
  taper: f32;
  /** By how much the surface turns there, in rad, and by how much over a distance, in rad/m. */
  bend: f32;
  curvature: f32;
  isCorner: u32;
}
