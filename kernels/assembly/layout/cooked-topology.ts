/**
 * What follows from a body's cells, springs and rest shape alone. It holds indices, and no mass, setting or address of any
 * body, so the bodies of one mesh share it. Each part is cooked when a body first needs it, and then never changes.
 */
import { List, Rows } from '../memory';
import { PinPair } from './tethers';
import { CookedCells } from './solid';
import { SurfaceRecord } from './topology';
import { Face } from './wind';

/** The threads of one spring family, four to a batch, in the order of solving. Batches of one colour are adjacent. */
@unmanaged
export class ThreadBatches {
  count: u32;
  /** For each batch: the links of its longest thread. The batch has one row more. */
  links: List<u32>;
  rowCount: u32;
  /** For each lane of each row: the end at which its link starts, or NONE. The body's spring i has the ends 2 i and 2 i + 1. */
  ends: List<u32>;
  /** For each lane of each batch: whether no spring continues its thread at either end. One of a ring's threads is not whole. */
  isWhole: List<bool>;
}

/** Where structural threads go straight through particles, and so can bend in place of hinges. */
@unmanaged
export class Crossings {
  /** Whether they replace enough hinges to be worth solving. */
  used: bool;
  /** Two for each particle: the thread's lane, counted over the structural rows, and the length of its two links, in m. */
  lanes: List<u32>;
  lengths: List<f32>;
  /** For each particle: the lengths of the edges on either side that its first crossing is square to, and then its second, in m. */
  widths: List<v128>;
  /** For each edge of the surface: whether threads cross it at both ends. */
  edges: List<bool>;
}

/** Edges of the surface that are hinges, in coloured order. */
@unmanaged
export class HingeEdges {
  count: u32;
  edges: List<u32>;
}

/** The paths through the cloth between pins, for one choice of pins. */
@unmanaged
export class PinPaths {
  pinned: List<u8>;
  count: u32;
  pairs: Rows<PinPair>;
}

/** Freeing it frees every part. A body's record keeps a copy of the fields that the substeps read. */
@unmanaged
export class CookedTopology extends SurfaceRecord {
  /** See the fields of the same names in `TopologyRecord` and `ContactRecord`. */
  pieceCount: u32;
  piece: List<u32>;
  vertexCount: u32;
  vertices: List<u32>;
  radius: List<f32>;
  leastRadius: f32;
  greatestRadius: f32;
  spacing: f32;
  /** For each triangle of the surface: each corner's fraction of it, and then its area, in m². */
  measures: List<v128>;
  /** Two for each triangle: its perimeter, in m, and six times the volume between it and the origin, in m³. */
  extents: List<f32>;
  /** Each particle's part of the surface, in m². */
  areas: List<f32>;

  /** In a solid, for the face opposite each corner of each tetrahedron: the corner opposite it on its other side, or NONE. */
  across: List<u32>;
  /** Whether some face has more than two tetrahedra. */
  hasOverlaps: bool;

  // These are null until they are needed.
  faceCount: u32;
  faces: Rows<Face>;
  pinPaths: PinPaths;
  shearThreads: ThreadBatches;
  structuralThreads: ThreadBatches;
  crossings: Crossings;
  allHinges: HingeEdges;
  /** Those that the crossings do not replace. */
  uncrossedHinges: HingeEdges;
  cells: CookedCells;
}
