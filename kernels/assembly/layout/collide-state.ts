/** A body's scratch data for contact with colliders. */
import { List, Rows } from '../memory';
import { FeatureRecord } from './shape';

@unmanaged
export class CollideState {
  /** Its longest edge now, in m. */
  longestEdge: f32;
  /** Whether it is stretched so far that it loses its friction on whatever drags it. */
  slipping: bool;
  /** How many particles the lists have room for. */
  capacity: u32;
  /** The box round each block of particles over the substep: lower, then upper. */
  blocks: List<v128>;
  /** For each particle: whether it is snagged, and whether it is close to a feature. */
  snagged: List<u8>;
  close: List<u8>;
  closeParticles: List<u32>;
  /** Room for one feature of a height field, which stores none. */
  madeFeature: Rows<FeatureRecord>;
  /** Whether it is a corner of a triangle that friction holds still. */
  gripped: List<u8>;
  /**
   * For each particle: the PairRecord, or 0, of the collider without a mass that it lies on, and that collider's
   * normal.
   */
  braces: List<usize>;
  braceNormals: List<v128>;
  /** How far each particle has been moved out of overlaps in this substep, and whether any has. */
  depenetrations: List<v128>;
  anyDepenetrated: bool;
}
