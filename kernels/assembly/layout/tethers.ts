/** A body's distances from its pins, for its tethers and for yielding. */
import { List, Rows } from '../memory';

/** Two pins, and the rest length of a path through the cloth from one to the other. */
@unmanaged
export class PinPair {
  a: u32;
  b: u32;
  path: f32;
}

@unmanaged
export class TethersRecord {
  used: bool;
  /** If `used`: each particle's nearest pin, or NONE, and the rest distance to it along the cloth, in m. */
  pins: List<u32>;
  distances: List<f32>;
  pinPairCount: u32;
  pinPairs: Rows<PinPair>;
  /** Whether those are all the pairs, with straight lines for paths. They then give only an upper bound on the stretch. */
  hasStraightPaths: bool;
  /** For how many ticks it has had those. It changes no result. */
  straightTicks: u32;
}
