/** Scratch data for finding which features of two bodies may touch. */
import { List, Rows } from '../memory';

/** Two features that may touch, by their particles: one and one, one and three, or two and two. */
@unmanaged
export class Candidate {
  a: u32;
  b: u32;
  c: u32;
  d: u32;
}

/** A feature's or a piece's bounds. */
@unmanaged
export class Box {
  lower: v128;
  upper: v128;
}

/** The boxes of a search, and its scratch data. */
@unmanaged
export class SpatialHash {
  /** The region that is searched. These two come first, so that it can be read as a Box. */
  lower: v128;
  upper: v128;
  /** The boxes before `firstCount` are tested against those after it; or, if there are none, against one another. */
  firstCount: u32;
  count: u32;
  boxes: Rows<Box>;
  /** The feature that each box is round. */
  features: List<u32>;
  /** The overlaps that have been found and not yet handed on: two features each. */
  overlapCount: u32;
  overlaps: List<u32>;

  /** Each box in whole steps from the lower corner of the region. */
  steps: Rows<Box>;
  bucketShift: u32;
  /** Where each bucket's entries from the first set of boxes end, and then those from the second. */
  ends: List<u32>;
  /** For each entry: its feature, a hash of its cell, and its box as six columns of `stride` bytes. */
  entryFeatures: List<u32>;
  entryCells: List<u32>;
  entryBounds: List<u8>;
  stride: u32;
}

/** The closest points of four candidates. */
@unmanaged
export class ClosestPointBatch {
  s: v128;
  t: v128;
  /** How far apart the closest points are; and how far they end the substep, along the same line. */
  distance: v128;
  final: v128;
}
