/** Babylon's bones and nodes, as bone chains turn them. */
import type { Bone } from '@babylonjs/core/Bones/bone.js';
import { Quaternion } from '@babylonjs/core/Maths/math.vector.js';
import type { TransformNode } from '@babylonjs/core/Meshes/transformNode.js';
import type { Scene } from '@babylonjs/core/scene.js';
import { IDENTITY } from '../../components/math/matrix.js';
import { hasMethod } from '../render/checks.js';
import { quadrupleOf, tripleOf } from '../render/pose.js';
import type { Joint } from '../render/renderer.js';
import { refusal } from '../validate.js';
import { checkNode } from './checks.js';
import { worldMatrixOf } from './transforms.js';

/** A node that is turned by Euler angles must keep them: a quaternion would override them. */
function poseAccess(target: Bone | TransformNode): Pick<Joint, 'read' | 'setRotation'> {
  return {
    read: () => ({
      position: tripleOf(target.position),
      rotation: quadrupleOf(target.rotationQuaternion ?? Quaternion.FromEulerVector(target.rotation)),
      scale: tripleOf(target.scaling),
    }),
    setRotation(rotation) {
      if (target.rotationQuaternion) target.rotationQuaternion = Quaternion.FromArray(rotation);
      else target.rotation = Quaternion.FromArray(rotation).toEulerAngles();
    },
  };
}

function nodeJoint(node: TransformNode): Joint<TransformNode> {
  return {
    node,
    children: () => node.getChildTransformNodes(true).map(nodeJoint),
    parentMatrix: () => node.parent?.computeWorldMatrix(true).m ?? IDENTITY,
    ...poseAccess(node),
  };
}

/** A bone of a glTF file copies the pose of the node that it is linked to. */
function boneJoint(bone: Bone, mesh: TransformNode): Joint<TransformNode> {
  return {
    node: mesh,
    children: () => bone.children.map((child) => boneJoint(child, mesh)),
    parentMatrix: (frame) => worldMatrixOf(mesh, bone.getParent() ?? undefined, frame),
    ...poseAccess(bone.getTransformNode() ?? bone),
  };
}

export function readJoint(root: TransformNode | Bone, scene: Scene, call: string): Joint<TransformNode> {
  if (!hasMethod(root, 'getSkeleton')) {
    checkNode(root as TransformNode, scene, call, 'root');
    return nodeJoint(root as TransformNode);
  }
  const mesh = scene.meshes.find(({ skeleton }) => skeleton === (root as Bone).getSkeleton());
  if (!mesh) throw refusal(call, 'root', 'a bone whose skeleton a mesh of the scene has', root.name);
  return boneJoint(root as Bone, mesh);
}
