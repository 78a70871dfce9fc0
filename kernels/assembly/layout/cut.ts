/** One cut of a stroke through one body. It lasts for that cut: what the next needs is an `Incision`, in components/stroke.ts. */
import { List, Rows } from '../memory';

/** Numbers the edge between two corners of a cell: 4 i + j, where i < j. */
// @inline
export function edgeOf(i: u32, j: u32): u32 {
  return 4 * min(i, j) + max(i, j);
}

/** A cell that the stroke or the blade's plane goes through. */
@unmanaged
export class CrossedCell {
  /** Room for `severedAt` and `aheadAt`. */
  private severed0: v128;
  private severed1: v128;
  private severed2: v128;
  private ahead0: v128;
  private ahead1: v128;
  private ahead2: v128;
  cell: u32;
  /** A bit for each edge that the stroke has crossed, and for each that it will have if the blade keeps straight on. */
  severed: u32;
  ahead: u32;
  /** Its `CutMark` by the edges ahead. */
  foreseen: u32;
  /** Whether the blade overlaps it, and whether the stroke has gone right through it. */
  isMet: bool;
  isPassed: bool;

  /** For each of those edges: the fraction of the distance from its first corner at which it is crossed. */
  @inline
  get severedAt(): List<f32> {
    return changetype<List<f32>>(this);
  }

  @inline
  get aheadAt(): List<f32> {
    return changetype<List<f32>>(changetype<usize>(this) + 3 * sizeof<v128>());
  }
}

/** Freeing it frees its lists. */
@unmanaged
export class CutRecord {
  /** The shape that the stroke is traced in. Each cell has `corners` particles. */
  particleCount: u32;
  positions: List<v128>;
  rest: List<v128>;
  corners: u32;
  cellCount: u32;
  cells: List<u32>;
  /** The severed edges, each as 16 times its cell plus `edgeOf`, and where each is crossed. */
  crossingCount: u32;
  edges: List<u32>;
  fractions: List<f64>;
  /** Four functions g · x − c, as g and c: the height over the blade, and the barycentric weight of each of its corners. */
  blade: List<f64>;
  /** The first cell that a blade has met, or −1. */
  firstMet: i32;
  /** Each cell's row. Row 0 is empty, and stands for the cells that are not crossed. */
  rowOf: List<u32>;
  rows: Rows<CrossedCell>;
  lastRow: u32;

  /** For sliding: the body's places at rest without `restScale`, and those of its untorn mesh. */
  restNow: List<v128>;
  restAsMade: List<v128>;
  /** For each particle: 0 if it is free, and else a number that the pins of one anchor share. */
  anchors: List<u32>;
  /** What the slides have added to the cells: twice their area, in m², or six times their volume, in m³. */
  sizeGain: f32;
}
