/**
 * Splits triangles until no edge is longer than a limit. Whether an edge splits depends on its length alone,
 * so the two sides of a seam split alike. The mesh's own vertices keep their indices.
 */
import type { Mat4 } from '../../../components/math/matrix.js';
import type { MeshData, Attribute } from '../layout/types.js';
import { squaredDistance, transformPoints } from '../../../components/math/points.js';

export interface Subdivided extends MeshData {
  /** As in `Layout`. */
  triangleStarts: Uint32Array;
}

/** `longest` is measured in the space that `toRest` leads to. */
export function subdivide(meshData: MeshData, toRest: Mat4, longest: number): Subdivided {
  const points = Array.from(
    transformPoints(meshData.positions, toRest, new Float64Array(meshData.positions.length)),
  );
  const parents: number[] = [];
  const middles = new Map<number, number>();
  const indices: number[] = [];

  function middleOf(a: number, b: number): number {
    const key = Math.min(a, b) * 2 ** 26 + Math.max(a, b);
    if (!middles.has(key)) {
      middles.set(key, points.length / 3);
      parents.push(a, b);
      for (let axis = 0; axis < 3; axis++) points.push((points[3 * a + axis] + points[3 * b + axis]) / 2);
    }
    return middles.get(key)!;
  }
  function split(a: number, b: number, c: number): void {
    const ab = squaredDistance(points, a, points, b);
    const bc = squaredDistance(points, b, points, c);
    const ca = squaredDistance(points, c, points, a);
    if (Math.max(ab, bc, ca) <= longest * longest) return void indices.push(a, b, c);
    if (ab < bc || ab < ca) return split(b, c, a);
    const middle = middleOf(a, b);
    split(a, middle, c);
    split(middle, b, c);
  }
  function extend({ data, size }: Attribute): Attribute {
    const all = new Float32Array((size * points.length) / 3);
    all.set(data);
    for (let i = 0, at = data.length; i < parents.length; i += 2) {
      for (let part = 0; part < size; part++) {
        all[at++] = (all[size * parents[i] + part] + all[size * parents[i + 1] + part]) / 2;
      }
    }
    return { data: all, size };
  }

  const given = meshData.indices;
  const triangleStarts = new Uint32Array(given.length / 3 + 1);
  for (let i = 0; i < given.length; i += 3) {
    split(given[i], given[i + 1], given[i + 2]);
    triangleStarts[i / 3 + 1] = indices.length / 3;
  }
  return {
    attributes: new Map(Array.from(meshData.attributes, ([kind, attribute]) => [kind, extend(attribute)])),
    positions: extend({ data: meshData.positions, size: 3 }).data,
    normals: meshData.normals && extend({ data: meshData.normals, size: 3 }).data,
    indices: Uint32Array.from(indices),
    front: meshData.front,
    triangleStarts,
  };
}
