/** Finds the loose parts of a render mesh. */
import { triangleCross } from '../../../components/math/points.js';
import { connectedComponents } from '../../../components/math/union-find.js';
import { normAt } from '../../../components/math/vector.js';
import { weld } from '../../../components/math/weld.js';

export interface Parts {
  /** For each vertex, the first at the same place. */
  welded: Uint32Array;
  /** For each vertex, a number that it shares with the rest of its part. */
  partOf: ArrayLike<number>;
  /** By that number. */
  areas: Float64Array;
}

export function findParts(positions: ArrayLike<number>, indices: Uint32Array): Parts {
  const count = positions.length / 3;
  let reach = 1e-30;
  for (let i = 0; i < positions.length; i++) reach = Math.max(reach, Math.abs(positions[i]));
  // The two sides of a seam often differ by rounding.
  const { pointOfVertex, vertexOfPoint } = weld(Float64Array.from(positions), 1e-5 * reach);
  const welded = pointOfVertex.map((point) => vertexOfPoint[point]);
  const roots = connectedComponents(
    count,
    indices.map((vertex) => welded[vertex]),
    3,
  );
  const partOf = welded.map((first) => roots[first]);
  const [areas, face] = [new Float64Array(count), new Float64Array(3)];
  for (let i = 0; i < indices.length; i += 3) {
    triangleCross(positions, indices[i], indices[i + 1], indices[i + 2], face);
    areas[partOf[indices[i]]] += normAt(face, 0) / 2;
  }
  return { welded, partOf, areas };
}
