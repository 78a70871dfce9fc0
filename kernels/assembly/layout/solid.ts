/** A solid's cells: groups of tetrahedra with up to eight corners, each with one deformation gradient. */
import { List, Rows, skip } from '../memory';

export const MAX_CORNERS: u32 = 8;

/** What follows from a cell's rest shape. The bodies of one mesh share it. */
@unmanaged
export class Cell {
  /** For a box: 1 / 4 L along each axis, in 1/m, and negative where it is mirrored. Otherwise 1. */
  axisScale: v128;
  firstCorners: v128;
  lastCorners: v128;
  cornerCount: u16;
  /** Whether it is five tetrahedra that fill a box along the axes. The bits of a corner's number are then its x, y and z. */
  isBox: bool;
  /** The tetrahedron that it grew from, whose dent is the cell's. */
  seed: u32;
  /** In m³. */
  volume: f32;
  /** Its stiffness against hourglass modes, over the shear modulus, in m. */
  hourglass: f32;

  /** Its particles. */
  @inline
  get corners(): List<u32> {
    return changetype<List<u32>>(changetype<usize>(this) + offsetof<Cell>('firstCorners'));
  }
}

/** One corner of a cell. Each cell has `MAX_CORNERS` rows. */
@unmanaged
export class Corner {
  /** b, the cell's mean gradient of this corner's shape function, in 1/m. */
  gradient: v128;
  /** γ: this corner's weight in each of the hourglass modes, which are the motions that leave F as it is. */
  hourglass: v128;
}

/** Where one body's cell finds its corners. */
@unmanaged
export class CellLink {
  /** The addresses of their previous positions. */
  firstCorners: v128;
  lastCorners: v128;
  /** For a cell that is no box: its first row of `Corner`, and the row after its last. For a box, both are 0. */
  first: Corner;
  end: Corner;

  @inline
  get corners(): List<usize> {
    return changetype<List<usize>>(this);
  }
}

/** The material of four cells, one in each lane, as it is fitted to the substep. Moduli are times the volume, in J. */
@unmanaged
export class CellBatch {
  /** What turns the cell's three sums into the columns of F. */
  scaleX: v128;
  scaleY: v128;
  scaleZ: v128;
  /** μ, less what a deep dent takes. */
  shear: v128;
  undentedShear: v128;
  /** Lamé's λ, and Λ, the most that the substep allows. */
  lambda: v128;
  maxLambda: v128;
  /** The dampers' stress for a unit of C − C̄, and φ, the fraction of that difference by which C̄ follows in a substep. */
  viscosity: v128;
  following: v128;
  /** The hourglass force for a unit of q, and that against a unit of the last substep's q, in N/m. */
  hourglass: v128;
  pastHourglass: v128;
  /** The Σ q² past which they stiffen, in m². */
  hourglassRange: v128;
  /** Its fraction of the body's volume, and 1 unless it is a sliver. */
  fraction: v128;
  significance: v128;
  /** G, the inverse of the C at which the cell rests. It is I until the cell is dented. */
  xx: v128;
  yy: v128;
  zz: v128;
  xy: v128;
  xz: v128;
  yz: v128;

  /** G's six entries, in the order of math/symmetric.ts. */
  @inline
  get dent(): List<v128> {
    return changetype<List<v128>>(changetype<usize>(this) + offsetof<CellBatch>('xx'));
  }
}

/** The vectors of `SolidRecord.history` for each batch. The first six are C̄, and the last are the four q̄ of each cell. */
export const enum HistoryRow {
  offset = 6,
  weakness,
  hourglass,
}
export const HISTORY_ROWS: u32 = 24;

// @inline
export function historyOf(solid: SolidRecord, batch: u32): List<v128> {
  return skip(changetype<List<v128>>(solid.history), HISTORY_ROWS * batch);
}

/** The volume of one connected piece. Volumes here are six times the true ones, in m³. */
@unmanaged
export class PieceVolume {
  /** A place near the piece, and sums over its surface in this substep: see solve/solid/volume.ts. */
  origin: v128;
  size: v128;
  change: v128;
  mobility: v128;
  restSize: f32;
  /** In 1/kg times m⁴. */
  compliance: f32;
  pressure: f32;
  /** One of its particles. */
  particle: u32;
}

/** The part of a solid's cooked topology that is its cells. */
@unmanaged
export class CookedCells {
  /** The rows are padded with empty cells to whole batches. */
  count: u32;
  cells: Rows<Cell>;
  corners: Rows<Corner>;
  cellOfTetrahedron: List<u32>;
  /** For each cell: its `boundShear`, in 1/m², or 0 for a box that has taken the bound of the one before. */
  shearBounds: List<f32>;
  /** For each particle: its part of the volume, in m³ and more where there are slivers, and a bound on its stiffness at unit shear modulus, in m. */
  volumes: List<f32>;
  stiffnesses: List<f32>;
  /** For each piece, in m³. */
  pieceVolumes: List<f32>;
  /** Those of `SolidRecord` for the bodies that have no `densityScale`. Null until there is one. */
  bounds: List<f32>;
}

@unmanaged
export class SolidRecord {
  /** `restScale` at the start of the tick over that at its end, less 1. The substeps go evenly from one to the other. */
  scaleLag: v128;
  batchCount: u32;
  batches: Rows<CellBatch>;
  links: Rows<CellLink>;
  /** Two for each cell, at unit density: ω² over the shear modulus, and over λ, in 1/m². */
  bounds: List<f32>;
  /** The substeps that it needs in a second. */
  rate: f32;
  /** Whether the pieces' whole volumes are held, and the greatest pressure that does so, times h² / 6. */
  holdsVolume: bool;
  maxPressure: f32;
  volumes: Rows<PieceVolume>;
  /**
   * State, while `hasHistory`: `HISTORY_ROWS` vectors for each batch, then two numbers for each piece: see volume.ts.
   * It is of cells that were cooked from this many particles and tetrahedra.
   */
  history: List<f32>;
  historyLength: u32;
  hasHistory: bool;
  /** State: the strain energy in the last substep of a solid that can tear, in J, or 0. It outlasts the cells. */
  energy: f32;
  particleCount: u32;
  tetrahedronCount: u32;
  /** For each particle, and zero between substeps: the cells' force against it, and six times ∂V/∂x. */
  forces: List<v128>;
  gradients: List<v128>;
  /** Room for one batch's matrices. */
  work: List<v128>;
  /** In this substep: the square of the greatest stretch, and whether much of it is under half its volume. */
  stretch: f32;
  crushed: bool;
  /** Whether the cells have dents that the tetrahedra lack. Never so between ticks. */
  hasYielded: bool;
}

/** The vectors of `SolidRecord.work`. */
export const WORK_ROWS: u32 = 58;
