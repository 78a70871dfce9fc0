/** Skin weights: which joints move each vertex of a garment, and by how much. */

/** The most joints that move one vertex. */
export const INFLUENCES = 8;

/** `INFLUENCES` of each a vertex. A vertex's weights add up to 1, or are all 0 if it only follows the node. */
export interface SkinWeights {
  joints: Uint32Array;
  weights: Float32Array;
}

/** Vertex attributes of four numbers a vertex: one for the first four influences, and one for the next four. */
type InfluenceSets = (ArrayLike<number> | null | undefined)[];

export function emptyWeights(count: number): SkinWeights {
  return { joints: new Uint32Array(INFLUENCES * count), weights: new Float32Array(INFLUENCES * count) };
}

/** Reads the weights of `count` vertices. It drops invalid joints and weights, and scales the rest to add up to 1. */
export function normalizedWeights(
  count: number,
  bones: number,
  influences: number,
  joints: InfluenceSets,
  weights: InfluenceSets,
): SkinWeights {
  const own = emptyWeights(count);
  for (let vertex = 0, at = 0; vertex < count; vertex++, at += INFLUENCES) {
    let total = 0;
    for (let k = 0; k < Math.min(INFLUENCES, influences); k++) {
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

/** Weights by which one joint moves every vertex. */
export function rigidWeights(count: number, joint: number): SkinWeights {
  const { joints, weights } = emptyWeights(count);
  return { joints: joints.fill(joint), weights: weights.map((_, at) => +(at % INFLUENCES === 0)) };
}

/** The weights of some of the vertices. */
export function weightsAt({ joints, weights }: SkinWeights, vertices: Uint32Array): SkinWeights {
  const picked = emptyWeights(vertices.length);
  vertices.forEach((vertex, i) => {
    picked.joints.set(joints.subarray(INFLUENCES * vertex, INFLUENCES * (vertex + 1)), INFLUENCES * i);
    picked.weights.set(weights.subarray(INFLUENCES * vertex, INFLUENCES * (vertex + 1)), INFLUENCES * i);
  });
  return picked;
}

/**
 * Leaves each vertex the four joints that any renderer blends. The fifth weight is taken off the others, so that the result
 * does not jump where one joint takes another's place.
 */
export function keepFourJoints({ weights }: SkinWeights): void {
  for (let at = 0; at < weights.length; at += INFLUENCES) {
    const own = weights.subarray(at, at + INFLUENCES);
    const fifth = own.slice().sort()[INFLUENCES - 5];
    const total = own.reduce((sum, weight) => sum + Math.max(0, weight - fifth), 0);
    if (fifth > 0 && total > 0) own.set(own.map((weight) => Math.max(0, weight - fifth) / total));
  }
}

/** For each vertex, the joint with the largest weight, or -1. */
export function heaviestJoints({ joints, weights }: SkinWeights): number[] {
  return Array.from({ length: joints.length / INFLUENCES }, (_, vertex) => {
    let most = INFLUENCES * vertex;
    for (let at = most, end = most + INFLUENCES; at < end; at++) if (weights[at] > weights[most]) most = at;
    return weights[most] > 0 ? joints[most] : -1;
  });
}

/** The lowest common ancestor of the bones, where a bone counts as its own ancestor. */
export function commonAncestor<Bone>(
  bones: (Bone | undefined)[],
  parentOf: (bone: Bone) => Bone | null,
): Bone | undefined {
  const isUnder = (bone: Bone | null, top: Bone): boolean =>
    bone === top || (!!bone && isUnder(parentOf(bone), top));
  let common = bones.find(Boolean);
  for (const bone of new Set(bones))
    while (bone && common && !isUnder(bone, common)) common = parentOf(common) ?? undefined;
  return common;
}

/** As a renderer takes them: for each set of four influences, four joints or weights a vertex. */
export interface Influences {
  joints: Float32Array[];
  weights: Float32Array[];
}
