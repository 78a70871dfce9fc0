/** Wind zones, and the air round a body. */
import { Region } from '../../../components/enums';
import { List, Rows } from '../memory';

/** One wind zone at one moment. */
@unmanaged
export class WindRecord {
  /** In m/s, gusts included. */
  velocity: v128;
  /** Half the region's size, in m. */
  reach: v128;
  /** Where `windAt` leaves its answer. */
  result: v128;
  centerX: f64;
  centerY: f64;
  centerZ: f64;
  driftX: f64;
  driftY: f64;
  driftZ: f64;
  time: f64;
  seed: f64;
  region: Region;
  falloff: f32;
  turbulence: f32;
}

/** A quad, cooked for aerodynamics. A triangle has `d` equal to `a`, with no share. */
@unmanaged
export class Face {
  /** Each corner's share of the face; they add up to 1. */
  shares: v128;
  /** The corners, as byte offsets into a list of vectors. */
  a: u32;
  b: u32;
  c: u32;
  d: u32;
  /** In each lane, the mass behind the face, in kg: the air can do no more than bring that to its own speed. */
  mass: v128;
}

@unmanaged
export class AirRecord {
  faceCount: u32;
  faces: Rows<Face>;
  /** The wind at each particle in this tick, in m/s. It counts as zero unless `windy`. */
  velocity: List<v128>;
  /** The same, less the particle's velocity. */
  relativeVelocity: List<v128>;
  /** The force of the air on each particle, as last found, and for how many substeps it is held. */
  force: List<v128>;
  heldSubsteps: u32;
  windy: bool;
}
