/** Reads and writes the transforms of nodes and bones. */
import type { Bone } from '@babylonjs/core/Bones/bone.js';
import type { Skeleton } from '@babylonjs/core/Bones/skeleton.js';
import { Quaternion } from '@babylonjs/core/Maths/math.vector.js';
import type { TransformNode } from '@babylonjs/core/Meshes/transformNode.js';
import {
  invert,
  matrixLike,
  multiply,
  transformDirection,
  transformPoint,
  translationOf,
  type Mat4,
  type MutableMat4,
} from '../../components/math/matrix.js';
import { minus, type Triple } from '../../components/math/vector.js';
import type { Frame } from '../render/frame.js';
import type { Pose } from '../render/pose.js';

/** Brings a skeleton's matrices up to date: once in a frame, or at every call that has no frame. */
export function updateSkeleton(skeleton: Skeleton, frame?: Frame): void {
  if (!frame || frame.isFirstUse(skeleton)) skeleton.prepare(true);
}

/** What `skeleton.prepare` does, for one bone and those above it. A faded character needs no others. */
function updateBone(bone: Bone, frame: Frame): void {
  if (frame.hasUsed(bone.getSkeleton()) || !frame.isFirstUse(bone)) return;
  const [node, parent] = [bone.getTransformNode(), bone.getParent()];
  if (node) {
    bone.position = node.position;
    if (node.rotationQuaternion) bone.rotationQuaternion = node.rotationQuaternion;
    else bone.rotation = node.rotation;
    bone.scaling = node.scaling;
  }
  if (!parent) return void bone.getFinalMatrix().copyFrom(bone.getLocalMatrix());
  updateBone(parent, frame);
  bone.getLocalMatrix().multiplyToRef(parent.getFinalMatrix(), bone.getFinalMatrix());
}

const boneMatrices = new WeakMap<Bone, MutableMat4>();

/**
 * The current world matrix of a node, or of a bone that moves it. A node's is Babylon's own array, not a copy, and is
 * computed once in a frame.
 */
export function worldMatrixOf(node: TransformNode, bone?: Bone, frame?: Frame): Mat4 {
  const world = (!frame || frame.isFirstUse(node) ? node.computeWorldMatrix(true) : node.getWorldMatrix()).m;
  if (!bone) return world;
  if (frame && !bone.getSkeleton().needInitialSkinMatrix) updateBone(bone, frame);
  else updateSkeleton(bone.getSkeleton(), frame);
  const out = frame && (boneMatrices.get(bone) ?? boneMatrices.set(bone, matrixLike(world)).get(bone));
  return multiply(bone.getFinalMatrix().m, world, out);
}

/** With a pivot, a node's origin is not where its `position` is, so the position is moved by what is missing. */
export function moveTo(node: TransformNode, position: Triple): void {
  const gap = minus(position, translationOf(worldMatrixOf(node)));
  const parent = node.parent?.getWorldMatrix().m;
  node.position.addInPlaceFromFloats(...(parent ? transformDirection(gap, invert(parent)) : gap));
  node.computeWorldMatrix(true);
}

export function setPose(node: TransformNode, { position, rotation }: Pose): void {
  node.position.fromArray(position);
  node.rotationQuaternion = Quaternion.FromArray(rotation);
  node.computeWorldMatrix(true);
  if (!node.isUsingPivotMatrix()) return;
  moveTo(node, node.parent ? transformPoint(position, node.parent.getWorldMatrix().m) : position);
}
