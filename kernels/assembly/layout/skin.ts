/** A body's skin: where an animation would put each particle, in the frame of an anchor. */
import { List, Rows } from '../memory';

/** One for each particle of the untorn mesh. Snapshots store these rows as they are. */
@unmanaged
export class SkinPointRecord {
  /** In m. */
  maxDistance: f32;
  backstop: f32;
  /** As of the tick before last, and of the last. */
  previous: v128;
  point: v128;
  normal: v128;
  target: v128;
  targetNormal: v128;
}

/** A particle's skinned place and normal at both ends of the tick, from the body's origin. */
@unmanaged
export class SkinSweep {
  from: v128;
  to: v128;
  fromNormal: v128;
  toNormal: v128;
}

@unmanaged
export class SkinRecord {
  /** The anchor's pose at both ends of the tick, and as it is drawn, from the body's origin. */
  fromPosition: v128;
  fromRotation: v128;
  toPosition: v128;
  toRotation: v128;
  drawnPosition: v128;
  drawnRotation: v128;
  points: Rows<SkinPointRecord>;
  /** For each current particle, padded to a multiple of four. */
  sweeps: Rows<SkinSweep>;
  maxDistances: List<f32>;
  backstops: List<f32>;
  /** 1 for each particle of a piece that has come off. */
  loose: List<u8>;
  /** How many of this tick's substeps are done. */
  substep: u32;
  /** The `blend` setting, for drawing. */
  blend: f32;
  /** Whether the body has a skin. */
  enabled: bool;
  hasLoose: bool;
}
