/** Babylon's bones and nodes, as bone chains turn them. */
import type { Bone } from '@babylonjs/core/Bones/bone.js';
import { Quaternion } from '@babylonjs/core/Maths/math.vector.js';
import type { TransformNode } from '@babylonjs/core/Meshes/transformNode.js';
import type { Scene } from '@babylonjs/core/scene.js';
import { IDENTITY } from '../../components/math/matrix.js';
import { hasMethod } from '../render/checks.js';
import type { Joint } from '../render/renderer.js';
import { refusal } from '../validate.js';
import { checkNode } from './checks.js';
import { worldMatrixOf } from './transforms.js';

/** A node that is turned by Euler angles must keep them: a quaternion would override them. */
function poseAccess(target: Bone | TransformNode): Pick<Joint, 'read' | 'turn'> {
  const rotationOf = (): Quaternion =>
    target.rotationQuaternion ?? Quaternion.FromEulerVector(target.rotation);
  return {
    read(out, at) {
      target.position.toArray(out as never, at);
      rotationOf().toArray(out as never, at + 3);
      target.scaling.toArray(out as never, at + 7);
    },
    turn(rotation, at) {
      if (target.rotationQuaternion) target.rotationQuaternion = Quaternion.FromArray(rotation, at);
      else target.rotation = Quaternion.FromArray(rotation, at).toEulerAngles();
      rotationOf().toArray(rotation as never, at);
    },
  };
}

/** @param joints The nodes that bones follow. */
function nodeJoint(node: TransformNode, joints: Set<unknown>): Joint<TransformNode> {
  return {
    target: node,
    node,
    parent: node.parent,
    children: () =>
      node
        .getChildTransformNodes(true)
        .filter((child) => joints.has(child) || !joints.has(node))
        .map((child) => nodeJoint(child, joints)),
    parentMatrix: () => node.parent?.computeWorldMatrix(true).m ?? IDENTITY,
    ...poseAccess(node),
  };
}

/** A bone of a glTF file copies the pose of the node that it is linked to. */
function boneJoint(bone: Bone, mesh: TransformNode): Joint<TransformNode> {
  return {
    target: bone,
    node: mesh,
    parent: bone.getParent() ?? mesh,
    children: () => bone.children.map((child) => boneJoint(child, mesh)),
    parentMatrix: (frame) => worldMatrixOf(mesh, bone.getParent() ?? undefined, frame),
    ...poseAccess(bone.getTransformNode() ?? bone),
  };
}

export function readJoint(root: TransformNode | Bone, scene: Scene, call: string): Joint<TransformNode> {
  if (!hasMethod(root, 'getSkeleton')) {
    checkNode(root as TransformNode, scene, call, 'root');
    const joints = new Set(
      scene.skeletons.flatMap(({ bones }) => bones.map((bone) => bone.getTransformNode())),
    );
    return nodeJoint(root as TransformNode, joints);
  }
  const mesh = scene.meshes.find(({ skeleton }) => skeleton === (root as Bone).getSkeleton());
  if (!mesh) throw refusal(call, 'root', 'a bone whose skeleton a mesh of the scene has', root.name);
  return boneJoint(root as Bone, mesh);
}
