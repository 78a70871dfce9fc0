/** How a body's particles are connected. It changes with a tear, a cut or a removal. */
import { List, Rows } from '../memory';

/** An edge of the surface, and the far corners of the triangles on it. `right` is NONE on a border. */
@unmanaged
export class Edge {
  a: u32;
  b: u32;
  left: u32;
  right: u32;
}

/** Scratch data for one connected piece of a body. */
@unmanaged
export class Piece {
  /** From `fitRigidMotion`: its centre of mass, that point's velocity, and its angular velocity. */
  center: v128;
  velocity: v128;
  angularVelocity: v128;
  /** The rows of Σ m r rᵀ. */
  x: v128;
  y: v128;
  z: v128;
  /** Its change of velocity by contact in the last substep, in m/s. */
  contactVelocity: v128;
  /** Its fraction of the body's mass, and its RMS distance from its centre, in m. */
  weight: f32;
  gyration: f32;
  pinned: bool;
}

@unmanaged
export class TopologyRecord {
  /** The body's spring entities, and the columns that they index. */
  springCount: u32;
  springEntities: List<u32>;
  springEnds: List<u32>;
  springRestLength: List<f32>;
  springWeight: List<f32>;
  springFamily: List<u8>;
  springTension: List<f32>;
  springExtension: List<f32>;
  tetrahedronEntities: List<u32>;
  tetrahedronCorners: List<u32>;
  tetrahedronDents: List<f32>;
  /** The segments of a rope, the triangles of cloth or the tetrahedra of a solid, each as `corners` particles. */
  corners: u32;
  cellCount: u32;
  cells: List<u32>;
  /** Each particle's connected piece, numbered from 0, or NONE. */
  pieceCount: u32;
  piece: List<u32>;
  pieces: Rows<Piece>;
  /** See `cookedOf`. */
  cooked: usize;
  /** While the body is cooked after one tear or cut, its cooked topology from before; and else 0. See cook/past.ts. */
  past: usize;
  /** With `past`: for each particle, whether its cells and springs are as they were; for each old spring, its place in the list now, or NONE. */
  unchanged: List<bool>;
  springPlaces: List<u32>;
  /** With `past`: the place of the first spring that the crack has added. */
  firstSeam: u32;
  /** Whether a tear or a cut has split any particle. */
  torn: bool;
}

/** Cooked from the cells. */
@unmanaged
export class SurfaceRecord {
  /** Three particles a triangle: the cells of cloth, the outer faces of a soft body. A rope counts none, and lists its segments. */
  triangleCount: u32;
  triangles: List<u32>;
  /** Particle p's triangles are `fans[fanStarts[p]]` up to `fans[fanStarts[p + 1]]`. */
  fanStarts: List<u32>;
  fans: List<u32>;
  edgeCount: u32;
  edges: Rows<Edge>;
  /** At rest, in m² and m³. A rope's area is its length times its diameter. */
  restArea: f32;
  restVolume: f32;
  closed: bool;
}
