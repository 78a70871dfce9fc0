/** Anchors and colliders that follow the game's nodes and bones. */
import type { Bone } from '@babylonjs/core/Bones/bone.js';
import { Vector3 } from '@babylonjs/core/Maths/math.vector.js';
import type { AbstractMesh } from '@babylonjs/core/Meshes/abstractMesh.js';
import type { TransformNode } from '@babylonjs/core/Meshes/transformNode.js';
import { translationOf } from '../../components/math/matrix.js';
import type { NodeSync } from '../render/bindings.js';
import { fitToBone, verticesOfJoint, type BoneSource } from '../render/bone-fit.js';
import { checkDef } from '../render/checks.js';
import { fitToMesh, type FitSource } from '../render/collider-fit.js';
import { anchorFollower, ColliderFollower, type Movable } from '../render/followers.js';
import { poseOf, tripleOf } from '../render/pose.js';
import type { Anchor, Collider, ColliderDef } from '../types/collider.js';
import { refusal } from '../validate.js';
import { readBone } from './bones.js';
import { checkMesh, checkNode } from './checks.js';
import type { Context } from './context.js';
import { readMesh } from './read-mesh.js';
import { worldMatrixOf } from './transforms.js';
import type { MeshColliderDef } from './types.js';

export function addNodeAnchor(
  { scene, simulation, bindings }: Context,
  node: TransformNode,
  given?: Bone | string,
): Anchor {
  checkNode(node, scene, 'addAnchor', 'node');
  const bone = readBone(given, [node], 'addAnchor', 'bone');
  const anchor = simulation.addAnchor(poseOf(worldMatrixOf(node, bone)));
  const sync = (): NodeSync =>
    anchorFollower(anchor, (frame) => worldMatrixOf(node, bone, frame), bone !== undefined);
  bindings.add({ handle: anchor, node, part: bone, sync });
  return anchor;
}

export function addMeshCollider(context: Context, mesh: AbstractMesh, def: MeshColliderDef): Collider {
  checkMesh(mesh, context.scene, 'addCollider');
  checkDef(def, 'addCollider', ['position', 'rotation', 'velocity', 'angularVelocity', 'gravityScale']);
  const { bone: named, to, ...given } = def;
  const bone = readBone(named, [mesh], 'addCollider', 'bone');
  if (!bone && to !== undefined) throw refusal('addCollider', 'bone', 'given along with to', bone);
  const fit = bone ? fitToBone(boneSourceOf(mesh, bone, to), def) : fitToMesh(fitSourceOf(mesh), given);
  const start = { ...given, ...fit.sizes(), ...fit.pose(), gravityScale: 0 };
  const collider = context.simulation.addCollider(start as ColliderDef);
  const sync = (): NodeSync => new ColliderFollower(movableOf(mesh), collider, fit, bone !== undefined);
  context.bindings.add({ handle: collider, node: mesh, part: bone, sync });
  return collider;
}

function fitSourceOf(mesh: AbstractMesh): FitSource {
  return {
    name: mesh.name,
    hasVertices: mesh.getTotalVertices() > 0,
    read: () => readMesh(mesh, 'addCollider'),
    updateWorldMatrix: () => worldMatrixOf(mesh),
    worldMatrix: () => mesh.getWorldMatrix().m,
  };
}

function boneSourceOf(mesh: AbstractMesh, bone: Bone, to: Bone | string | undefined): BoneSource {
  const end = readBone(to, [mesh], 'addCollider', 'to') ?? bone.children[0];
  return {
    name: bone.name,
    mesh,
    worldMatrix: (frame) => worldMatrixOf(mesh, bone, frame),
    end: () => end && translationOf(worldMatrixOf(mesh, end)),
    vertices() {
      const joints = mesh.getVerticesData('matricesIndices');
      const weights = mesh.getVerticesData('matricesWeights');
      if (mesh.skeleton !== bone.getSkeleton() || !joints || !weights) return [];
      const positions = mesh.getPositionData(true, true)!;
      return verticesOfJoint(bone.getIndex(), { positions, joints, weights }, mesh.getWorldMatrix().m);
    },
  };
}

function movableOf(mesh: AbstractMesh): Movable {
  return {
    position: () => tripleOf(mesh.getAbsolutePosition()),
    moveTo: (position) => void mesh.setAbsolutePosition(Vector3.FromArray(position)).computeWorldMatrix(true),
  };
}
