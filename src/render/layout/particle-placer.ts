/** Places the vertices of a mesh that has each of them on a particle: cloth, and a soft body's own surface. */
import type { Body } from '../../types/body.js';
import { drawnNormalsIn } from '../drawn.js';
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

export function particlePlacer(body: Body, shading: Shading): Pick<Layout, 'place' | 'order'> {
  const { particleOfVertex, indices, front, sides, groups } = shading;
  const creased: number[] = [];
  for (let i = 0; shading.groupCount > 0 && i < indices.length; i += 3) {
    if (Math.max(groups[indices[i]], groups[indices[i + 1]], groups[indices[i + 2]]) >= 0) creased.push(i);
  }
  const sums = new Float64Array(3 * shading.groupCount);
  const onCreases: number[] = [];
  const order = new Uint32Array(groups.length);
  for (let vertex = 0; vertex < order.length; vertex++) {
    if (groups[vertex] >= 0) onCreases.push(vertex);
    order[vertex] = 2 * particleOfVertex[vertex] + +(sides[vertex] < 0);
  }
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

  const place: Layout['place'] = (vertices, positions, normals, toWorld) => {
    normals.set(drawnNormalsIn(body, toWorld, order));
    positions.set(vertices);
    if (creased.length > 0) sumCreases(positions);
    for (let i = 0; i < onCreases.length; i++) {
      const at = 3 * groups[onCreases[i]];
      writeUnit(normals, 3 * onCreases[i], sums[at], sums[at + 1], sums[at + 2]);
    }
    return true;
  };
  return { place, order };
}
