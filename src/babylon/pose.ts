/** The rigid part of a node's or a bone's world transform. */
import type { Bone } from '@babylonjs/core/Bones/bone.js';
import { Matrix, Quaternion, Vector3 } from '@babylonjs/core/Maths/math.vector.js';
import type { TransformNode } from '@babylonjs/core/Meshes/transformNode.js';
import type { Point, Rotation } from '../types/geometry.js';
import type { Frame } from './frame.js';

export interface Pose {
  position: Vector3;
  rotation: Quaternion;
}

export const vectorOf = ({ x, y, z }: Point): Vector3 => new Vector3(x, y, z);
export const quaternionOf = ({ x, y, z, w }: Rotation): Quaternion => new Quaternion(x, y, z, w);

/** Where the node, or the bone that moves it, stands now. Without a frame the skeleton is posed afresh. */
export function worldMatrixOf(node: TransformNode, bone?: Bone, frame?: Frame): Matrix {
  const world = node.computeWorldMatrix(true);
  if (!bone) return world;
  if (frame) frame.pose(bone.getSkeleton());
  else bone.getSkeleton().prepare(true);
  return bone.getFinalMatrix().multiply(world);
}

/** The turn that keeps a matrix's y axis and, as nearly as shear allows, its x axis. A mirror falls on z. */
export function rotationOf(matrix: Matrix): Quaternion {
  const y = Vector3.FromArray(matrix.m, 4).normalize();
  const z = Vector3.FromArray(matrix.m, 0).cross(y).normalize();
  const x = y.cross(z);
  return x.lengthSquared() > 0.5 ? Quaternion.RotationQuaternionFromAxis(x, y, z) : Quaternion.Identity();
}

export function poseOf(matrix: Matrix): Pose {
  return { position: matrix.getTranslation(), rotation: rotationOf(matrix) };
}

/** From the space that `matrix` takes to the world, into the pose's own, whose unit is the world's metre. */
export function intoPose(matrix: Matrix, { position, rotation }: Pose): Matrix {
  return matrix.multiply(Matrix.Compose(Vector3.One(), rotation, position).invert());
}

/** The turn from one rotation to another, as an angle in rad along a world axis. */
export function turnBetween(from: Quaternion, to: Quaternion): Vector3 {
  const turn = to.multiply(from.conjugate());
  const axis = vectorOf(turn);
  const angle = 2 * Math.atan2(axis.length(), Math.abs(turn.w));
  return axis.normalize().scaleInPlace(turn.w < 0 ? -angle : angle);
}

export function isFinitePose({ position, rotation }: Pose): boolean {
  return Number.isFinite(position.lengthSquared() + rotation.length());
}
