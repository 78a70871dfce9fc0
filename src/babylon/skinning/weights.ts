/** Finds which bones move each vertex of a garment: by its own weights, one named bone, or its wearer's nearest vertex. */
import type { Bone } from '@babylonjs/core/Bones/bone.js';
import type { Skeleton } from '@babylonjs/core/Bones/skeleton.js';
import type { AbstractMesh } from '@babylonjs/core/Meshes/abstractMesh.js';
import type { Mesh } from '@babylonjs/core/Meshes/mesh.js';
import type { TransformNode } from '@babylonjs/core/Meshes/transformNode.js';
import { refusal } from '../../validate.js';
import { transformPoints } from '../drawing/vectors.js';

/** The most bones that move one vertex. */
export const INFLUENCES = 8;

export interface Weights {
  /** The node in whose space the bones move. */
  node: TransformNode;
  skeleton: Skeleton | undefined;
  /** `INFLUENCES` a vertex. The weights add up to 1, or are all 0 where the vertex just rides the node. */
  joints: Uint32Array;
  weights: Float32Array;
}

export function isSkinned(node: TransformNode): node is AbstractMesh {
  const mesh = node as AbstractMesh;
  return (
    Boolean(mesh.skeleton) &&
    ['matricesIndices', 'matricesWeights'].every((kind) => mesh.isVerticesDataPresent(kind))
  );
}

function unweighted(node: TransformNode, count: number): Weights {
  const skeleton = (node as AbstractMesh).skeleton ?? undefined;
  return {
    node,
    skeleton,
    joints: new Uint32Array(INFLUENCES * count),
    weights: new Float32Array(INFLUENCES * count),
  };
}

function ownWeights(mesh: AbstractMesh): Weights {
  const count = mesh.getTotalVertices();
  const own = unweighted(mesh, count);
  const [joints, weights] = ['matricesIndices', 'matricesWeights'].map((kind) =>
    [kind, `${kind}Extra`].map((name) => mesh.getVerticesData(name)),
  );
  const bones = mesh.skeleton!.bones.length;
  for (let vertex = 0, at = 0; vertex < count; vertex++, at += INFLUENCES) {
    let total = 0;
    for (let k = 0; k < Math.min(INFLUENCES, mesh.numBoneInfluencers); k++) {
      const joint = joints[k >> 2]?.[4 * vertex + (k & 3)] ?? -1;
      const weight = weights[k >> 2]?.[4 * vertex + (k & 3)] ?? 0;
      if (!(joint >= 0 && joint < bones && weight > 0 && weight < Infinity)) continue;
      own.joints[at + k] = joint;
      total += own.weights[at + k] = weight;
    }
    for (let k = 0; total > 0 && k < INFLUENCES; k++) own.weights[at + k] /= total;
  }
  return own;
}

/** Gives each of the world's `points` the weights of the nearest vertex of the donors, as they stand now. */
function borrow(into: Weights, points: Float64Array, donors: AbstractMesh[]): void {
  const nearest = new Float64Array(points.length / 3).fill(Infinity);
  for (const donor of donors) {
    const { joints, weights } = ownWeights(donor);
    const posed = new Float32Array(donor.getPositionData(true, true)!);
    const places = transformPoints(posed, donor.computeWorldMatrix(true), new Float64Array(posed.length));
    for (let vertex = 0; vertex < nearest.length; vertex++) {
      const [x, y, z] = points.subarray(3 * vertex, 3 * vertex + 3);
      let best = -1;
      for (let i = 0; i < places.length; i += 3) {
        const dx = places[i] - x;
        const dy = places[i + 1] - y;
        const dz = places[i + 2] - z;
        const squared = dx * dx + dy * dy + dz * dz;
        if (!(squared < nearest[vertex])) continue;
        nearest[vertex] = squared;
        best = INFLUENCES * (i / 3);
      }
      if (best < 0) continue;
      into.joints.set(joints.subarray(best, best + INFLUENCES), INFLUENCES * vertex);
      into.weights.set(weights.subarray(best, best + INFLUENCES), INFLUENCES * vertex);
    }
  }
}

/** `points` are the garment's vertices in the world. */
export function weightsOf(
  garment: Mesh,
  points: Float64Array,
  wearer: TransformNode | undefined,
  bone: Bone | undefined,
): Weights {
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
    borrow(
      found,
      points,
      parts.filter(({ skeleton }) => skeleton === found.skeleton),
    );
  }
  return found;
}

/** The bone that moves a vertex most. */
export function heaviestBones({ skeleton, joints, weights }: Weights): (Bone | undefined)[] {
  const bones = new Map(skeleton?.bones.map((bone) => [bone.getIndex(), bone]));
  return Array.from({ length: joints.length / INFLUENCES }, (_, vertex) => {
    let most = INFLUENCES * vertex;
    for (let at = most, end = most + INFLUENCES; at < end; at++) if (weights[at] > weights[most]) most = at;
    return weights[most] > 0 ? bones.get(joints[most]) : undefined;
  });
}

/** The lowest bone that all of these are, or hang from. */
export function commonBone(bones: (Bone | undefined)[]): Bone | undefined {
  const isUnder = (bone: Bone | null, top: Bone): boolean =>
    bone === top || (!!bone && isUnder(bone.getParent(), top));
  let common = bones.find(Boolean);
  for (const bone of new Set(bones))
    while (bone && common && !isUnder(bone, common)) common = common.getParent() ?? undefined;
  return common;
}
