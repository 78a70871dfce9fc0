/** A vector that Billow returns. It is always a copy. */
export interface Point {
  x: number;
  y: number;
  z: number;
}

/** A unit quaternion that Billow returns. It is always a copy. */
export interface Rotation extends Point {
  w: number;
}

/** A vector that Billow accepts. Babylon's `Vector3` passes as it is. */
export type Vec3 = readonly [number, number, number] | Readonly<Point>;

/** A quaternion that Billow accepts, as x, y, z, w. It need not have unit length. */
export type Quat = readonly [number, number, number, number] | Readonly<Rotation>;

/** A triangle mesh. */
export interface SurfaceMesh {
  /** x, y, z of each vertex, in m. */
  positions: ArrayLike<number>;
  /** Three vertices a triangle. */
  indices: ArrayLike<number>;
  /** u, v of each vertex. Only drawing reads them. Default: none. */
  uvs?: ArrayLike<number>;
  /** Vertices along each edge. `grid()` sets it, and cloth then gets three spring families. Default: none. */
  points?: readonly [number, number];
}

/** A line of straight segments. */
export interface LineMesh {
  /** x, y, z of each point in order, in m. */
  positions: ArrayLike<number>;
  /** @internal Two points a segment, for the branches of bone chains. Default: each point and the next. */
  segments?: ArrayLike<number>;
}

/** A tetrahedral mesh. */
export interface TetMesh {
  /** x, y, z of each vertex, in m. */
  positions: ArrayLike<number>;
  /** Four vertices a tetrahedron, in either orientation. */
  tetrahedra: ArrayLike<number>;
}
