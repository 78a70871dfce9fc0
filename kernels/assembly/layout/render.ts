/** What a renderer reads. */
import { List } from '../memory';

@unmanaged
export class RenderRecord {
  /** The box round `positions`. */
  lower: v128;
  upper: v128;
  /** Added to every position. */
  shift: v128;
  /** Interpolated between the last two ticks, from the body's origin. */
  positions: List<v128>;
  normals: List<v128>;
  /** The fraction of the last tick that is not yet due. */
  lag: f32;
  /** Whether `finishIsland` fills these buffers in this tick. */
  syncedEarly: bool;
}
