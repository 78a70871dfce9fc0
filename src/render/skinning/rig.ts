/** Finds which bones move each vertex of a garment: by its own weights, one named bone, or its wearer's. */
import { transformPoints } from '../../../components/math/points.js';
import { refusal } from '../../validate.js';
import type { Named } from '../checks.js';
import type { Renderer } from '../renderer.js';
import type { Donor } from './transfer.js';
import { emptyWeights, rigidWeights, type SkinWeights } from './weights.js';

export interface Rig {
  /** The node whose skeleton it is, and in whose space the bones move. */
  node: Named;
  weights: SkinWeights | Donor[];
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

export function rigOf(
  renderer: Renderer,
  garment: Named,
  count: number,
  wearer: Named | undefined,
  bone: Named | undefined,
): Rig {
  if (!wearer && !bone)
    return {
      node: garment,
      weights: renderer.isSkinned(garment) ? renderer.skinWeights(garment) : emptyWeights(count),
    };
  const nodes = wearer ? [wearer, ...renderer.meshesUnder(wearer)] : [garment];
  const parts = nodes.filter((node) => renderer.isSkinned(node));
  const largest = parts
    .filter((part) => !bone || renderer.bonesOf(part).includes(bone))
    .sort((a, b) => renderer.vertexCount(b) - renderer.vertexCount(a))
    .at(0);
  if (bone && !largest) throw refusal('addCloth', 'bone', 'a bone of a skinned mesh in wearer', bone.name);
  if (!largest) return { node: wearer!, weights: emptyWeights(count) };
  if (!bone) {
    const donors = parts.filter((part) => sharesBones(renderer, part, largest));
    return { node: largest, weights: donors.map((part) => donorOf(renderer, part)) };
  }
  const joint = renderer.jointOf(largest, bone);
  // A glTF skeleton also has bones for the nodes between its joints, and those have no matrix to skin by.
  if (joint < 0) throw refusal('addCloth', 'bone', 'a joint of the skin', bone.name);
  return { node: largest, weights: rigidWeights(count, joint) };
}

/** A mesh's bones, by their indices in its weights. */
export function bonesByJoint(renderer: Renderer, mesh: Named): Map<number, Named> {
  return new Map(renderer.bonesOf(mesh).map((bone) => [renderer.jointOf(mesh, bone), bone]));
}
