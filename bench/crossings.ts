/** Counts the places where cloth passes through itself. */
import type { SceneBody, Triangle } from './scene.js';
import { signedVolume } from './geometry.js';

export function pierces(points: Float32Array, [from, to]: [number, number], [a, b, c]: Triangle): boolean {
  if (signedVolume(points, a, b, c, from) * signedVolume(points, a, b, c, to) >= 0) return false;
  const side = signedVolume(points, from, to, a, b);
  return side * signedVolume(points, from, to, b, c) > 0 && side * signedVolume(points, from, to, c, a) > 0;
}

/** The least x, y, z of some particles, and then the greatest. */
function boundsOf(points: Float32Array, particles: number[]): number[] {
  const bounds = [Infinity, Infinity, Infinity, -Infinity, -Infinity, -Infinity];
  for (const particle of particles) {
    for (let axis = 0; axis < 3; axis++) {
      bounds[axis] = Math.min(bounds[axis], points[3 * particle + axis]);
      bounds[axis + 3] = Math.max(bounds[axis + 3], points[3 * particle + axis]);
    }
  }
  return bounds;
}

/** How many pairs of a structural spring and a triangle, with no particle in common, pierce each other. */
export function countCrossings(
  { springs, triangles }: Pick<SceneBody, 'springs' | 'triangles'>,
  points: Float32Array,
): number {
  const threads = springs
    .filter(({ family }) => family === 'structural')
    .map(({ ends }) => ({ ends, bounds: boundsOf(points, ends) }))
    .sort((a, b) => a.bounds[0] - b.bounds[0]);
  const faces = triangles
    .map((corners) => ({ corners, bounds: boundsOf(points, corners) }))
    .sort((a, b) => a.bounds[0] - b.bounds[0]);

  // Two that cross have bounds that overlap, so a sweep along x finds them all.
  let first = 0;
  let count = 0;
  for (const { corners, bounds: face } of faces) {
    while (first < threads.length && threads[first].bounds[3] < face[0]) first++;
    for (let i = first; i < threads.length && threads[i].bounds[0] <= face[3]; i++) {
      const { ends, bounds } = threads[i];
      if (bounds[1] > face[4] || bounds[4] < face[1] || bounds[2] > face[5] || bounds[5] < face[2]) continue;
      if (!corners.includes(ends[0]) && !corners.includes(ends[1]) && pierces(points, ends, corners)) count++;
    }
  }
  return count;
}
