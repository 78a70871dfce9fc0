/** A cut slides particles through the cloth. Their vertices take the UVs and colours of their new places. */
import { barycentric, isSameAt, tripleAt } from '../../../components/math/vector.js';
import type { Triple } from '../../../components/math/vector.js';
import { sequence } from '../../../components/math/points.js';
import { slidParticlesOf } from '../../body-source.js';
import type { Body } from '../../types/body.js';
import type { ClothMapping } from './cloth-mapping.js';
import type { Layout } from './types.js';

/** The attributes that vary smoothly across a triangle, as joint indices do not. */
const BLENDED = /^(position|uv|color)/;

type Sources = Pick<Layout, 'attributes' | 'vertexSources'>;

/** Among the triangles that a vertex was made with, the one that its place at rest is deepest in. */
interface Home {
  readonly place: Triple;
  corners?: Triple;
  weights?: Triple;
  depth: number;
}

/** A stroke lays the mesh out in every frame, so the homes are kept: by particle, and the vertex that was copied. */
const knownHomes = new WeakMap<ClothMapping, Map<number, Home>>();

/** `homeless` has the homes that are still to be found, by the vertex that was copied. */
function findHomes(
  { indices, particles }: ClothMapping,
  made: Float32Array,
  homeless: Map<number, Home[]>,
): void {
  const isWanted = new Uint8Array(particles.length);
  for (const vertex of homeless.keys()) isWanted[vertex] = 1;
  for (let i = 0; homeless.size > 0 && i < indices.length; i++) {
    if (!isWanted[indices[i]]) continue;
    const corners = tripleAt(indices, i - (i % 3));
    const places = corners.map((corner) => tripleAt(made, 4 * particles[corner]));
    for (const home of homeless.get(indices[i])!) {
      const weights = barycentric(places, home.place);
      const depth = Math.min(...weights);
      if (depth > home.depth) Object.assign(home, { corners, weights, depth });
    }
  }
}

export function slidAttributes(
  body: Body,
  mapping: ClothMapping,
  vertexSources: Uint32Array,
  particleOfVertex: Uint32Array,
): Sources {
  const { attributes, particles } = mapping;
  const { made, slid } = slidParticlesOf(body);
  if (slid.size === 0) return { attributes, vertexSources };
  const isSlid = new Uint8Array(body.particleCount);
  for (const particle of slid.keys()) isSlid[particle] = 1;
  const known = knownHomes.get(mapping) ?? new Map<number, Home>();
  knownHomes.set(mapping, known);
  const homes = new Map<number, Home>();
  const homeless = new Map<number, Home[]>();
  for (let vertex = 0; vertex < particleOfVertex.length; vertex++) {
    if (!isSlid[particleOfVertex[vertex]]) continue;
    const [source, place] = [vertexSources[vertex], slid.get(particleOfVertex[vertex])!];
    const key = particleOfVertex[vertex] * particles.length + source;
    let home = known.get(key);
    if (!home || !isSameAt(home.place, 0, place, 0)) {
      known.set(key, (home = { place, depth: -Infinity }));
      homeless.set(source, [...(homeless.get(source) ?? []), home]);
    }
    homes.set(vertex, home);
  }
  findHomes(mapping, made, homeless);

  const result: Sources = { attributes: new Map(), vertexSources: sequence(vertexSources.length) };
  for (const [name, { data, size }] of attributes) {
    const own = new Float32Array(size * vertexSources.length);
    // The mesh's own vertices come first, and then the copies.
    own.set(data.subarray(0, size * particles.length));
    for (let i = size * particles.length; i < own.length; i++)
      own[i] = data[size * vertexSources[Math.floor(i / size)] + (i % size)];
    if (BLENDED.test(name)) {
      homes.forEach(({ corners, weights }, vertex) => {
        for (let k = 0; corners && weights && k < size; k++) {
          own[size * vertex + k] =
            weights[0] * data[size * corners[0] + k] +
            weights[1] * data[size * corners[1] + k] +
            weights[2] * data[size * corners[2] + k];
        }
      });
    }
    result.attributes.set(name, { data: own, size });
  }
  return result;
}
