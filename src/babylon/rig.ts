/** Finds which bones move each vertex of a garment: by its own weights, one named bone, or its wearer's nearest vertex. */
import type { Bone } from '@babylonjs/core/Bones/bone.js';
import type { Skeleton } from '@babylonjs/core/Bones/skeleton.js';
import type { AbstractMesh } from '@babylonjs/core/Meshes/abstractMesh.js';
import type { Mesh } from '@babylonjs/core/Meshes/mesh.js';
import type { TransformNode } from '@babylonjs/core/Meshes/transformNode.js';
import { refusal } from '../validate.js';
import { transformPoints } from '../../components/math/points.js';
import type { SkeletonPose } from '../render/skinning/skinner.js';
import {
  emptyWeights,
  heaviestJoints,
  INFLUENCES,
  normalizedWeights,
  transferWeights,
  type Donor,
  type SkinWeights,
} from '../render/skinning/weights.js';
import type { Frame } from '../render/frame.js';
import { updateSkeleton, worldMatrixOf } from './transforms.js';

export interface Rig extends SkinWeights {
  /** The node in whose space the bones move. */
  node: TransformNode;
  skeleton: Skeleton | undefined;
}

export function isSkinned(node: TransformNode): node is AbstractMesh {
  const mesh = node as AbstractMesh;
  return (
    Boolean(mesh.skeleton) &&
    ['matricesIndices', 'matricesWeights'].every((kind) => mesh.isVerticesDataPresent(kind))
  );
}

function unweighted(node: TransformNode, count: number): Rig {
  const skeleton = (node as AbstractMesh).skeleton ?? undefined;
  return { node, skeleton, ...emptyWeights(count) };
}

function ownWeights(mesh: AbstractMesh): Rig {
  const count = mesh.getTotalVertices();
  const [joints, weights] = ['matricesIndices', 'matricesWeights'].map((kind) =>
    [kind, `${kind}Extra`].map((name) => mesh.getVerticesData(name)),
  );
  const bones = mesh.skeleton!.bones.length;
  return {
    node: mesh,
    skeleton: mesh.skeleton!,
    ...normalizedWeights(count, bones, mesh.numBoneInfluencers, joints, weights),
  };
}

function donorOf(mesh: AbstractMesh): Donor {
  const posed = new Float32Array(mesh.getPositionData(true, true)!);
  return {
    ...ownWeights(mesh),
    positions: transformPoints(posed, worldMatrixOf(mesh), new Float64Array(posed.length)),
  };
}

/** `points` are the garment's vertices in the world. */
export function rigOf(
  garment: Mesh,
  points: Float64Array,
  wearer: TransformNode | undefined,
  bone: Bone | undefined,
): Rig {
  const count = points.length / 3;
  if (!wearer && !bone) return isSkinned(garment) ? ownWeights(garment) : unweighted(garment, count);
  const nodes: TransformNode[] = wearer ? [wearer, ...wearer.getChildMeshes()] : [garment];
  const parts = nodes.filter(isSkinned);
  const largest = parts
    .filter((part) => !bone || part.skeleton === bone.getSkeleton())
    .sort((a, b) => b.getTotalVertices() - a.getTotalVertices())[0] as AbstractMesh | undefined;
  if (bone && !largest) throw refusal('addCloth', 'bone', 'a bone of a skinned mesh in wearer', bone.name);
  const found = unweighted(largest ?? wearer!, count);
  found.skeleton?.prepare(true);
  if (bone) {
    // A glTF skeleton also has bones for the nodes between its joints, and those have no matrix to skin by.
    if (bone.getIndex() < 0) throw refusal('addCloth', 'bone', 'a joint of the skin', bone.name);
    for (let at = 0; at < found.joints.length; at += INFLUENCES) {
      found.joints[at] = bone.getIndex();
      found.weights[at] = 1;
    }
  } else {
    transferWeights(found, points, parts.filter(({ skeleton }) => skeleton === found.skeleton).map(donorOf));
  }
  return found;
}

/** For each vertex, the bone with the largest weight. */
export function heaviestBones(rig: Rig): (Bone | undefined)[] {
  const bones = new Map(rig.skeleton?.bones.map((bone) => [bone.getIndex(), bone]));
  return heaviestJoints(rig).map((joint) => (joint < 0 ? undefined : bones.get(joint)));
}

export function skeletonPoseOf({ node, skeleton }: Rig, root: Bone | undefined, frame?: Frame): SkeletonPose {
  const world = worldMatrixOf(node);
  if (root) updateSkeleton(root.getSkeleton(), frame);
  if (frame && skeleton) updateSkeleton(skeleton, frame);
  return {
    world,
    root: root?.getFinalMatrix().m,
    bones: skeleton?.getTransformMatrices(node as AbstractMesh),
  };
}
