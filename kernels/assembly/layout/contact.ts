/** A body's data for contact with itself and with other bodies. Only what is cooked lasts beyond a tick. */
import { List, Rows } from '../memory';
import { Box, Candidate, ClosestPointBatch, SpatialHash } from './search';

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
  hasMotion: bool;
  /** Whether any of its pairs has unresolved contacts. */
  unresolved: bool;

  // Cooked from the cells.
  /** The particles of the surface. */
  vertexCount: u32;
  vertices: List<u32>;
  /** The radius at which each particle closes the holes round it, and the least and greatest, in m. */
  radius: List<f32>;
  leastRadius: f32;
  greatestRadius: f32;
  /** The mean length of the surface's edges, in m. */
  spacing: f32;

  // For this tick.
  /** Whether it may touch itself or another body. */
  hasPairs: bool;
  pairCount: u32;
  pairCapacity: u32;
  /** See `contactPairsOf`. */
  pairs: usize;
  /** A solid's unit normal at each particle of its surface, if `hasNormals`. */
  hasNormals: bool;
  normals: List<v128>;

  // Scratch data.
  pieceBoxes: Rows<Box>;
  hash: SpatialHash;
  batch: ClosestPointBatch;
  places: List<u32>;
  spare: Rows<Candidate>;
}
