/** Finds which bones move each vertex of a garment: by its own weights, one named bone, or its wearer's. */
import { refusal } from '../../validate.js';
import type { Named } from '../checks.js';
import type { Context } from '../context.js';
import type { Renderer } from '../renderer.js';
import { copyStandIns, type Whole } from '../whole/read-whole.js';
import { fleshOf, hasWeights, skinnedMeshesOf, weightsOf } from './flesh.js';
import { Skeleton } from './skeleton.js';
import type { Donor } from './transfer.js';
import { emptyWeights, INFLUENCES, rigidWeights, type SkinWeights } from './weights.js';

export interface Rig<Weights = SkinWeights | Donor[]> {
  skeleton: Skeleton;
  weights: Weights;
}

/** The weights that an object's meshes have themselves. One with none follows the skeleton's node. */
export function ownRig(renderer: Renderer, node: Named, { parts, standIns }: Whole): Rig<SkinWeights> {
  const skinned = parts.filter(({ mesh }) => hasWeights(renderer, mesh));
  const skeleton = new Skeleton(
    renderer,
    skinned.length > 0 ? skinned.map(({ mesh }) => mesh) : [node],
    false,
  );
  const all = emptyWeights(standIns.length);
  for (const { mesh, vertices } of skinned) {
    const [{ joints, weights }, first] = [weightsOf(renderer, mesh), skeleton.firstJointOf(mesh)];
    all.joints.set(
      joints.map((joint) => first + joint),
      INFLUENCES * vertices.start,
    );
    all.weights.set(weights, INFLUENCES * vertices.start);
  }
  for (const values of [all.joints, all.weights]) copyStandIns(values, standIns);
  return { skeleton, weights: all };
}

/** A mesh's flesh, with each joint by the one number that its bone has in the skeleton. */
export function donorOf(renderer: Renderer, skeleton: Skeleton, mesh: Named): Donor {
  const [flesh, first] = [fleshOf(renderer, mesh), skeleton.firstJointOf(mesh)];
  const numbers = renderer.bonesOf(mesh).map((_, joint) => {
    const bone = skeleton.boneOf(first + joint);
    return bone ? skeleton.jointOf(bone) : first + joint;
  });
  return { ...flesh, joints: flesh.joints.map((joint) => numbers[joint]) };
}

/** The wearer's other garments lend weights only if it has no other meshes. */
export function lentRig(
  { renderer, simulated }: Context,
  count: number,
  wearer: Named,
  bone: Named | undefined,
  call: string,
): Rig {
  const meshes = skinnedMeshesOf(renderer, wearer);
  if (bone) {
    const identity = renderer.identityOf(bone);
    const skeletons = meshes
      .filter((mesh) => renderer.bonesOf(mesh).some((each) => renderer.identityOf(each) === identity))
      .map((mesh) => new Skeleton(renderer, [mesh], true));
    if (skeletons.length === 0) throw refusal(call, 'bone', 'a bone of a skinned mesh in wearer', bone.name);
    const skeleton = skeletons.find((each) => each.jointOf(bone) >= 0);
    // A glTF skeleton also has bones for the nodes between its joints, and those have no matrix to skin by.
    if (!skeleton) throw refusal(call, 'bone', 'a joint of the skin', bone.name);
    return { skeleton, weights: rigidWeights(count, skeleton.jointOf(bone)) };
  }
  if (meshes.length === 0)
    return { skeleton: new Skeleton(renderer, [wearer], true), weights: emptyWeights(count) };
  const bare = meshes.filter((mesh) => !simulated.has(mesh));
  const donors = bare.length > 0 ? bare : meshes;
  const skeleton = new Skeleton(renderer, donors, true);
  return { skeleton, weights: donors.map((mesh) => donorOf(renderer, skeleton, mesh)) };
}
