/** Binds cloth to the Babylon skeleton that it is to follow. */
import type { Bone } from '@babylonjs/core/Bones/bone.js';
import type { Mesh } from '@babylonjs/core/Meshes/mesh.js';
import { translationOf } from '../../components/math/matrix.js';
import type { MeshData } from '../render/layout/types.js';
import { attachGarment, readGarment } from '../render/skinning/garment.js';
import type { Body } from '../types/body.js';
import { readBone } from './bones.js';
import { checkNode } from './checks.js';
import type { Context } from './context.js';
import { addNodeAnchor } from './followers.js';
import { heaviestBones, isSkinned, rigOf, skeletonPoseOf } from './rig.js';
import { worldMatrixOf } from './transforms.js';
import type { GarmentOptions } from './types.js';

/** Distinguishes a garment's binding from the others of its mesh. */
const GARMENT = Object.freeze({});

/**
 * Checks the options, and reads what it needs of the mesh. For a garment, returns a function that skins the new body.
 * @param pinned Whether the game gave pins, which on a skinned mesh follow the skinned pose.
 */
export function planGarment(
  context: Context,
  mesh: Mesh,
  meshData: MeshData,
  options: GarmentOptions,
  pinned: boolean,
): ((body: Body) => void) | undefined {
  const asked = Object.values(options).some((value) => value !== undefined);
  if (!asked && !(pinned && isSkinned(mesh))) return undefined;
  const { wearer } = options;
  if (wearer !== undefined) checkNode(wearer, context.scene, 'addCloth', 'wearer');
  const owners = wearer ? [wearer, ...wearer.getChildMeshes()] : [mesh];
  const bone = readBone(options.bone, owners, 'addCloth', 'bone');
  const garment = readGarment(mesh, meshData, worldMatrixOf(mesh), options);
  const rig = rigOf(mesh, garment.points, wearer, bone);

  return (body) => {
    const sync = attachGarment<Bone>(body, garment, {
      weights: rig,
      boneCount: rig.skeleton?.bones.length ?? 0,
      heaviestBones: heaviestBones(rig),
      parentOf: (child) => child.getParent(),
      positionOf: (joint) => translationOf(worldMatrixOf(rig.node, joint)),
      pose: (root, frame) => skeletonPoseOf(rig, root, frame),
      addAnchor: (root) => addNodeAnchor(context, rig.node, root),
    });
    context.bindings.add({ handle: body, node: mesh, part: GARMENT, sync: () => sync });
  };
}
