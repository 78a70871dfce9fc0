/** Welds any triangle mesh, and finds its feature edges and corners: the places where it is not flat. */
import type { ColliderMesh } from '../../components/collider.js';
import { cross, minus, norm, plus, times, tripleAt, unit } from '../../components/math/vector.js';
import type { Triple } from '../../components/math/vector.js';
import { weld } from '../../components/math/weld.js';

/** As `FeatureRecord` in the kernels. */
export interface Feature {
  a: Triple;
  b: Triple;
  inward: [Triple, Triple];
  radius: number;
  bend: number;
  curvature: number;
}

export interface Surface {
  points: Triple[];
  /** Three points a triangle, each triangle once. */
  corners: number[];
  /** Whether each edge is traversed equally often in both directions, so that the surface encloses a volume. */
  closed: boolean;
  features: Feature[];
}

/** A bend of less than this is flat, in rad. */
const FLAT = 1e-3;

function weldPoints({ positions }: ColliderMesh): [points: Triple[], pointOfVertex: Uint32Array] {
  const rounded = Float32Array.from(positions);
  let size = 0;
  for (const part of rounded) size = Math.max(size, Math.abs(part));
  // The two sides of a seam often differ by rounding, so positions are snapped to a grid at 32-bit float precision.
  const cells = rounded.map((part) => Math.round((part / (size || 1)) * 0x400000));
  const compare = (i: number, j: number): number =>
    cells[3 * i] - cells[3 * j] || cells[3 * i + 1] - cells[3 * j + 1] || cells[3 * i + 2] - cells[3 * j + 2];
  const { pointOfVertex, vertexOfPoint } = weld(new Float64Array(cells), 0);
  // The points are sorted by position, which fixes the order of the features and so the order of contacts.
  const sorted = Array.from(vertexOfPoint).sort(compare);
  const ranks = new Uint32Array(sorted.length);
  sorted.forEach((vertex, rank) => (ranks[pointOfVertex[vertex]] = rank));
  return [sorted.map((vertex) => tripleAt(rounded, 3 * vertex)), pointOfVertex.map((point) => ranks[point])];
}

/** The edge from a to b. The wings are the far corners of its two triangles, and are the same point on a border. */
function featureEdge(a: Triple, b: Triple, wings: [Triple, Triple]): Feature {
  const along = unit(minus(b, a));
  const [left, right] = wings.map((wing) => cross(cross(along, minus(wing, a)), along));
  const inward: [Triple, Triple] = [unit(left), unit(right)];
  const bend = norm(plus(inward[0], inward[1]));
  return { a, b, inward, radius: 0, bend, curvature: (2 * bend) / (norm(left) + norm(right) || 1) };
}

export function surfaceOf(mesh: ColliderMesh): Surface {
  const [points, pointOfVertex] = weldPoints(mesh);
  const corners: number[] = [];
  // Indexed by an edge's lower point: its higher point, forward minus backward traversals, and its first two wings.
  const edges: number[][] = points.map(() => []);
  const noteEdge = (from: number, to: number, wing: number): boolean => {
    const list = edges[Math.min(from, to)];
    let at = 0;
    while (at < list.length && list[at] !== Math.max(from, to)) at += 4;
    const known = list[at + 2] === wing || list[at + 3] === wing;
    if (at === list.length) list.push(Math.max(from, to), 0, wing, wing);
    if (known) return false;
    list[at + 1] += from < to ? 1 : -1;
    if (list[at + 2] === list[at + 3]) list[at + 3] = wing;
    return true;
  };
  for (let at = 0; at < mesh.indices.length; at += 3) {
    const [a, b, c] = [0, 1, 2].map((k) => pointOfVertex[mesh.indices[at + k]]);
    if (a === b || b === c || c === a || !noteEdge(a, b, c)) continue;
    noteEdge(b, c, a);
    noteEdge(c, a, b);
    corners.push(a, b, c);
  }

  let closed = true;
  const features: Feature[] = [];
  const tips = new Map<number, Feature>();
  const noteTip = (point: number, other: number, { bend, curvature }: Feature): void => {
    const a = points[point];
    const tip = tips.get(point) ?? {
      a,
      b: a,
      inward: [
        [0, 0, 0],
        [0, 0, 0],
      ],
      radius: 0,
      bend,
      curvature,
    };
    // The mean direction of a corner's feature edges points inward, and is zero along a straight crease.
    tip.inward.fill(plus(tip.inward[0], times(unit(minus(points[other], a)), 1 / 3)));
    tip.bend = Math.max(tip.bend, bend);
    tip.curvature = Math.max(tip.curvature, curvature);
    tips.set(point, tip);
  };
  edges.forEach((list, low) => {
    for (let at = 0; at < list.length; at += 4) {
      closed &&= list[at + 1] === 0;
      const edge = featureEdge(points[low], points[list[at]], [points[list[at + 2]], points[list[at + 3]]]);
      if (edge.bend < FLAT) continue;
      features.push(edge);
      noteTip(low, list[at], edge);
      noteTip(list[at], low, edge);
    }
  });
  for (const tip of tips.values()) features.push(tip);
  return { points, corners, closed, features };
}
