/** Reads three.js's skeletons and skin weights. A bone is a node of the scene, with a world matrix of its own. */
import { AttachedBindMode, Matrix4, type Bone, type Mesh, type Object3D, type SkinnedMesh } from 'three';
import type { Frame } from '../render/frame.js';
import type { Skeletons } from '../render/renderer.js';
import type { SkeletonPose } from '../render/skinning/skinner.js';
import { normalizedWeights } from '../render/skinning/weights.js';
import { is } from './checks.js';
import { isSkinned, unpack, vertexCount } from './read-mesh.js';
import { worldMatrixOf } from './transforms.js';

const isBone = (value: unknown): boolean => is(value, 'Bone');

/** `FBXLoader` gives each mesh its own copy of a shared bone, as a child of the same name in the same place. */
const isCopy = (bone: Object3D): boolean =>
  isBone(bone.parent) &&
  bone.name !== '' &&
  bone.name === bone.parent!.name &&
  bone.position.lengthSq() === 0;

const originalOf = (bone: Object3D): Object3D => (isCopy(bone) ? originalOf(bone.parent!) : bone);

const bonesBelow = (bone: Object3D): Object3D[] =>
  bone.children.filter(isBone).flatMap((child) => (isCopy(child) ? bonesBelow(child) : [child]));

/** A model's root has no skeleton, and stands for the bones under it. */
function bonesOf(node: Object3D): Object3D[] {
  return (node as SkinnedMesh).skeleton?.bones ?? node.getObjectsByProperty('isBone', true);
}

const [TO_MESH, UNBIND, MATRIX] = [new Matrix4(), new Matrix4(), new Matrix4()];
/** The skeleton's own `boneMatrices` are floats in the world, and coarse far from its origin. */
let matrices = new Float64Array();

function skeletonPose(
  mesh: SkinnedMesh,
  root?: Object3D,
  frame?: Frame,
  joints?: readonly number[],
): SkeletonPose {
  const world = worldMatrixOf(mesh, frame);
  const { skeleton, bindMatrix } = mesh;
  if (!skeleton) return { world, root: undefined, bones: undefined };
  const { bones, boneInverses } = skeleton;
  TO_MESH.copy(mesh.matrixWorld).invert();
  const unbind = mesh.bindMode === AttachedBindMode ? TO_MESH : UNBIND.copy(bindMatrix).invert();
  if (matrices.length < 16 * bones.length) matrices = new Float64Array(16 * bones.length);
  for (const joint of joints ?? bones.keys()) {
    if (!bones[joint]) continue;
    worldMatrixOf(bones[joint], frame);
    MATRIX.multiplyMatrices(unbind, bones[joint].matrixWorld).multiply(boneInverses[joint]);
    MATRIX.multiply(bindMatrix).toArray(matrices, 16 * joint);
  }
  if (root) worldMatrixOf(root, frame);
  return {
    world,
    root: root && MATRIX.multiplyMatrices(TO_MESH, root.matrixWorld).elements,
    bones: matrices,
  };
}

export const skeletons: Skeletons<Object3D, Object3D> = {
  isBone,
  bonesOf,
  identityOf: originalOf,
  boneAt: (_, part) => (isBone(part) ? { bone: part } : undefined),
  parentBone(bone) {
    const { parent } = originalOf(bone);
    return isBone(parent) ? originalOf(parent!) : null;
  },
  childBones: (bone) => bonesBelow(originalOf(bone)),
  jointOf: (mesh: SkinnedMesh, bone: Bone) => mesh.skeleton?.bones.indexOf(bone) ?? -1,
  isSkinned: (mesh: Mesh) => isSkinned(mesh),
  skinWeights(mesh: SkinnedMesh) {
    const { skinIndex, skinWeight } = mesh.geometry.attributes;
    const [joints, weights] = [skinIndex, skinWeight].map((attribute) => [unpack(attribute).data]);
    return normalizedWeights(vertexCount(mesh), mesh.skeleton.bones.length, 4, joints, weights);
  },
  skeletonPose,
};
