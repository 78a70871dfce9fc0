/** The lattice points of a carved body, each with what is around it. */
import type { Complex } from './complex.js';

export interface Node {
  point: number;
  /** The body's tetrahedra around it. */
  star: number[];
  /** The points that share an edge with it. */
  ring: number[];
  onBoundary: boolean;
}

/** Nothing for a point that is not in the body. */
export function nodeAt(complex: Complex, kept: Uint8Array, point: number): Node | undefined {
  const all = complex.star(point);
  const star: number[] = [];
  const ring: number[] = [];
  for (let i = 0; i < all.length; i++) {
    if (!kept[all[i]]) continue;
    star.push(all[i]);
    for (let at = 4 * all[i]; at < 4 * all[i] + 4; at++) {
      const other = complex.corners[at];
      if (other !== point && !ring.includes(other)) ring.push(other);
    }
  }
  return star.length > 0 ? { point, star, ring, onBoundary: star.length < all.length } : undefined;
}
