/** A body's tethers, also known as long range attachments. */
import { List, Rows } from '../memory';

/** The tethers of four consecutive particles. A particle that has none is tethered to itself. */
@unmanaged
export class TetherBatch {
  /** The addresses of the pins' positions. */
  pin0: usize;
  pin1: usize;
  pin2: usize;
  pin3: usize;
  length: v128;
  /** The fraction of the excess that a substep removes. */
  stiffnessFactor: v128;
}

/** Two pins, and the rest length of a path through the cloth from one to the other. */
@unmanaged
export class PinPair {
  a: u32;
  b: u32;
  path: f32;
}

@unmanaged
export class TethersRecord {
  /** 0, 1 or 2. The lists hold every particle's first tether, and then every particle's second. */
  perParticle: u32;
  /** The pin, or NONE, and the rest distance to it along the cloth, in m. */
  pins: List<u32>;
  distances: List<f32>;
  pinPairCount: u32;
  pinPairs: Rows<PinPair>;
  /** Whether those are all the pairs, with straight lines for paths. They then give only an upper bound on the stretch. */
  hasStraightPaths: bool;
  /** How many batches one tether a particle takes. */
  batchCount: u32;
  batches: Rows<TetherBatch>;
  /** How many times longer the tethers are because the pins were pulled apart. */
  lengthScale: f32;
  /** Whether the pins stretch tearable cloth by more than `lengthScale`. */
  overstretched: bool;
}
