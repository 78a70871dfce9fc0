/** A stroke is a run of cuts, each of which shares an edge with the one before. */
import type { EntityRecord } from './entity.js';
import type { Quadruple } from './math/quaternion.js';
import type { Triple } from './math/vector.js';

/** A rigid transform: the rotation, then the translation in m. */
export interface Pose {
  position: Triple;
  rotation: Quadruple;
}

/** A stroke's path through one body, traced in the shape that the body had when the blade met the body. */
export interface Incision {
  /** That shape: x, y, z, 0 of each particle then, and of its place at rest; and the cells' corners. */
  readonly positions: Float32Array;
  readonly rest: Float32Array;
  readonly cells: Uint32Array;
  /** The particles whose rigid motion carries the shape along. */
  readonly carriers: Uint32Array;
  /** Where the shape was in the world at the last cut. */
  pose: Pose;
  /** The edges that the stroke has crossed, by their keys, and the fraction of the distance along each at which it did. */
  edges: Uint32Array;
  shares: Float64Array;
  /** When the blade last met the shape, in simulated s, and which way it was going. */
  time: number;
  heading: Triple;
}

export interface Stroke {
  /** Of its last cut, in world m. */
  corners: Triple[];
  /** Of its last cut, in simulated s. */
  time: number;
  readonly incisions: Map<EntityRecord, Incision>;
}

/** The most strokes that are followed at once. */
export const MAX_STROKES = 16;

/** The key of the edge from a cell's corner i to its corner j, where i < j, is 16 cell + 4 i + j. */
export const cellOf = (key: number): number => key >> 4;
/** The corner i for the end 0, and j for the end 1. */
export const cornerOf = (key: number, end: number): number => (end ? key : key >> 2) & 3;
