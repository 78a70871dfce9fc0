/** Places the vertices of a mesh that has each of them on a particle: cloth, and a soft body's own surface. */
import { determinant } from '../../../components/math/matrix.js';
import type { Body } from '../../types/body.js';
import type { Layout } from './types.js';
import { triangleCross, writeUnit } from '../../../components/math/points.js';

export interface Shading {
  particleOfVertex: Uint32Array;
  indices: Uint32Array;
  /** As in `MeshData`. */
  front: number;
  /** For a smooth vertex, ±1: the sign that takes its particle's normal to its own, if the mesh is not mirrored. */
  sides: Int8Array;
  /** -1 for a smooth vertex. Vertices on a crease share a number where they share a normal. */
  groups: Int32Array;
  groupCount: number;
}

export function particlePlacer(body: Body, shading: Shading): Layout['place'] {
  const { particleOfVertex, indices, front, sides, groups } = shading;
  const creased: number[] = [];
  for (let i = 0; shading.groupCount > 0 && i < indices.length; i += 3) {
    if (Math.max(groups[indices[i]], groups[indices[i + 1]], groups[indices[i + 2]]) >= 0) creased.push(i);
  }
  const drawn = new Float32Array(3 * body.particleCount);
  const sums = new Float64Array(3 * shading.groupCount);
  const face = new Float64Array(3);

  function sumCreases(positions: Float32Array): void {
    sums.fill(0);
    for (let n = 0; n < creased.length; n++) {
      const i = creased[n];
      triangleCross(positions, indices[i], indices[i + 1], indices[i + 2], face);
      for (let corner = 0; corner < 3; corner++) {
        const at = 3 * groups[indices[i + corner]];
        for (let axis = 0; at >= 0 && axis < 3; axis++) sums[at + axis] += front * face[axis];
      }
    }
  }

  return (particles, positions, normals, toWorld) => {
    for (let vertex = 0; vertex < particleOfVertex.length; vertex++) {
      const from = 3 * particleOfVertex[vertex];
      positions[3 * vertex] = particles[from];
      positions[3 * vertex + 1] = particles[from + 1];
      positions[3 * vertex + 2] = particles[from + 2];
    }
    sumCreases(positions);
    body.drawnNormals(drawn);
    // A normal goes to the world by the inverse transpose, so it comes back by the transpose.
    const m = toWorld;
    const mirror = Math.sign(determinant(toWorld));
    for (let vertex = 0; vertex < particleOfVertex.length; vertex++) {
      const at = 3 * groups[vertex];
      if (at >= 0) {
        writeUnit(normals, 3 * vertex, sums[at], sums[at + 1], sums[at + 2]);
        continue;
      }
      const from = 3 * particleOfVertex[vertex];
      const sign = mirror * sides[vertex];
      const x = sign * drawn[from];
      const y = sign * drawn[from + 1];
      const z = sign * drawn[from + 2];
      writeUnit(
        normals,
        3 * vertex,
        x * m[0] + y * m[1] + z * m[2],
        x * m[4] + y * m[5] + z * m[6],
        x * m[8] + y * m[9] + z * m[10],
      );
    }
  };
}
