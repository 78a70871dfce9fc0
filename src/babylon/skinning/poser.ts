/** Skins a garment's vertices on the CPU, into the frame of the bone that carries it. */
import type { Bone } from '@babylonjs/core/Bones/bone.js';
import { Matrix, Vector3 } from '@babylonjs/core/Maths/math.vector.js';
import type { AbstractMesh } from '@babylonjs/core/Meshes/abstractMesh.js';
import { LARGEST } from '../../../components/schema.js';
import type { Frame } from '../frame.js';
import { intoPose, poseOf, rotationOf, worldMatrixOf } from '../pose.js';
import { INFLUENCES, type Weights } from './weights.js';

export class Poser {
  /** In the carrier's frame, as of the last `pose()`. */
  readonly positions: Float32Array;
  readonly normals: Float32Array;
  private readonly rig: Weights;
  private readonly carrier: Bone | undefined;
  /** In the space that the bones' matrices take vertices from. */
  private readonly boundPositions: Float32Array;
  private readonly boundNormals: Float32Array;
  /** A matrix for each bone, and last the node's own. */
  private readonly palette: Float64Array;
  private readonly blended: Float64Array = new Float64Array(16);
  private readonly scratch: Matrix = Matrix.Identity();

  /** `points` and `normals` are in the world, in the pose that the skeleton has now. */
  constructor(rig: Weights, carrier: Bone | undefined, points: Float64Array, normals: Float32Array) {
    this.rig = rig;
    this.carrier = carrier;
    [this.positions, this.normals, this.boundPositions, this.boundNormals] = Array.from(
      { length: 4 },
      () => new Float32Array(points.length),
    );
    this.palette = new Float64Array(16 * ((rig.skeleton?.bones.length ?? 0) + 1));
    this.fillPalette();
    const { position, rotation } = poseOf(worldMatrixOf(rig.node, carrier));
    const back = rotation.conjugate();
    for (let at = 0; at < points.length; at += 3) {
      const unskin = Matrix.FromArray(this.blend(at / 3)).invert();
      const point = Vector3.FromArray(points, at).subtract(position).applyRotationQuaternion(back);
      const normal = Vector3.FromArray(normals, at).applyRotationQuaternion(back);
      Vector3.TransformCoordinates(point, unskin).toArray(this.boundPositions, at);
      Vector3.TransformNormal(normal, unskin).toArray(this.boundNormals, at);
    }
  }

  /** Returns whether the skeleton's pose was fit to use. */
  pose(frame?: Frame): boolean {
    this.fillPalette(frame);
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

  private fillPalette(frame?: Frame): void {
    const { palette, scratch, carrier } = this;
    const { node, skeleton } = this.rig;
    const rotation = rotationOf(worldMatrixOf(node, carrier, frame));
    if (frame && skeleton) frame.pose(skeleton);
    // Leaving out the node's place in the world keeps a character that is far away precise.
    const linear = node.getWorldMatrix().clone().setTranslationFromFloats(0, 0, 0);
    const position = carrier ? carrier.getFinalMatrix().multiply(linear).getTranslation() : Vector3.Zero();
    const toFrame = intoPose(linear, { position, rotation });
    const matrices = skeleton?.getTransformMatrices(node as AbstractMesh);
    const last = palette.length - 16;
    for (let at = 0; matrices && at < last; at += 16)
      Matrix.FromArrayToRef(matrices, at, scratch).multiplyToArray(toFrame, palette as never, at);
    palette.set(toFrame.m as ArrayLike<number>, last);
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
