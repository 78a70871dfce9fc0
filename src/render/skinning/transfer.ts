/**
 * Gives a garment that has no skin weights those of its wearer. Each particle takes the nearest vertex's on the inner
 * side of the cloth, so that a hand beside a skirt lends it nothing. The weights are then smoothed along the cloth, and
 * more so where it is far from the body, so that a skirt spans both legs while a sleeve keeps to its arm.
 */
import { BoxTree, squaredDistanceToBox, type Bound } from '../../../components/math/box-tree.js';
import { squaredDistance } from '../../../components/math/points.js';
import type { Body } from '../../types/body.js';
import { emptyWeights, heaviestJoints, INFLUENCES, type SkinWeights } from './weights.js';

/** A mesh whose weights are copied to a garment. */
export interface Donor extends SkinWeights {
  /** In the world, in the current pose. */
  positions: Float64Array;
}

/** Weights spread over this many times a particle's distance from the body. */
const SPREAD = 3;
/** A smaller weight is dropped: it would cost as much to skin by as any other. */
const MIN_WEIGHT = 0.005;
/** Successive over-relaxation: its factor, the change at which it has converged, and the most sweeps. */
const [RELAXATION, TOLERANCE, MAX_SWEEPS] = [1.8, 1e-4, 300];

interface Match {
  donor: Donor | undefined;
  vertex: number;
  squared: number;
}

/** A vertex this near to a particle's plane, in m, is on both sides of it. */
const IN_PLANE = 1e-4;

/** The nearest donor vertex on one side of a point: −1 for behind it, and 1 for in front. */
function nearestOnSide(
  trees: Map<Donor, BoxTree>,
  point: Float64Array,
  normal: Float32Array,
  side: number,
): Match {
  const match: Match = { donor: undefined, vertex: 0, squared: Infinity };
  const bound: Bound = (boxes, at) => {
    let height = 0;
    for (let k = 0; k < 3; k++)
      height += side * normal[k] * (boxes[at + k + (side * normal[k] > 0 ? 3 : 0)] - point[k]);
    return height > -IN_PLANE ? squaredDistanceToBox(point, boxes, at) : Infinity;
  };
  for (const [donor, tree] of trees) {
    tree.search(bound, (vertex) => {
      const squared = squaredDistance(donor.positions, vertex, point, 0);
      const isFirstInTie = squared === match.squared && donor === match.donor && vertex < match.vertex;
      if (squared < match.squared || isFirstInTie) Object.assign(match, { donor, vertex, squared });
      return match.squared;
    });
  }
  return match;
}

/** A skeleton's tree, by the indices in its weights. */
export interface Hierarchy<Bone> {
  /** The bone that has this index in the weights. */
  boneOf(joint: number): Bone | undefined;
  parentOf(bone: Bone): Bone | null;
}

/** The inner side of a piece is the one on which most of its particles find the body nearer. */
function matchPiece(
  piece: Uint32Array,
  places: Float64Array,
  normals: Float32Array,
  trees: Map<Donor, BoxTree>,
): Match[] {
  const sides = Array.from(piece, (p) =>
    [-1, 1].map((side) =>
      nearestOnSide(trees, places.subarray(3 * p, 3 * p + 3), normals.subarray(3 * p, 3 * p + 3), side),
    ),
  );
  const inner = +(2 * sides.filter(([back, front]) => front.squared < back.squared).length > piece.length);
  return sides.map((both) => (both[inner].donor ? both[inner] : both[1 - inner]));
}

/**
 * The bones that reach into a piece from outside, as a hand does that hangs within a skirt. A bone that the piece does
 * not cover, such as the upper arm, parts them from the group of bones that most of it lies on.
 */
function straysOf<Bone>(
  matches: Match[],
  heaviest: Map<Donor, number[]>,
  tree: Hierarchy<Bone>,
): Set<number> {
  const bonesOf = (joints: number[]): Set<Bone | undefined> => new Set([...new Set(joints)].map(tree.boneOf));
  const fleshed = bonesOf([...heaviest.values()].flat());
  const covered = bonesOf(
    matches.flatMap(({ donor, vertex }) =>
      [...(donor?.joints.subarray(INFLUENCES * vertex, INFLUENCES * (vertex + 1)) ?? [])].filter(
        (_, k) => donor!.weights[INFLUENCES * vertex + k] > 0,
      ),
    ),
  );
  const groupOf = (bone: Bone | null | undefined): Bone | null =>
    !bone ? null : fleshed.has(bone) && !covered.has(bone) ? bone : groupOf(tree.parentOf(bone));
  const joints = matches.map(({ donor, vertex }) => (donor ? heaviest.get(donor)![vertex] : -1));
  const groups = joints.map((joint) => groupOf(tree.boneOf(joint)));
  const sizeOf = (group: Bone | null): number => groups.filter((other) => other === group).length;
  const main = [...new Set(groups)].reduce((a, b) => (sizeOf(b) > sizeOf(a) ? b : a));
  return new Set(joints.filter((_, i) => groups[i] !== main));
}

function matchesOf<Bone>(
  body: Body,
  places: Float64Array,
  donors: Donor[],
  tree: Hierarchy<Bone>,
): (Match | undefined)[] {
  const normals = body.drawnNormals();
  const heaviest = new Map(donors.map((donor) => [donor, heaviestJoints(donor)]));
  const treesOf = (list: Donor[]): Map<Donor, BoxTree> =>
    new Map(list.map((donor) => [donor, new BoxTree(donor.positions, 3)]));
  const trees = treesOf(donors);
  const matches: (Match | undefined)[] = [];
  for (const piece of body.pieces()) {
    let found = matchPiece(piece, places, normals, trees);
    const strays = straysOf(found, heaviest, tree);
    if (strays.size > 0) {
      const others = [...heaviest].map(([donor, joints]) => ({
        ...donor,
        positions: donor.positions.map((part, i) => (strays.has(joints[Math.floor(i / 3)]) ? NaN : part)),
      }));
      found = matchPiece(piece, places, normals, treesOf(others));
    }
    found.forEach((match, i) => (matches[piece[i]] = match));
  }
  return matches;
}

/** For each particle, its neighbours and 1 / distance² to each. */
function neighboursOf(body: Body, places: Float64Array): [others: number[], pulls: number[]][] {
  const lists = Array.from({ length: body.particleCount }, (): [number[], number[]] => [[], []]);
  const triangles = body.triangles();
  triangles.forEach((a, i) => {
    const b = triangles[i - (i % 3) + ((i + 1) % 3)];
    if (lists[a][0].includes(b)) return;
    const pull = 1 / Math.max(1e-12, squaredDistance(places, a, places, b));
    for (const [from, to] of [
      [a, b],
      [b, a],
    ]) {
      lists[from][0].push(to);
      lists[from][1].push(pull);
    }
  });
  return lists;
}

/** Solves w − ℓ² ∇²w = given, where `holds` is 4 / ℓ² for each particle. */
function smoothed(
  given: Float64Array,
  holds: Float64Array,
  neighbours: [number[], number[]][],
): Float64Array {
  const values = given.slice();
  for (let sweep = 0, change = Infinity; sweep < MAX_SWEEPS && change > TOLERANCE; sweep++) {
    change = 0;
    for (let p = 0; p < values.length; p++) {
      const [others, pulls] = neighbours[p];
      let sum = holds[p] * given[p];
      let total = holds[p];
      for (let k = 0; k < others.length; k++) {
        sum += pulls[k] * values[others[k]];
        total += pulls[k];
      }
      const step = sum / total - values[p];
      values[p] += RELAXATION * step;
      change = Math.max(change, Math.abs(step));
    }
  }
  return values;
}

/** `points` are the vertices that the untorn `body` was made from, in the world. */
export function transferWeights<Bone>(
  body: Body,
  points: Float64Array,
  donors: Donor[],
  tree: Hierarchy<Bone>,
): SkinWeights {
  const count = body.particleCount;
  const places = new Float64Array(3 * count).map(
    (_, i) => points[3 * body.vertexOf(Math.floor(i / 3)) + (i % 3)],
  );
  const holds = new Float64Array(count).fill(1);
  const byJoint = new Map<number, Float64Array>();
  matchesOf(body, places, donors, tree).forEach((match, p) => {
    if (!match?.donor) return;
    const { joints, weights } = match.donor;
    holds[p] = 4 / Math.max(1e-12, SPREAD * SPREAD * match.squared);
    for (let at = INFLUENCES * match.vertex, end = at + INFLUENCES; at < end; at++) {
      if (weights[at] === 0) continue;
      if (!byJoint.has(joints[at])) byJoint.set(joints[at], new Float64Array(count));
      byJoint.get(joints[at])![p] += weights[at];
    }
  });
  const neighbours = neighboursOf(body, places);
  const fields = [...byJoint].map(([joint, given]) => ({
    joint,
    values: smoothed(given, holds, neighbours),
  }));

  const result = emptyWeights(points.length / 3);
  for (let vertex = 0; vertex < points.length / 3; vertex++) {
    const p = body.particleOf(vertex);
    const kept = fields
      .filter(({ values }) => values[p] > MIN_WEIGHT)
      .sort((a, b) => b.values[p] - a.values[p])
      .slice(0, INFLUENCES);
    const total = kept.reduce((sum, { values }) => sum + values[p], 0);
    kept.forEach(({ joint, values }, k) => {
      result.joints[INFLUENCES * vertex + k] = joint;
      result.weights[INFLUENCES * vertex + k] = values[p] / total;
    });
  }
  return result;
}
