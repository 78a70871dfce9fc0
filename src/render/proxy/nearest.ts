/** Finds the places on a cloth's triangles that are nearest to given points. */
import { BoxTree, squaredDistanceToBox } from '../../../components/math/box-tree.js';
import {
  barycentric,
  dot,
  minus,
  plus,
  times,
  tripleAt,
  type Triple,
} from '../../../components/math/vector.js';

export const cornersOf = (positions: ArrayLike<number>, triangles: Uint32Array, triangle: number): Triple[] =>
  [0, 1, 2].map((k) => tripleAt(positions, 3 * triangles[3 * triangle + k]));

export const blend = ([a, b, c]: Triple[], [u, v, w]: Triple): Triple =>
  plus(plus(times(a, u), times(b, v)), times(c, w));

function squaredGap(corners: Triple[], weights: Triple, point: Triple): number {
  const gap = minus(blend(corners, weights), point);
  return dot(gap, gap);
}

/** The barycentric coordinates of a triangle's nearest point. */
export function nearestWeights(corners: Triple[], point: Triple): Triple {
  const inPlane = barycentric(corners, point);
  if (Math.min(...inPlane) >= 0) return inPlane;
  const onEdges = corners.map((from, k) => {
    const edge = minus(corners[(k + 1) % 3], from);
    const weights: Triple = [0, 0, 0];
    weights[(k + 1) % 3] = Math.max(0, Math.min(1, dot(minus(point, from), edge) / dot(edge, edge) || 0));
    weights[k] = 1 - weights[(k + 1) % 3];
    return weights;
  });
  return onEdges.reduce((a, b) => (squaredGap(corners, b, point) < squaredGap(corners, a, point) ? b : a));
}

/** Returns a search for the nearest triangle. In a tie it keeps the last point's. */
export function triangleFinder(
  positions: ArrayLike<number>,
  triangles: Uint32Array,
): (point: Triple) => number {
  const tree = new BoxTree(positions, 3, triangles, 3);
  let nearest = 0;
  return (point) => {
    const measure = (i: number): number => {
      const corners = cornersOf(positions, triangles, i);
      return squaredGap(corners, nearestWeights(corners, point), point);
    };
    let least = measure(nearest);
    tree.search(
      (boxes, at) => {
        const squared = squaredDistanceToBox(point, boxes, at);
        return squared < least ? squared : Infinity;
      },
      (i) => {
        const squared = measure(i);
        if (squared < least) [nearest, least] = [i, squared];
        return least;
      },
    );
    return nearest;
  };
}
