/** Wind zones, and the air round a body. */
import { Region } from '../../../components/enums';
import { List, Rows } from '../memory';

/** A gust that travels. At the point x, the fraction of it that has passed is `progress` − max(0, `delay` + `slowness` · x). */
@unmanaged
export class FrontRecord {
  /** At its peak, in m/s. */
  velocity: v128;
  /** In durations a metre. */
  slowness: v128;
  /** In durations: the time since it started, and the time that it takes to reach the origin of the points. */
  progress: f64;
  delay: f64;
}

/** One wind zone at one moment. */
@unmanaged
export class WindRecord {
  /** In m/s, with the gusts that blow everywhere at once. */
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
  shelter: f32;
  /** What reaches the points that are about to be sampled: its fronts, and the other zones that shelter. */
  frontCount: u32;
  fronts: Rows<FrontRecord>;
  shelterCount: u32;
  shelters: List<WindRecord>;
}

/** A quad, cooked for aerodynamics. A triangle has `d` equal to `a`, with a weight of 0. */
@unmanaged
export class Face {
  /** Each corner's fraction of the face; they add up to 1. */
  fractions: v128;
  /** The corners, as byte offsets into a list of vectors. */
  a: u32;
  b: u32;
  c: u32;
  d: u32;
  /** Of the triangles (a, b, c) and (a, c, d), in m². */
  firstArea: f32;
  secondArea: f32;
}

@unmanaged
export class AirRecord {
  faceCount: u32;
  faces: Rows<Face>;
  /** The mass behind each face, in kg: the air can do no more than bring that to its own speed. */
  faceMasses: List<f32>;
  /** The wind at each particle in this tick, in m/s. It counts as zero unless `windy`. */
  velocity: List<v128>;
  /** The same, less the particle's velocity. */
  relativeVelocity: List<v128>;
  /** The force of the air on each particle, as last found, and for how many substeps it is held. */
  force: List<v128>;
  heldSubsteps: u32;
  windy: bool;
}
