/** Where a taut rope slides through its own particles. See solve/sliding/index.ts. */
import { List, Rows } from '../memory';

/** Consecutive particles at which a rope bends round a collider. A link is named by its slot: 4 × its row + its lane. */
@unmanaged
export class Wrap {
  /** The link that ends at the first of them, and the one that starts at the last. */
  before: u32;
  after: u32;
  /** μ θ, summed over them. */
  grip: f32;
  /** The rope that passes from `before` to `after` in this substep, in m. */
  flow: f32;
  /** The bounds of that flow, in m. */
  least: f32;
  most: f32;
  /** With that flow: the force that drives more through, and the most that friction resists, in N. */
  drive: f32;
  friction: f32;
}

@unmanaged
export class SlidingRecord {
  wrapCount: u32;
  wraps: Rows<Wrap>;
  /** For each wrap, a band of how the drives at the wraps round it fall with its flow, in N/m. */
  stiffness: List<f32>;
  /** For each particle: whether it keeps its place in the material, since something is tied to it. */
  isTied: List<bool>;
  /** For each particle of a wrap: the velocity at which it is held, in m/s. That is its own on a collider with a mass, which would have to pay for a change. */
  surfaceVelocity: List<v128>;
  /** Whether there is a wrap, or a particle that has slid. */
  isActive: bool;
  /** Whether the chains' rest lengths may differ from those of the last substep. */
  hasChanged: bool;
}
