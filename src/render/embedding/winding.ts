/** Mends the surface of a soft body where its triangles wind against their neighbours, which would be drawn as gashes. */
import { dotAt, triangleCross, writeUnit } from '../../../components/math/points.js';
import { linkTriangles, windConsistently } from '../../geometry/rest/triangles.js';
import { boundsOf, weldParticles } from '../../geometry/rest/weld.js';
import type { MeshData } from '../layout/types.js';

/** Turns the fewer triangles of each patch over, and works out the normals round them anew. */
export function windAlike(meshData: MeshData): MeshData {
  const { positions } = meshData;
  const vertices = Float64Array.from(positions);
  const { particleOfVertex: points } = weldParticles(vertices, boundsOf(vertices, meshData.indices).size);
  const sheet = linkTriangles(meshData.indices.map((vertex) => points[vertex]));
  // With no volume to go by, a closed patch too follows most of its triangles.
  const wound = windConsistently(sheet, new Float32Array(4 * points.length));
  const indices = meshData.indices.slice();
  const sums = new Map<number, Float64Array>();
  sheet.sources.forEach((source, t) => {
    if (wound[3 * t + 1] === sheet.triangles[3 * t + 1]) return;
    indices.subarray(3 * source, 3 * source + 3).reverse();
    for (const point of wound.subarray(3 * t, 3 * t + 3)) sums.set(point, new Float64Array(3));
  });
  if (sums.size === 0) return meshData;

  const normals = meshData.normals?.slice();
  if (!normals) return { ...meshData, indices };

  // The new normals point the way that most of the mesh's own do, which in an inside-out mesh is not its front.
  let agreement = 0;
  const face = new Float64Array(3);
  for (const source of sheet.sources) {
    const [a, b, c] = indices.subarray(3 * source, 3 * source + 3);
    triangleCross(positions, a, b, c, face);
    for (const vertex of [a, b, c]) {
      agreement += dotAt(face, 0, normals, vertex);
      sums.get(points[vertex])?.forEach((_, k, sum) => (sum[k] += face[k]));
    }
  }
  const sign = agreement < 0 ? -1 : 1;
  points.forEach((point, vertex) => {
    const sum = sums.get(point);
    if (sum) writeUnit(normals, 3 * vertex, sign * sum[0], sign * sum[1], sign * sum[2]);
  });
  return { ...meshData, indices, normals };
}
