/** Linear blend skinning of a garment's vertices on the CPU, into the space of its root bone. */
import {
  invert,
  matrixLike,
  multiply,
  transformDirection,
  transformPoint,
  translationOf,
  withoutTranslation,
  type Mat4,
} from '../../../components/math/matrix.js';
import { rotated } from '../../../components/math/quaternion.js';
import { minus, tripleAt, type Triple } from '../../../components/math/vector.js';
import { LARGEST } from '../../../components/schema.js';
import { intoPose, poseOf, rotationOf } from '../pose.js';
import { INFLUENCES, type SkinWeights } from './weights.js';

export interface SkeletonPose {
  /** The world matrix of the node in whose space the bones move. */
  world: Mat4;
  /** The matrix of the garment's root bone in that space. Without one, the node is the root. */
  root: Mat4 | undefined;
  /** The skinning matrices, 16 numbers a bone. */
  bones: ArrayLike<number> | undefined;
}

const rootToWorld = ({ world, root }: SkeletonPose): Mat4 => (root ? multiply(root, world) : world);

export class Skinner {
  /** In the root bone's space, as of the last `pose()`. */
  readonly positions: Float32Array;
  readonly normals: Float32Array;
  private readonly rig: SkinWeights;
  /** In bind space. */
  private readonly boundPositions: Float32Array;
  private readonly boundNormals: Float32Array;
  /** A matrix for each bone, and last the node's own. */
  private readonly palette: Float64Array;
  private readonly blended: Float64Array = new Float64Array(16);

  /** `points` and `normals` are in the world, with the skeleton in `pose`. */
  constructor(
    rig: SkinWeights,
    boneCount: number,
    pose: SkeletonPose,
    points: Float64Array,
    normals: Float32Array,
  ) {
    this.rig = rig;
    [this.positions, this.normals, this.boundPositions, this.boundNormals] = Array.from(
      { length: 4 },
      () => new Float32Array(points.length),
    );
    this.palette = new Float64Array(16 * (boneCount + 1));
    this.fillPalette(pose);
    const { position, rotation } = poseOf(rootToWorld(pose));
    const [toRoot, toBind] = [matrixLike(pose.world), matrixLike(pose.world)];
    for (let at = 0; at < points.length; at += 3) {
      toRoot.set(this.blend(at / 3));
      invert(toRoot, toBind);
      const point = rotated(minus(tripleAt(points, at), position), rotation, -1);
      this.boundPositions.set(transformPoint(point, toBind), at);
      this.boundNormals.set(transformDirection(rotated(tripleAt(normals, at), rotation, -1), toBind), at);
    }
  }

  /** Returns false if the pose gives numbers that are too large, or not finite. */
  pose(pose: SkeletonPose): boolean {
    this.fillPalette(pose);
    const { positions, normals, boundPositions: p, boundNormals: n } = this;
    let size = 0;
    for (let at = 0; at < positions.length; at += 3) {
      const m = this.blend(at / 3);
      for (let k = 0; k < 3; k++) {
        positions[at + k] = p[at] * m[k] + p[at + 1] * m[4 + k] + p[at + 2] * m[8 + k] + m[12 + k];
        normals[at + k] = n[at] * m[k] + n[at + 1] * m[4 + k] + n[at + 2] * m[8 + k];
        size += Math.abs(positions[at + k]) + Math.abs(normals[at + k]);
      }
    }
    return size < LARGEST;
  }

  private fillPalette(pose: SkeletonPose): void {
    const { palette } = this;
    const { world, root, bones } = pose;
    // Leaving out the node's translation keeps a distant character precise.
    const linear = withoutTranslation(world);
    const position: Triple = root ? translationOf(multiply(root, linear)) : [0, 0, 0];
    const toRoot = intoPose(linear, { position, rotation: rotationOf(rootToWorld(pose)) });
    const last = palette.length - 16;
    for (let at = 0; bones && at < last; at += 16) multiply(bones, toRoot, palette, at);
    palette.set(toRoot, last);
  }

  private blend(vertex: number): Float64Array {
    const { palette, blended } = this;
    const { joints, weights } = this.rig;
    let moved = false;
    for (let at = INFLUENCES * vertex, end = at + INFLUENCES; at < end; at++) {
      const weight = weights[at];
      if (weight === 0) continue;
      const from = 16 * joints[at];
      for (let k = 0; k < 16; k++) blended[k] = (moved ? blended[k] : 0) + weight * palette[from + k];
      moved = true;
    }
    for (let k = 0; !moved && k < 16; k++) blended[k] = palette[palette.length - 16 + k];
    return blended;
  }
}
