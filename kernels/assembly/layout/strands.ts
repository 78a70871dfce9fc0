/** What a rope has when it stands for bones, as hair does. Its skin is their animated pose. */
import { List, Rows } from '../memory';

/** One for each particle, which is a joint. Snapshots store these rows as they are. */
@unmanaged
export class StrandJointRecord {
  /** Besides the body's, in m/s². */
  gravity: v128;
  /** The joint that it hangs from, or -1. Like `guide`, it comes before this one. */
  parent: f32;
  /** The joint at the end of the bone that carries its own bone, or -1 where the animation carries that. */
  guide: f32;
  /** 1 for the root of a side branch, which is fixed to the bone that ends at `guide`. */
  rides: f32;
  /** 1 if its bone's length is left to the chains, so that it pulls on the bones above. With 0 it only follows them. */
  pulls: f32;
  /** Of the greatest angle from the pose. */
  cosine: f32;
  /** The squared angular frequency at which its bone turns back to the pose, in 1/s². */
  stiffness: f32;
  /** Besides the body's, in 1/s. */
  damping: f32;
}

@unmanaged
export class StrandsRecord {
  joints: Rows<StrandJointRecord>;
  /** For each joint, the rotation of the bone that ends there, from the pose. */
  turns: List<v128>;
  /** 0 for a body that has no strands. */
  jointCount: u32;
  segmentCount: u32;
  /** The address of its `PairRecord`s with the character's own colliders. Each one's `slot` is its row in `radii`. */
  pairs: usize;
  pairCount: u32;
  /** A row for each of those colliders, with two distances to keep for each segment: at its second end, and along it. */
  radii: List<f32>;
  /** For each of those colliders: 1 if the joints keep outside it, and -1 if inside. */
  sides: List<f32>;
  /** A row for each of those colliders: its normal towards each link between chains, in its own frame, in the pose. */
  normals: List<v128>;
  /** The links are the last segments. */
  linkCount: u32;
  greatestRadius: f32;
}
