/** Keeps the lattice's tetrahedra from going flat or tiny while its points move. */
import type { Triple } from '../../../components/math/vector.js';

/** In cells. The lattice starts with volumes of 1/6 and 1/3. */
const MIN_VOLUME = 0.05;
/** Of volume over cubed root-mean-square edge, where a regular tetrahedron has 1 and a cube's corner 0.77. */
const MIN_ROUNDNESS = 0.3;
const HALVINGS = 3;

/** At least 1 for a tetrahedron that is large and round enough. */
export function quality(places: Float64Array, corners: Uint32Array, tetrahedron: number): number {
  const origin = 3 * corners[4 * tetrahedron];
  const a = 3 * corners[4 * tetrahedron + 1];
  const b = 3 * corners[4 * tetrahedron + 2];
  const c = 3 * corners[4 * tetrahedron + 3];
  let volume = 0;
  let squaredEdges = 0;
  for (let axis = 0, next = 1, last = 2; axis < 3; next = last, last = axis++) {
    const toA = places[a + axis] - places[origin + axis];
    const toB = places[b + axis] - places[origin + axis];
    const toC = places[c + axis] - places[origin + axis];
    const across =
      (places[b + next] - places[origin + next]) * (places[c + last] - places[origin + last]) -
      (places[b + last] - places[origin + last]) * (places[c + next] - places[origin + next]);
    volume += (toA * across) / 6;
    squaredEdges += 4 * (toA * toA + toB * toB + toC * toC) - (toA + toB + toC) * (toA + toB + toC);
  }
  const meanSquare = squaredEdges / 6;
  const roundness = (6 * Math.SQRT2 * volume) / (meanSquare * Math.sqrt(meanSquare));
  return Math.min(volume / MIN_VOLUME, roundness / MIN_ROUNDNESS);
}

/** Moves a point as far towards `target` as keeps the quality of every tetrahedron around it at 1 or more. */
export function moveKeepingQuality(
  places: Float64Array,
  corners: Uint32Array,
  point: number,
  star: number[],
  target: Triple,
): void {
  const start = [places[3 * point], places[3 * point + 1], places[3 * point + 2]];
  for (let halving = 0, share = 1; halving <= HALVINGS; halving++, share /= 2) {
    for (let axis = 0; axis < 3; axis++) {
      places[3 * point + axis] = start[axis] + share * (target[axis] - start[axis]);
    }
    if (star.every((tetrahedron) => quality(places, corners, tetrahedron) >= 1)) return;
  }
  places.set(start, 3 * point);
}
