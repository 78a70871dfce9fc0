/** An embedded mesh prepared for tearing: subdivided finely enough to split between cells, with its adjacency. */
import type { MeshData } from '../layout/types.js';
import { boundsOf, triangleCross, dotAt } from '../../../components/math/points.js';
import { weld } from '../../../components/math/weld.js';
import { FACES, type Cage, type Embedding } from './cage.js';
import { subdivide, type Subdivided } from './subdivide.js';

export interface EmbeddedSurface {
  meshData: Subdivided;
  embedding: Embedding;
  /** The tetrahedron that each triangle stays with in a tear. */
  owners: Uint32Array;
  /** For each vertex, the first one at the same position. */
  welded: Uint32Array;
  /** For the edge that leaves each corner, the corner where the opposite half-edge starts, or -1. */
  opposites: Int32Array;
  /** For each face of each tetrahedron, the tetrahedron beyond it, or -1. */
  neighbours: Int32Array;
  /** For each node, whether it is on the outside of the cage. */
  outer: Uint8Array;
  /** 1 if (b − a) × (c − a) points out of the mesh, and -1 if it points in. */
  outward: number;
  /** The vertex whose UVs and colour the fracture caps take: one where the mesh first tore. */
  capSourceVertex?: number;
}

/** The longest edge, as a fraction of the cage's spacing. */
const FINENESS = 0.5;
/** Vertices within this fraction of the mesh's size along each axis are welded. */
const WELD = 1e-5;

export const nextCorner = (corner: number): number => (corner % 3 === 2 ? corner - 2 : corner + 1);

export function prepareSurface(coarse: MeshData, cage: Cage): EmbeddedSurface {
  const meshData = subdivide(coarse, cage.toRest, FINENESS * cage.spacing);
  const { positions, indices } = meshData;
  const welded = weldVertices(positions);
  const embedding = cage.embed(positions);
  // Welded vertices must be embedded in the same tetrahedron, or their seam would open.
  welded.forEach((place, vertex) => {
    if (embedding.cells[vertex] === embedding.cells[place]) return;
    cage.barycentric(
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
    triangleCross(positions, indices[i], indices[i + 1], indices[i + 2], face);
    volume += dotAt(face, 0, centers, i / 3) - dotAt(face, 0, positions, indices[0]);
  }
  return {
    meshData,
    embedding,
    owners: cage.embed(centers).cells,
    welded,
    opposites: findOpposites(indices.map((vertex) => welded[vertex])),
    ...findNeighbours(cage),
    outward: volume < 0 ? -1 : 1,
  };
}

function weldVertices(positions: Float32Array): Uint32Array {
  const box = boundsOf(positions);
  const normalized = new Float64Array(positions.length);
  for (let i = 0; i < positions.length; i++) {
    const axis = i % 3;
    normalized[i] = (positions[i] - box[axis]) / (box[3 + axis] - box[axis] || 1);
  }
  const { pointOfVertex, vertexOfPoint } = weld(normalized, WELD);
  return pointOfVertex.map((point) => vertexOfPoint[point]);
}

function findOpposites(welded: Uint32Array): Int32Array {
  const opposites = new Int32Array(welded.length).fill(-1);
  const waiting = new Map<number, number>();
  for (let corner = 0; corner < welded.length; corner++) {
    const from = welded[corner];
    const to = welded[nextCorner(corner)];
    const third = welded[nextCorner(nextCorner(corner))];
    if (from === to || to === third || third === from) continue;
    const other = waiting.get(to * 2 ** 26 + from);
    if (other === undefined) waiting.set(from * 2 ** 26 + to, corner);
    else if (waiting.delete(to * 2 ** 26 + from)) opposites[(opposites[corner] = other)] = corner;
  }
  return opposites;
}

function findNeighbours({ nodes, rest }: Cage): Pick<EmbeddedSurface, 'neighbours' | 'outer'> {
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
