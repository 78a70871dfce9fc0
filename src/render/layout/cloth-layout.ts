/**
 * Lays out a cloth's mesh. Every vertex and triangle keeps its index; a tear appends copies of vertices,
 * and a triangle that the cloth no longer has collapses to a point.
 */
import type { Body } from '../../types/body.js';
import type { ClothMapping } from './cloth-mapping.js';
import { slidAttributes } from './slid-attributes.js';
import { originsOf, slotsOf } from './tear-history.js';
import type { Layout } from './types.js';
import { particlePlacer } from './particle-placer.js';
import { sequence } from '../../../components/math/points.js';

export function layOutCloth(body: Body, mapping: ClothMapping): Layout {
  const { particles, representatives, windings, front } = mapping;
  const triangles = body.triangles();
  const slots = slotsOf(body, representatives.length);
  const origins = originsOf(body);
  const inUse = new Uint8Array(origins.length);
  for (let i = 0; i < triangles.length; i++) inUse[triangles[i]] = 1;
  // Copies come last.
  const whole = origins.at(-1) === origins.length - 1;

  const copies = new Map<number, number>();
  const copied: number[] = [];
  const copiedParticles: number[] = [];
  function vertexOn(particle: number, vertex: number): number {
    if (particle === particles[vertex]) return vertex;
    const key = particle * particles.length + vertex;
    if (!copies.has(key)) {
      copies.set(key, particles.length + copied.length);
      copied.push(vertex);
      copiedParticles.push(particle);
    }
    return copies.get(key)!;
  }
  function cornerOf(slot: number, vertex: number): number {
    if (origins[triangles[3 * slot]] === particles[vertex]) return 0;
    return origins[triangles[3 * slot + 1]] === particles[vertex] ? 1 : 2;
  }

  const indices = mapping.indices.slice();
  for (let i = 0; i < indices.length; i += 3) {
    const slot = slots[representatives[i / 3]];
    const a = indices[i];
    const b = indices[i + 1];
    const c = indices[i + 2];
    if (slot < 0) {
      const stays = whole && inUse[particles[a]] & inUse[particles[b]] & inUse[particles[c]];
      if (!stays) indices.fill(a, i, i + 3);
      continue;
    }
    // Most triangles are as they were made.
    const at = 3 * slot;
    if (
      triangles[at] === particles[a] &&
      triangles[at + 1] === particles[b] &&
      triangles[at + 2] === particles[c] &&
      windings[a] > 0
    )
      continue;
    const first = cornerOf(slot, a);
    const second = cornerOf(slot, b);
    const swap = (second === (first + 1) % 3) === windings[a] > 0 ? 0 : 1;
    indices[i] = vertexOn(triangles[3 * slot + first], a);
    indices[i + 1 + swap] = vertexOn(triangles[3 * slot + second], b);
    indices[i + 2 - swap] = vertexOn(triangles[3 * slot + 3 - first - second], c);
  }

  const count = particles.length + copied.length;
  const vertexSources = sequence(count);
  vertexSources.set(copied, particles.length);
  const particleOfVertex = new Uint32Array(count);
  // A vertex with no triangle left is put on a particle that is in use, or it would enlarge the bounds.
  for (let vertex = 0; vertex < particles.length; vertex++)
    particleOfVertex[vertex] = inUse[particles[vertex]] ? particles[vertex] : (triangles[0] ?? 0);
  particleOfVertex.set(copiedParticles, particles.length);

  const sides = new Int8Array(count);
  const groups = new Int32Array(count).fill(-1);
  const numbers = new Map<number, number>();
  for (let vertex = 0; vertex < count; vertex++) {
    const source = vertexSources[vertex];
    sides[vertex] = front * windings[source];
    if (mapping.creases[source] < 0) continue;
    const key =
      (1 + particleOfVertex[vertex] * particles.length + mapping.creases[source]) * windings[source];
    if (!numbers.has(key)) numbers.set(key, numbers.size);
    groups[vertex] = numbers.get(key)!;
  }
  const shading = { particleOfVertex, indices, front, sides, groups, groupCount: numbers.size };
  return {
    ...slidAttributes(body, mapping, vertexSources, particleOfVertex),
    particleOfVertex,
    indices,
    hasNormals: true,
    ...particlePlacer(body, shading),
  };
}
