/** Counts the places where cloth passes through itself. */
import type { SceneBody, Triangle } from './scene.js';
import { distance, signedVolume } from './geometry.js';

export function pierces(points: Float32Array, [from, to]: [number, number], [a, b, c]: Triangle): boolean {
  if (signedVolume(points, a, b, c, from) * signedVolume(points, a, b, c, to) >= 0) return false;
  const side = signedVolume(points, from, to, a, b);
  return side * signedVolume(points, from, to, b, c) > 0 && side * signedVolume(points, from, to, c, a) > 0;
}

/** How many pairs of a structural spring and a triangle, with no particle in common, pierce each other. */
export function countCrossings(
  { springs, triangles }: Pick<SceneBody, 'springs' | 'triangles'>,
  points: Float32Array,
): number {
  const threads = springs.filter(({ family }) => family === 'structural').map(({ ends }) => ends);
  const longest = (lengths: number[]): number => lengths.reduce((most, length) => Math.max(most, length));
  const reach =
    longest(threads.map((ends) => distance(points, ...ends))) +
    longest(triangles.flatMap(([a, b, c]) => [distance(points, a, b), distance(points, a, c)]));

  // Two that cross have their first particles within `reach`, so a sweep along x finds them all.
  const byX = (a: number[], b: number[]): number => points[3 * a[0]] - points[3 * b[0]];
  threads.sort(byX);
  let first = 0;
  let count = 0;
  for (const triangle of triangles.toSorted(byX)) {
    while (first < threads.length && byX(triangle, threads[first]) > reach) first++;
    for (let i = first; i < threads.length && byX(threads[i], triangle) <= reach; i++) {
      const thread = threads[i];
      if (distance(points, thread[0], triangle[0]) > reach) continue;
      if (triangle.includes(thread[0]) || triangle.includes(thread[1])) continue;
      if (pierces(points, thread, triangle)) count++;
    }
  }
  return count;
}
