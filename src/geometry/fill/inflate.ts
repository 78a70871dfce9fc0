/** Gives back the volume that flat faces cut off a curved surface, by moving the boundary evenly outwards. */
import type { Triple } from '../../../components/math/vector.js';
import type { Node } from './nodes.js';
import { moveKeepingQuality } from './quality.js';
import { byAxis } from './voxels.js';

/** The voxels measure a volume no better than this share of it, so a smaller shortfall is left alone. */
const TOLERANCE = 0.03;
/** The farthest that the boundary moves in one pass, in cells. */
const LONGEST_STEP = 0.1;
const PASSES = 2;

/** How fast the body's volume grows as this point moves: a third of the area vectors of the faces across from it. */
function volumeGradient(places: Float64Array, corners: Uint32Array, { point, star }: Node): Triple {
  const gradient: Triple = [0, 0, 0];
  for (const tetrahedron of star) {
    // Each of these three swaps of corners is even, so the face across always runs the same way.
    const at = corners.indexOf(point, 4 * tetrahedron);
    const a = 3 * corners[at ^ 1];
    const b = 3 * corners[at ^ 2];
    const c = 3 * corners[at ^ 3];
    for (let axis = 0, next = 1, last = 2; axis < 3; next = last, last = axis++) {
      gradient[axis] +=
        ((places[c + next] - places[a + next]) * (places[b + last] - places[a + last]) -
          (places[c + last] - places[a + last]) * (places[b + next] - places[a + next])) /
        6;
    }
  }
  return gradient;
}

export function inflate(places: Float64Array, corners: Uint32Array, nodes: Node[], wanted: number): void {
  const boundary = nodes.filter((node) => node.onBoundary);
  for (let pass = 0; pass < PASSES; pass++) {
    const gradients = boundary.map((node) => volumeGradient(places, corners, node));
    const areas = gradients.map(([x, y, z]) => Math.sqrt(x * x + y * y + z * z));
    // Volume is cubic in the places, so by Euler's theorem it is a third of the sum of place · gradient.
    let volume = 0;
    boundary.forEach(({ point }, i) => {
      for (let axis = 0; axis < 3; axis++) volume += (places[3 * point + axis] * gradients[i][axis]) / 3;
    });
    if (volume >= (1 - TOLERANCE) * wanted) return;
    const step = Math.min(LONGEST_STEP, (wanted - volume) / areas.reduce((total, area) => total + area));
    boundary.forEach(({ point, star }, i) => {
      const target = byAxis((axis) => places[3 * point + axis] + (step * gradients[i][axis]) / areas[i]);
      if (areas[i] > 0) moveKeepingQuality(places, corners, point, star, target);
    });
  }
}
