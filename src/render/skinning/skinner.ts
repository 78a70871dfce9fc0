/** Linear blend skinning of vertices on the CPU, into the space of a root bone. */
import {
  IDENTITY,
  invert,
  multiply,
  transformDirection,
  transformPoint,
  withoutTranslation,
  type Mat4,
} from '../../../components/math/matrix.js';
import { rotated } from '../../../components/math/quaternion.js';
import { minus, tripleAt } from '../../../components/math/vector.js';
import { LARGEST } from '../../../components/schema.js';
import { intoPose, poseOf } from '../pose.js';
import { INFLUENCES, type SkinWeights } from './weights.js';

export interface SkeletonPose {
  /** The world matrix of the node in whose space the bones move. */
  world: Mat4;
  /** The matrix of the root bone in that space. Without one, the node is the root. */
  root: Mat4 | undefined;
  /** The skinning matrices, 16 numbers a bone. */
  bones: ArrayLike<number> | undefined;
}

const rootToWorld = ({ world, root }: SkeletonPose): Mat4 => (root ? multiply(root, world) : world);

/** A skinning matrix that changes by less than this has not changed: rounding alone does that much. */
const ROUNDING = 1e-6;

export class Skinner {
  /** In the root bone's space, as of the last `pose()`. */
  readonly positions: Float32Array;
  readonly normals: Float32Array;
  /** In bind space. */
  private readonly boundPositions: Float32Array;
  private readonly boundNormals: Float32Array;
  /** The joints that move any vertex, and -1 for the node itself. */
  private readonly joints: number[] = [];
  /** A matrix for each of `joints`: now, and when the vertices were last skinned. */
  private readonly palette: Float64Array;
  private readonly applied: Float64Array;
  /** The influences of vertex i end at `ends[i]`. Each has a weight, and an offset in the palette. */
  private readonly ends: Uint32Array;
  private readonly offsets: Uint32Array;
  private readonly weights: Float32Array;
  private hasNormals: boolean = false;
  private inRange: boolean = false;

  /** `points` and `normals` are in the world, with the skeleton in `pose`. */
  constructor(rig: SkinWeights, pose: SkeletonPose, points: Float64Array, normals?: Float32Array) {
    [this.positions, this.normals, this.boundPositions, this.boundNormals] = Array.from(
      { length: 4 },
      () => new Float32Array(points.length),
    );
    const [offsets, weights]: number[][] = [[], []];
    const add = (joint: number, weight: number): void => {
      if (!this.joints.includes(joint)) this.joints.push(joint);
      offsets.push(16 * this.joints.indexOf(joint));
      weights.push(weight);
    };
    this.ends = new Uint32Array(points.length / 3).map((_, vertex) => {
      const before = weights.length;
      for (let at = INFLUENCES * vertex; at < INFLUENCES * (vertex + 1); at++)
        if (rig.weights[at] > 0) add(rig.joints[at], rig.weights[at]);
      if (weights.length === before) add(-1, 1);
      return weights.length;
    });
    [this.offsets, this.weights] = [Uint32Array.from(offsets), Float32Array.from(weights)];
    this.palette = new Float64Array(16 * this.joints.length);
    this.applied = this.palette.map(() => NaN);
    this.bind(pose, points, normals);
  }

  /** Returns false if the pose gives numbers that are too large, or not finite. */
  pose(pose: SkeletonPose, withNormals: boolean): boolean {
    const { palette, applied } = this;
    this.fillPalette(pose);
    let same = true;
    for (let i = 0; same && i < palette.length; i++) same = Math.abs(palette[i] - applied[i]) < ROUNDING;
    if (!same) {
      applied.set(palette);
      this.inRange = this.transform(this.boundPositions, 1, this.positions) < LARGEST;
      this.hasNormals = false;
    }
    if (withNormals && !this.hasNormals) {
      this.inRange &&= this.transform(this.boundNormals, 0, this.normals) < LARGEST;
      this.hasNormals = true;
    }
    return this.inRange;
  }

  private bind(pose: SkeletonPose, points: Float64Array, normals: Float32Array | undefined): void {
    const { palette, ends, offsets, weights } = this;
    this.fillPalette(pose);
    const { position, rotation } = poseOf(rootToWorld(pose));
    const [toRoot, toBind] = [new Float64Array(16), new Float64Array(16)];
    for (let at = 0, i = 0; at < points.length; at += 3) {
      for (toRoot.fill(0); i < ends[at / 3]; i++)
        for (let k = 0; k < 16; k++) toRoot[k] += weights[i] * palette[offsets[i] + k];
      invert(toRoot, toBind);
      const point = rotated(minus(tripleAt(points, at), position), rotation, -1);
      this.boundPositions.set(transformPoint(point, toBind), at);
      if (normals)
        this.boundNormals.set(transformDirection(rotated(tripleAt(normals, at), rotation, -1), toBind), at);
    }
  }

  private fillPalette(pose: SkeletonPose): void {
    const { palette, joints } = this;
    const { world, root, bones } = pose;
    // Leaving out the node's translation keeps a distant character precise.
    const linear = withoutTranslation(world);
    const toWorld = root ? multiply(root, linear) : linear;
    const toRoot = intoPose(linear, poseOf(toWorld));
    for (let i = 0; i < joints.length; i++) {
      const from = joints[i] < 0 || !bones ? IDENTITY : bones;
      for (let k = 0, at = from === bones ? 16 * joints[i] : 0; k < 16; k++)
        palette[16 * i + k] = from[at + k];
      multiply(palette, toRoot, palette, 16 * i);
    }
  }

  /** Skins points (`w` = 1) or directions (`w` = 0). Returns the sum of the results' magnitudes. */
  private transform(input: Float32Array, w: number, out: Float32Array): number {
    const { applied: m, ends, offsets, weights } = this;
    let size = 0;
    for (let vertex = 0, i = 0; vertex < ends.length; vertex++) {
      const px = input[3 * vertex];
      const py = input[3 * vertex + 1];
      const pz = input[3 * vertex + 2];
      let x = 0;
      let y = 0;
      let z = 0;
      for (const end = ends[vertex]; i < end; i++) {
        const at = offsets[i];
        const weight = weights[i];
        x += weight * (px * m[at] + py * m[at + 4] + pz * m[at + 8] + w * m[at + 12]);
        y += weight * (px * m[at + 1] + py * m[at + 5] + pz * m[at + 9] + w * m[at + 13]);
        z += weight * (px * m[at + 2] + py * m[at + 6] + pz * m[at + 10] + w * m[at + 14]);
      }
      out[3 * vertex] = x;
      out[3 * vertex + 1] = y;
      out[3 * vertex + 2] = z;
      size += Math.abs(x) + Math.abs(y) + Math.abs(z);
    }
    return size;
  }
}
