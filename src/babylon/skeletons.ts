/** Reads Babylon's skeletons and skin weights. */
import type { Bone } from '@babylonjs/core/Bones/bone.js';
import type { AbstractMesh } from '@babylonjs/core/Meshes/abstractMesh.js';
import type { TransformNode } from '@babylonjs/core/Meshes/transformNode.js';
import type { Scene } from '@babylonjs/core/scene.js';
import { hasMethod } from '../render/checks.js';
import type { Skeletons } from '../render/renderer.js';
import { normalizedWeights } from '../render/skinning/weights.js';
import { updateSkeleton, worldMatrixOf } from './transforms.js';

const KINDS = ['matricesIndices', 'matricesWeights'];

export function skeletonsOf(scene: Scene): Skeletons<TransformNode, Bone> {
  const isBone = (value: unknown): boolean =>
    hasMethod(value, 'getSkeleton') && (value as Bone).getScene() === scene;
  return {
    isBone,
    bonesOf: (mesh: AbstractMesh) => mesh.skeleton?.bones ?? [],
    identityOf: (bone) => (bone as Bone).getTransformNode?.() ?? bone,
    boneAt(node, part) {
      if (isBone(part)) return { bone: part as Bone, bearer: node };
      for (const bearer of scene.meshes) {
        const bone = bearer.skeleton?.bones.find((each) => each.getTransformNode() === part);
        if (bone) return { bone, bearer };
      }
      return undefined;
    },
    parentBone: (bone) => bone.getParent(),
    childBones: (bone) => bone.children,
    jointOf: (mesh: AbstractMesh, bone) => (mesh.skeleton === bone.getSkeleton() ? bone.getIndex() : -1),
    isSkinned: (mesh: AbstractMesh) =>
      Boolean(mesh.skeleton) && KINDS.every((kind) => mesh.isVerticesDataPresent(kind)),
    skinWeights(mesh: AbstractMesh) {
      const [joints, weights] = KINDS.map((kind) =>
        [kind, `${kind}Extra`].map((name) => mesh.getVerticesData(name)),
      );
      const bones = mesh.skeleton!.bones.length;
      return normalizedWeights(mesh.getTotalVertices(), bones, mesh.numBoneInfluencers, joints, weights);
    },
    skeletonPose(mesh: AbstractMesh, root, frame) {
      const world = worldMatrixOf(mesh, undefined, frame);
      if (mesh.skeleton) updateSkeleton(mesh.skeleton, frame);
      return { world, root: root?.getFinalMatrix().m, bones: mesh.skeleton?.getTransformMatrices(mesh) };
    },
  };
}
