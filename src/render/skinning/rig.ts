/** Finds which bones move each vertex of a garment: by its own weights, one named bone, or its wearer's nearest vertex. */
import { transformPoints } from '../../../components/math/points.js';
import { refusal } from '../../validate.js';
import type { Named } from '../checks.js';
import type { Renderer } from '../renderer.js';
import {
  emptyWeights,
  heaviestJoints,
  INFLUENCES,
  transferWeights,
  type Donor,
  type SkinWeights,
} from './weights.js';

export interface Rig extends SkinWeights {
  /** The node whose skeleton it is, and in whose space the bones move. */
  node: Named;
}

function donorOf(renderer: Renderer, mesh: Named): Donor {
  const posed = renderer.posedPositions(mesh);
  return {
    ...renderer.skinWeights(mesh),
    positions: transformPoints(posed, renderer.worldMatrix(mesh), new Float64Array(posed.length)),
  };
}

function sharesBones(renderer: Renderer, first: Named, second: Named): boolean {
  const [own, other] = [renderer.bonesOf(first), renderer.bonesOf(second)];
  return own.length === other.length && own.every((bone, i) => bone === other[i]);
}

/** `points` are the garment's vertices in the world. */
export function rigOf(
  renderer: Renderer,
  garment: Named,
  points: Float64Array,
  wearer: Named | undefined,
  bone: Named | undefined,
): Rig {
  const count = points.length / 3;
  if (!wearer && !bone)
    return {
      node: garment,
      ...(renderer.isSkinned(garment) ? renderer.skinWeights(garment) : emptyWeights(count)),
    };
  const nodes = wearer ? [wearer, ...renderer.meshesUnder(wearer)] : [garment];
  const parts = nodes.filter((node) => renderer.isSkinned(node));
  const largest = parts
    .filter((part) => !bone || renderer.bonesOf(part).includes(bone))
    .sort((a, b) => renderer.vertexCount(b) - renderer.vertexCount(a))
    .at(0);
  if (bone && !largest) throw refusal('addCloth', 'bone', 'a bone of a skinned mesh in wearer', bone.name);
  const found = { node: largest ?? wearer!, ...emptyWeights(count) };
  if (bone) {
    const joint = renderer.jointOf(found.node, bone);
    // A glTF skeleton also has bones for the nodes between its joints, and those have no matrix to skin by.
    if (joint < 0) throw refusal('addCloth', 'bone', 'a joint of the skin', bone.name);
    for (let at = 0; at < found.joints.length; at += INFLUENCES) {
      found.joints[at] = joint;
      found.weights[at] = 1;
    }
  } else {
    const donors = parts.filter((part) => sharesBones(renderer, part, found.node));
    transferWeights(
      found,
      points,
      donors.map((part) => donorOf(renderer, part)),
    );
  }
  return found;
}

/** For each vertex, the bone with the largest weight. */
export function heaviestBones(renderer: Renderer, rig: Rig): (Named | undefined)[] {
  const bones = new Map(renderer.bonesOf(rig.node).map((bone) => [renderer.jointOf(rig.node, bone), bone]));
  return heaviestJoints(rig).map((joint) => (joint < 0 ? undefined : bones.get(joint)));
}
