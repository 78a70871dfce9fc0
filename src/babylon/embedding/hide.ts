/** A carried mesh made ready to tear: fine enough to part between cells, and knowing its neighbours. */
import type { Artwork } from '../drawing/layout.js';
import { boundsOf, cross, dot } from '../drawing/vectors.js';
import { FACES, type Cage, type Embedding } from './cage.js';
import { subdivide, type Subdivided } from './subdivide.js';

export interface Hide {
  artwork: Subdivided;
  embedding: Embedding;
  /** The tetrahedron that each triangle stays with in a tear. */
  owners: Uint32Array;
  /** For each vertex, the first one at the same place. */
  places: Uint32Array;
  /** For the edge that leaves each corner, the corner that the same edge leaves on its other side, or -1. */
  opposites: Int32Array;
  /** For each face of each tetrahedron, the tetrahedron beyond it, or -1. */
  neighbours: Int32Array;
  /** For each node, whether it is on the outside of the cage. */
  outer: Uint8Array;
  /** 1 if (b − a) × (c − a) points out of the mesh, and -1 if it points in. */
  outward: number;
  /** The vertex whose colour the inside has: one where the mesh first tore. */
  flesh?: number;
}

/** The longest edge, as a share of the cage's spacing. */
const FINENESS = 0.5;
/** Vertices within this share of the mesh's size are at one place. */
const WELD = 1e-5;

export const nextCorner = (corner: number): number => (corner % 3 === 2 ? corner - 2 : corner + 1);

export function prepareHide(coarse: Artwork, cage: Cage): Hide {
  const artwork = subdivide(coarse, cage.toRest, FINENESS * cage.spacing);
  const { positions, indices } = artwork;
  const places = findPlaces(positions);
  const embedding = cage.embed(positions);
  // Vertices at one place must ride one tetrahedron, or their seam would open.
  places.forEach((place, vertex) => {
    if (embedding.cells[vertex] === embedding.cells[place]) return;
    cage.weigh(
      (embedding.cells[vertex] = embedding.cells[place]),
      positions,
      vertex,
      embedding.weights,
      4 * vertex,
    );
  });

  const centers = new Float32Array(indices.length);
  const face = new Float64Array(3);
  let volume = 0;
  for (let i = 0; i < indices.length; i += 3) {
    for (let corner = i; corner < i + 3; corner++) {
      for (let axis = 0; axis < 3; axis++) centers[i + axis] += positions[3 * indices[corner] + axis] / 3;
    }
    cross(positions, indices[i], indices[i + 1], indices[i + 2], face);
    volume += dot(face, 0, centers, i / 3) - dot(face, 0, positions, indices[0]);
  }
  return {
    artwork,
    embedding,
    owners: cage.embed(centers).cells,
    places,
    opposites: findOpposites(indices.map((vertex) => places[vertex])),
    ...findNeighbours(cage),
    outward: volume < 0 ? -1 : 1,
  };
}

function findPlaces(positions: Float32Array): Uint32Array {
  const box = boundsOf(positions);
  const first = new Map<number, number>();
  const steps = Math.round(1 / WELD);
  const places = new Uint32Array(positions.length / 3);
  for (let vertex = 0; vertex < places.length; vertex++) {
    let key = 0;
    for (let axis = 0; axis < 3; axis++) {
      const along = (positions[3 * vertex + axis] - box[axis]) / (box[3 + axis] - box[axis] || 1);
      // The odd offset keeps round coordinates, where seams usually lie, off the edges of the bins.
      key = key * (steps + 2) + Math.floor(along * steps + 0.4321);
    }
    if (!first.has(key)) first.set(key, vertex);
    places[vertex] = first.get(key)!;
  }
  return places;
}

function findOpposites(places: Uint32Array): Int32Array {
  const opposites = new Int32Array(places.length).fill(-1);
  const waiting = new Map<number, number>();
  for (let corner = 0; corner < places.length; corner++) {
    const from = places[corner];
    const to = places[nextCorner(corner)];
    const third = places[nextCorner(nextCorner(corner))];
    if (from === to || to === third || third === from) continue;
    const other = waiting.get(to * 2 ** 26 + from);
    if (other === undefined) waiting.set(from * 2 ** 26 + to, corner);
    else if (waiting.delete(to * 2 ** 26 + from)) opposites[(opposites[corner] = other)] = corner;
  }
  return opposites;
}

function findNeighbours({ nodes, rest }: Cage): Pick<Hide, 'neighbours' | 'outer'> {
  const neighbours = new Int32Array(nodes.length).fill(-1);
  const nodesOf = (face: number): number[] =>
    FACES[face % 4].map((corner) => nodes[face - (face % 4) + corner]);
  const waiting = new Map<string, number>();
  for (let face = 0; face < nodes.length; face++) {
    const key = nodesOf(face)
      .sort((a, b) => a - b)
      .join();
    const other = waiting.get(key);
    if (other === undefined) waiting.set(key, face);
    else if (waiting.delete(key)) [neighbours[face], neighbours[other]] = [other >> 2, face >> 2];
  }
  const outer = new Uint8Array(rest.length / 3);
  for (const face of waiting.values()) for (const node of nodesOf(face)) outer[node] = 1;
  return { neighbours, outer };
}
