/** Rotates authored tangents with the surface: each stays the same blend of two edges of one of its triangles. */
import type { Layout } from './types.js';
import { triangleCross, dotAt, writeUnit } from '../../../components/math/points.js';

export type TangentPlacer = (positions: Float32Array, normals: Float32Array, tangents: Float32Array) => void;

export function tangentPlacer({ attributes, vertexSources, indices }: Layout): TangentPlacer | undefined {
  const authored = attributes.get('tangent');
  const rest = attributes.get('position')?.data;
  if (!authored || !rest) return undefined;
  const count = vertexSources.length;
  const ends = new Uint32Array(2 * count);
  const blends = new Float32Array(2 * count);
  const areas = new Float64Array(count).fill(-1);
  const face = new Float64Array(3);
  // Two edges, then the tangent.
  const frame = new Float64Array(9);

  for (let i = 0; i < indices.length; i++) {
    const vertex = indices[i];
    const next = indices[i - (i % 3) + ((i + 1) % 3)];
    const last = indices[i - (i % 3) + ((i + 2) % 3)];
    const source = vertexSources[vertex];
    triangleCross(rest, source, vertexSources[next], vertexSources[last], face);
    const area = dotAt(face, 0, face, 0);
    if (area <= areas[vertex]) continue;
    areas[vertex] = area;
    for (let axis = 0; axis < 3; axis++) {
      frame[axis] = rest[3 * vertexSources[next] + axis] - rest[3 * source + axis];
      frame[3 + axis] = rest[3 * vertexSources[last] + axis] - rest[3 * source + axis];
      frame[6 + axis] = authored.data[authored.size * source + axis];
    }
    const shared = dotAt(frame, 0, frame, 1);
    const alongFirst = dotAt(frame, 0, frame, 2);
    const alongSecond = dotAt(frame, 1, frame, 2);
    ends[2 * vertex] = next;
    ends[2 * vertex + 1] = last;
    blends[2 * vertex] =
      area > 0 ? (alongFirst * dotAt(frame, 1, frame, 1) - alongSecond * shared) / area : 1;
    blends[2 * vertex + 1] =
      area > 0 ? (alongSecond * dotAt(frame, 0, frame, 0) - alongFirst * shared) / area : 0;
  }

  return (positions, normals, tangents) => {
    for (let vertex = 0; vertex < count; vertex++) {
      for (let axis = 0; axis < 3; axis++) {
        const here = positions[3 * vertex + axis];
        face[axis] =
          blends[2 * vertex] * (positions[3 * ends[2 * vertex] + axis] - here) +
          blends[2 * vertex + 1] * (positions[3 * ends[2 * vertex + 1] + axis] - here);
      }
      const across = dotAt(face, 0, normals, vertex);
      for (let axis = 0; axis < 3; axis++) face[axis] -= across * normals[3 * vertex + axis];
      writeUnit(tangents, authored.size * vertex, face[0], face[1], face[2]);
    }
  };
}
