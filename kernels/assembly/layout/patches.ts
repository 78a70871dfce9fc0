/**
 * A body's particles in small groups that are compact at rest, for finding which of them touch. A set of pairs of
 * two patches' clusters, or of two clusters' particles, is a u32 in which bit 8 i + j pairs the first's i with the second's j.
 */
import { List, Rows } from '../memory';

/** Four particles, one in each lane. An unused lane repeats a particle, with a radius of NaN, so that it touches nothing. */
@unmanaged
export class Cluster {
  /** Their positions when the patch was last fitted: by axis, and then as four vectors. */
  x: v128;
  y: v128;
  z: v128;
  a: v128;
  b: v128;
  c: v128;
  d: v128;
  /** In m. */
  radius: v128;
  particles: v128;
}

/** Up to four clusters of one piece of the body. They follow it in memory: see `clusterOf`. */
@unmanaged
export class Patch {
  /** The box round its particles' moves in this substep, and round their moves since the last fit. */
  leastMove: v128;
  mostMove: v128;
  /** The box round its particles. */
  lower: v128;
  upper: v128;
  /** The list of patch pairs holds while every patch stays in this box. */
  fenceLower: v128;
  fenceUpper: v128;
  /** The box round its particles at rest. */
  restLower: v128;
  restUpper: v128;
  /** The clusters' boxes, one in each lane. */
  lowerX: v128;
  lowerY: v128;
  lowerZ: v128;
  upperX: v128;
  upperY: v128;
  upperZ: v128;
  /** For each cluster, and the greatest: two particles keep no more than the sum of their clusters' reaches, in m. */
  reaches: v128;
  reach: f32;
  clusterCount: u32;
  /** The first of its `Neighbour`s, from 1. */
  neighbours: u32;
  unused: u32;
}

const PATCH_BYTES: u32 = u32(offsetof<Patch>() + 4 * offsetof<Cluster>());

// @inline
export function patchAt(patches: Patches, index: u32): Patch {
  return changetype<Patch>(patches.rows.addressOf(index * PATCH_BYTES));
}

// @inline
export function bytesOfPatches(count: u32): u32 {
  return count * PATCH_BYTES;
}

// @inline
export function clusterOf(patch: Patch, index: u32): Cluster {
  return changetype<Rows<Cluster>>(changetype<usize>(patch) + offsetof<Patch>())[index];
}

// @inline
export function particlesIn(cluster: Cluster): List<u32> {
  return changetype<List<u32>>(changetype<usize>(cluster) + offsetof<Cluster>('particles'));
}

/** What is cooked for two patches that lie close at rest. */
@unmanaged
export class Neighbour {
  other: Patch;
  /** The cluster pairs whose distances depend on the rest shape, and where the first one's are in `Patches.tables`. */
  tabled: u32;
  table: u32;
  /** The patch's next, from 1. */
  link: u32;
}

/** Two patches that may touch, or a patch and itself. */
@unmanaged
export class PatchPair {
  first: Patch;
  second: Patch;
  /** How much more they may move against each other before particles that are no candidate can touch, in m. */
  margin: f32;
  /** The most that they do in this substep, in m. */
  motion: f32;
  /** 1 if their candidates hold in this substep, and 1 if new ones must be searched for. Otherwise 0. */
  isCurrent: u32;
  isSearched: u32;
  /** The cluster pairs that exist, and those whose boxes are near. */
  present: u32;
  near: u32;
  /** As in `Neighbour`, or NONE until they are needed. */
  tabled: u32;
  table: u32;
}

/** Two clusters whose boxes are near. */
@unmanaged
export class ClusterPair {
  first: Cluster;
  second: Cluster;
  patches: PatchPair;
  /** Where its table is in `Patches.tables`; 0 if it has none. */
  table: u32;
  /** The pairs of their particles that are near. */
  near: u32;
}

/** A candidate as contact by particles reads it. */
@unmanaged
export class ParticlePair {
  a: u32;
  /** The distance that they keep, in m. */
  distance: f32;
  b: u32;
  patches: PatchPair;
}

@unmanaged
export class Patches {
  /** The mean move in a substep when the fences were set, and how far the fences have moved since, by that in each substep. */
  drift: v128;
  shift: v128;
  /** The body's, when the patches were built. */
  revision: u32;
  thickness: f32;
  count: u32;
  rows: List<u8>;
  neighbourCount: u32;
  neighbours: Rows<Neighbour>;
  /** For a cluster pair, the sixteen distances that its particles keep, in m: four rows. The first table is scratch. */
  tableRows: u32;
  tables: List<v128>;

  // Found anew in each tick.
  pairCount: u32;
  pairs: Rows<PatchPair>;
  /** The patch pairs that are being searched, and their cluster pairs. */
  searched: List<PatchPair>;
  clusterPairs: Rows<ClusterPair>;
  /** If the body `isTangled`: 1 for each particle that lies in another. See self-collide/tangles.ts. */
  tangled: List<u8>;
}
