/** A cut slides particles through the cloth. Their vertices take the UVs and colours of their new places. */
import { barycentric, tripleAt } from '../../../components/math/vector.js';
import type { Triple } from '../../../components/math/vector.js';
import { sequence } from '../../../components/math/points.js';
import { slidParticlesOf } from '../../body-source.js';
import type { Body } from '../../types/body.js';
import type { ClothMapping } from './cloth-mapping.js';
import type { Layout } from './types.js';

/** The attributes that vary smoothly across a triangle, as joint indices do not. */
const BLENDED = /^(position|uv|color)/;

type Sources = Pick<Layout, 'attributes' | 'vertexSources'>;

export function slidAttributes(
  body: Body,
  { attributes, indices, particles }: ClothMapping,
  vertexSources: Uint32Array,
  particleOfVertex: Uint32Array,
): Sources {
  const { made, slid } = slidParticlesOf(body);
  if (slid.size === 0) return { attributes, vertexSources };
  // The vertices on slid particles, by the vertex that each is a copy of.
  const copies = new Array<number[] | undefined>(particles.length).fill(undefined);
  for (let vertex = 0; vertex < particleOfVertex.length; vertex++)
    if (slid.has(particleOfVertex[vertex])) (copies[vertexSources[vertex]] ??= []).push(vertex);

  // Among the triangles that its source was made with, the one that each such vertex is deepest in.
  const homes = new Map<number, { corners: Triple; weights: Triple; depth: number }>();
  for (let i = 0; i < indices.length; i++) {
    const vertices = copies[indices[i]];
    if (!vertices) continue;
    const corners = tripleAt(indices, i - (i % 3));
    const places = [
      tripleAt(made, 4 * particles[corners[0]]),
      tripleAt(made, 4 * particles[corners[1]]),
      tripleAt(made, 4 * particles[corners[2]]),
    ];
    for (const vertex of vertices) {
      const weights = barycentric(places, slid.get(particleOfVertex[vertex])!);
      const depth = Math.min(weights[0], weights[1], weights[2]);
      if (depth > (homes.get(vertex)?.depth ?? -Infinity)) homes.set(vertex, { corners, weights, depth });
    }
  }

  const result: Sources = { attributes: new Map(), vertexSources: sequence(vertexSources.length) };
  for (const [name, { data, size }] of attributes) {
    const own = new Float32Array(size * vertexSources.length);
    // The mesh's own vertices come first, and then the copies.
    own.set(data.subarray(0, size * particles.length));
    for (let i = size * particles.length; i < own.length; i++)
      own[i] = data[size * vertexSources[Math.floor(i / size)] + (i % size)];
    for (const [vertex, { corners, weights }] of BLENDED.test(name) ? homes : [])
      for (let k = 0; k < size; k++)
        own[size * vertex + k] = corners.reduce(
          (sum, corner, i) => sum + weights[i] * data[size * corner + k],
          0,
        );
    result.attributes.set(name, { data: own, size });
  }
  return result;
}
