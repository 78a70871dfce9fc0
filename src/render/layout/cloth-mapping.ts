/** Works out, once, how the vertices and triangles of a render mesh relate to the cloth made from them. */
import { particlesOf } from '../../body-source.js';
import type { Body } from '../../types/body.js';
import { slotsOf } from './tear-history.js';
import type { MeshData, Attribute } from './types.js';
import { triangleCross, dotAt, sequence } from '../../../components/math/points.js';
import { connectedComponents } from '../../../components/math/union-find.js';

export interface ClothMapping {
  attributes: Map<string, Attribute>;
  indices: Uint32Array;
  front: number;
  /** The particle that each vertex had before any tear. */
  particles: Uint32Array;
  /** For each triangle, the one that the cloth simulates for it: itself, unless it repeats another. */
  representatives: Uint32Array;
  /** For each vertex, 1 where its triangles wind as the cloth's do, and -1 where they wind the other way. */
  windings: Int8Array;
  /** -1 for a smooth vertex. On a hard edge, the first vertex at that place with the same normal. */
  creases: Int32Array;
  /** Whether the mesh already has triangles of its own for the back. */
  doubleSided: boolean;
}

/** The cosine past which two authored normals count as one: 2.5°. */
const SAME_NORMAL = 0.999;

/** The mapping for cloth that has no render mesh: smooth all over, with its normals as the simulation gives them. */
export function defaultClothMapping(
  body: Body,
  indices: Uint32Array,
  uvs: Float32Array | undefined,
  front: number,
): ClothMapping {
  const count = uvs ? uvs.length / 2 : indices.reduce((most, vertex) => Math.max(most, vertex + 1), 0);
  return {
    attributes: new Map(uvs ? [['uv', { data: uvs, size: 2 }]] : []),
    indices,
    front,
    particles: particlesOf(body).subarray(0, count),
    representatives: sequence(indices.length / 3),
    windings: new Int8Array(count).fill(front),
    creases: new Int32Array(count).fill(-1),
    doubleSided: false,
  };
}

/** The mapping for untorn cloth that was made from this render mesh. */
export function meshClothMapping(body: Body, meshData: MeshData): ClothMapping {
  const { attributes, indices, front } = meshData;
  const particles = particlesOf(body).subarray(0, meshData.positions.length / 3);
  const slots = slotsOf(body, indices.length / 3);
  const representatives = findRepresentatives(indices, particles, slots);
  const windings = voteOnWindings(
    meshData,
    particles,
    body.triangles(),
    (triangle) => slots[representatives[triangle]],
  );
  let repeats = 0;
  for (let i = 0; i < representatives.length; i++) if (representatives[i] !== i) repeats++;
  const creases = findCreases(meshData, particles, windings);
  return {
    attributes,
    indices,
    front,
    particles,
    representatives,
    windings,
    creases,
    doubleSided: 3 * repeats > representatives.length,
  };
}

function findRepresentatives(indices: Uint32Array, particles: Uint32Array, slots: Int32Array): Uint32Array {
  const representatives = sequence(slots.length);
  if (!slots.includes(-1)) return representatives;
  const keys = Array.from(representatives, (triangle) =>
    indices
      .slice(3 * triangle, 3 * triangle + 3)
      .map((vertex) => particles[vertex])
      .sort()
      .join(),
  );
  const kept = new Map<string, number>();
  keys.forEach((key, triangle) => slots[triangle] >= 0 && kept.set(key, triangle));
  return representatives.map((triangle) =>
    slots[triangle] < 0 ? (kept.get(keys[triangle]) ?? triangle) : triangle,
  );
}

/**
 * Triangles that share vertices must wind alike to be lit alike. Each connected patch takes the winding that
 * agrees with most of its authored normals or, if it has none, with most of its triangles.
 */
function voteOnWindings(
  { indices, positions, normals, front }: MeshData,
  particles: Uint32Array,
  triangles: Uint32Array,
  slotOf: (triangle: number) => number,
): Int8Array {
  const ballots = new Int8Array(indices.length / 3);
  const face = new Float64Array(3);
  for (let i = 0; i < indices.length; i += 3) {
    const slot = slotOf(i / 3);
    if (slot < 0) continue;
    const a = indices[i];
    const b = indices[i + 1];
    const c = indices[i + 2];
    const first = triangles[3 * slot] === particles[a] ? 0 : triangles[3 * slot + 1] === particles[a] ? 1 : 2;
    const agrees = triangles[3 * slot + ((first + 1) % 3)] === particles[b] ? 1 : -1;
    if (normals) triangleCross(positions, a, b, c, face);
    const facing = normals
      ? dotAt(face, 0, normals, a) + dotAt(face, 0, normals, b) + dotAt(face, 0, normals, c)
      : 0;
    ballots[i / 3] = agrees * (front * Math.sign(facing) || 1);
  }
  const windings = new Int8Array(particles.length).fill(1);
  if (!ballots.includes(-1)) return windings;
  const patches = connectedComponents(particles.length, indices, 3);
  const votes = new Int32Array(particles.length);
  for (let i = 0; i < ballots.length; i++) votes[patches[indices[3 * i]]] += ballots[i];
  for (let i = 0; i < patches.length; i++) windings[i] = votes[patches[i]] < 0 ? -1 : 1;
  return windings;
}

function findCreases(
  { normals, indices }: MeshData,
  particles: Uint32Array,
  windings: Int8Array,
): Int32Array {
  const creases = new Int32Array(particles.length).fill(-1);
  if (!normals) return creases;
  // Only vertices that share a particle can be on a hard edge.
  const sharers = new Uint32Array(particles.length);
  for (let i = 0; i < particles.length; i++) sharers[particles[i]]++;
  const shared = new Set<number>();
  for (let i = 0; i < indices.length; i++) if (sharers[particles[indices[i]]] > 1) shared.add(indices[i]);
  const leaders = new Map<number, number[]>();
  for (const vertex of shared) {
    const known = leaders.get(particles[vertex]) ?? [];
    const leader = known.find(
      (other) =>
        windings[vertex] * windings[other] * dotAt(normals, vertex, normals, other) >=
        SAME_NORMAL *
          Math.sqrt(dotAt(normals, vertex, normals, vertex) * dotAt(normals, other, normals, other)),
    );
    if (leader === undefined) leaders.set(particles[vertex], [...known, vertex]);
    creases[vertex] = leader ?? vertex;
  }
  for (const vertex of shared) if (leaders.get(particles[vertex])!.length < 2) creases[vertex] = -1;
  return creases;
}
