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

/** What a tree holds. Each has one particle more than the last. */
export enum Feature {
  vertex,
  edge,
  triangle,
  tetrahedron,
}

/** Marks a child that is a feature, and not a node. */
export const LEAF: u32 = 0x80000000;

@unmanaged
export class TreeNode {
  /** Its children's boxes, one in each lane. */
  lowerX: v128;
  lowerY: v128;
  lowerZ: v128;
  upperX: v128;
  upperY: v128;
  upperZ: v128;
  /** In each lane a node's index, LEAF plus a feature's, or NONE. */
  children: v128;
  /** The box round them all. */
  lower: v128;
  upper: v128;
}

@unmanaged
export class Tree {
  /** The body's, when the tree was built. */
  revision: u32;
  /** Feature i has `corners` particles, from `particles[i × stride]` on. */
  featureCount: u32;
  particles: List<u32>;
  corners: u32;
  stride: u32;
  /** Edges that bend less than this were left out of the last fit. */
  bend: f32;
  nodeCount: u32;
  nodes: Rows<TreeNode>;
}

/** Overlaps are handed on in runs of about this many, which stay in the cache; and of no more than the second. */
export const RUN: u32 = 512;
export const MAX_RUN: u32 = 2048;

/** A search in progress. */
@unmanaged
export class Search {
  /** The region that a search within one body covers. These two come first, so that it can be read as a Box. */
  lower: v128;
  upper: v128;
  /** How much farther apart than the gap a candidate may be, in m. */
  margin: f32;
  /** Whether distance alone decides, so that the list holds whatever may later become a candidate. */
  isSuperset: bool;
  /** Whether the search came near a limit on its work, past which it skips overlaps. */
  crowded: bool;
  /** How many features take part. */
  count: u32;
  /** The overlaps that have been found and not yet handed on: two features each. */
  overlapCount: u32;
  overlaps: List<u32>;

  /** The steps that a traversal of two trees has yet to take. */
  stack: List<u32>;

  // The spatial hash.
  boxes: Rows<Box>;
  /** The patch that each box is round. */
  features: List<u32>;
  /** Each box in whole steps from the lower corner of the region. */
  steps: Rows<Box>;
  bucketShift: u32;
  /** Where each bucket's entries end. */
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
