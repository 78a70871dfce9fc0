/** A body's data for contact with itself and with other bodies. */
import { List, Rows } from '../memory';
import { Patches } from './patches';
import { Box, Candidate, ClosestPointBatch, Search, Tree } from './search';

@unmanaged
export class ContactRecord {
  // As of this substep: the box that the surface sweeps and, if `hasMotion`, those round its particles' moves and
  // velocities.
  lower: v128;
  upper: v128;
  leastMove: v128;
  mostMove: v128;
  leastVelocity: v128;
  mostVelocity: v128;
  /** How far the velocities are from the middle of their box, in m/s. */
  velocityRadius: f32;
  hasMotion: bool;
  /** If `hasBends`: the squared sine of the sharpest bend among each particle's edges. */
  hasBends: bool;
  bends: List<f32>;
  /** A bit for each of its trees whose boxes are current. */
  fittedTrees: u32;
  /** Whether any of its pairs has unresolved contacts. */
  unresolved: bool;
  /** Whether any of its pairs closes so fast in this substep that one search may not do. */
  hasImpact: bool;

  // Cooked from the cells.
  /** Counts the times that they were. */
  revision: u32;
  /** The particles of the surface. */
  vertexCount: u32;
  vertices: List<u32>;
  /** The radius at which each particle closes the holes round it, and the least and greatest, in m. */
  radius: List<f32>;
  leastRadius: f32;
  greatestRadius: f32;
  /** The mean length of the surface's edges, in m. */
  spacing: f32;
  /** One for each kind of feature, built when it is first needed. */
  trees: Rows<Tree>;
  /** For contact by particles, built when it is first needed. */
  patches: Patches;

  // For this tick.
  /** Whether it may touch itself or another body. */
  hasPairs: bool;
  /** Whether any of that contact is by its surface. Only then are the boxes above kept. */
  hasSurfacePairs: bool;
  /** Whether any of its particles are marked as tangled. */
  isTangled: bool;
  /** Whether two of its particles began the last substep so deep in each other that it must be tangled or crushed. */
  isJammed: bool;
  /** Whether it is cloth that lies through a solid in this tick; and the body's `jamTime`, in s. */
  isEmbedded: bool;
  jamTime: f32;
  /** Whether a dynamic collider has squeezed it against a support in this tick. */
  isSqueezed: bool;
  pairCount: u32;
  /** The pairs from `pairCount` up to this are the last tick's, which may yet be taken up again. */
  knownCount: u32;
  serial: u32;
  /** See `contactPairsOf`. */
  pairs: usize;
  /** A solid's unit normal at each particle of its surface, if `hasNormals`. */
  hasNormals: bool;
  normals: List<v128>;

  /** State: its contact reports, of `REPORT_WIDTH` numbers each, from the last tick in which it was awake. */
  reportCount: u32;
  reports: List<f64>;

  // Scratch data.
  pieceBoxes: Rows<Box>;
  childBoxes: Rows<Box>;
  search: Search;
  batch: ClosestPointBatch;
  /** The indices of a pair's candidates that may touch in this substep. */
  touching: List<u32>;
  places: List<u32>;
  spare: Rows<Candidate>;
  /** For each particle, the first old contact that starts with it, from 1. All 0 between uses. */
  heads: List<u32>;
  /** See `packContacts`. */
  packedCount: u32;
  packed: List<u32>;
}
