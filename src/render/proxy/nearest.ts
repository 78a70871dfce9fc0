/** Finds the places on a cloth's triangles that are nearest to given points. */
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

/** Returns a search for the nearest triangle. It is fastest when each point is near the last. */
export function triangleFinder(
  positions: ArrayLike<number>,
  triangles: Uint32Array,
): (point: Triple) => number {
  const all = Array.from({ length: triangles.length / 3 }, (_, i) => cornersOf(positions, triangles, i));
  const boxes = Float64Array.from(
    all.flatMap(([a, b, c]) =>
      [Math.min, Math.max].flatMap((pick) => a.map((_, k) => pick(a[k], b[k], c[k]))),
    ),
  );
  const measure = (i: number, point: Triple): number =>
    squaredGap(all[i], nearestWeights(all[i], point), point);
  let nearest = 0;
  return (point) => {
    let least = measure(nearest, point);
    for (let i = 0; i < all.length; i++) {
      let toBox = 0;
      for (let k = 0; k < 3 && toBox < least; k++) {
        const gap = Math.max(boxes[6 * i + k] - point[k], 0, point[k] - boxes[6 * i + 3 + k]);
        toBox += gap * gap;
      }
      const squared = toBox < least ? measure(i, point) : Infinity;
      if (squared < least) [nearest, least] = [i, squared];
    }
    return nearest;
  };
}
