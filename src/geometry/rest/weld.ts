/** Maps a mesh's vertices to particles. */
import { boundsOfCells, sequence } from '../../../components/math/points.js';
import type { Triple } from '../../../components/math/vector.js';
import { weld } from '../../../components/math/weld.js';

/** Vertices closer than this share of the mesh's size are one. It covers the rounding of 32-bit floats. */
const TOLERANCE = 1e-6;

export interface Welding {
  particleOfVertex: Uint32Array;
  vertexOfParticle: Uint32Array;
}

export function noWelding(count: number): Welding {
  const identity = sequence(count);
  return { particleOfVertex: identity, vertexOfParticle: identity };
}

/** The middle and the longest side of the box around the vertices that the cells use. */
export function boundsOf(vertices: Float64Array, cells: Uint32Array): { center: Triple; size: number } {
  const [lower, upper] = boundsOfCells(vertices, cells);
  const middle = (k: number): number => (lower[k] + upper[k]) / 2;
  return {
    center: [middle(0), middle(1), middle(2)],
    size: Math.max(...upper.map((high, k) => high - lower[k])),
  };
}

/** One particle for each distinct place. `size` is the longest side of the mesh's bounding box. */
export function weldParticles(vertices: Float64Array, size: number): Welding {
  const { pointOfVertex, vertexOfPoint } = weld(vertices, TOLERANCE * size);
  return { particleOfVertex: pointOfVertex, vertexOfParticle: vertexOfPoint };
}
