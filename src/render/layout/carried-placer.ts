/**
 * Places vertices that particles carry. Particle i, drawn at xᵢ, has a matrix Fᵢ, which is the mean of its cells', and a pivot
 * pᵢ. A vertex with the lever l and the normal n goes to Σ wᵢ (xᵢ + Fᵢ (l − pᵢ)), and its normal along Σ wᵢ Fᵢ n.
 */
import { determinant } from '../../../components/math/matrix.js';
import type { Body } from '../../types/body.js';
import { begin, packNormals, packPositions } from '../drawn.js';
import { VERTEX_FLOATS } from '../skinning/skinner.js';
import type { Layout } from './types.js';

export interface Cells {
  /** 3 for triangles, whose matrix is their deformation gradient, and 4 for tetrahedra, whose matrix is its cofactor. */
  size: number;
  /** A cell that has gone starts with -1. */
  particles: ArrayLike<number>;
  /** Each one's area or volume at rest. */
  measures: ArrayLike<number>;
  /** The three rows of the inverse of each one's edges at rest. A triangle's third edge is its unit normal. */
  inverses: ArrayLike<number>;
  /** x, y, z of each particle's. Default: zeros. */
  pivots?: ArrayLike<number>;
}

export interface CarriedVertices {
  /** As many of each a vertex as a cell has corners. */
  corners: Uint32Array;
  weights: Float32Array;
  /** Default: zeros. */
  levers?: Float32Array;
  /** At rest. */
  normals: Float32Array | undefined;
}

/** As `findFrames` reads it. */
const CELL_FLOATS = 20;

/** Four floats for each particle's pivot, and then the cells. */
function packCells({ size, particles, measures, inverses, pivots }: Cells, count: number): Float32Array {
  const floats = new Float32Array(4 * count + CELL_FLOATS * measures.length);
  const [words, totals] = [new Uint32Array(floats.buffer), new Float64Array(count)];
  for (let i = 0; pivots && i < 3 * count; i++) floats[i + Math.floor(i / 3)] = pivots[i];
  for (let i = 0; i < particles.length; i++)
    if (particles[i] >= 0) totals[particles[i]] += measures[Math.floor(i / size)];
  for (let cell = 0, at = 4 * count; cell < measures.length; cell++, at += CELL_FLOATS) {
    if (particles[size * cell] < 0 || !(measures[cell] > 0)) continue;
    for (let k = 0; k < size; k++) {
      words[at + k] = particles[size * cell + k];
      floats[at + 4 + k] = measures[cell] / totals[words[at + k]];
    }
    for (let k = 0; k < 9; k++) floats[at + 8 + 4 * (k % 3) + Math.floor(k / 3)] = inverses[9 * cell + k];
  }
  return floats;
}

function packVertices({ corners, weights, levers, normals }: CarriedVertices, size: number): Float32Array {
  const [count, stride] = [corners.length / size, VERTEX_FLOATS + 2 * size];
  const floats = new Float32Array(stride * count);
  const words = new Uint32Array(floats.buffer);
  for (let vertex = 0, at = 0; vertex < count; vertex++, at += stride) {
    for (let k = 0; k < 3; k++) {
      floats[at + k] = levers?.[3 * vertex + k] ?? 0;
      floats[at + 4 + k] = normals?.[3 * vertex + k] ?? 0;
    }
    floats[at + 3] = size;
    for (let k = 0; k < size; k++) {
      words[at + VERTEX_FLOATS + 2 * k] = corners[size * vertex + k];
      floats[at + VERTEX_FLOATS + 2 * k + 1] = weights[size * vertex + k];
    }
  }
  return floats;
}

export function carriedPlacer(
  body: Body,
  cells: Cells,
  vertices: CarriedVertices,
): Pick<Layout, 'place' | 'carriersOf'> {
  const [{ size, measures }, { corners, weights }, particles] = [cells, vertices, body.particleCount];
  const count = corners.length / size;
  const [cellFloats, vertexFloats] = [packCells(cells, particles), packVertices(vertices, size)];
  return {
    carriersOf: (vertex) =>
      Array.from({ length: size }, (_, k) => [corners[size * vertex + k], weights[size * vertex + k]]),
    place(_, positions, normals, toWorld, toLocal, box) {
      const drawing = begin(
        body,
        count,
        8 * count + 16 * particles + cellFloats.length + vertexFloats.length,
      );
      const { heap, kernels } = drawing.state;
      const [points, turned] = [drawing.room, drawing.room + 4 * count];
      const palette = turned + 4 * count;
      const pivots = palette + 16 * particles;
      const [firstCell, firstVertex] = [pivots + 4 * particles, pivots + cellFloats.length];
      heap.f32.set(cellFloats, pivots);
      heap.f32.set(vertexFloats, firstVertex);
      kernels.findFrames(
        drawing.record.address,
        4 * firstCell,
        measures.length,
        size,
        4 * pivots,
        4 * palette,
      );
      kernels.skinVertices(4 * firstVertex, count, 4 * palette, 4 * points, 4 * (turned - points), 16);
      // A cofactor reverses normals in a mirror, as a triangle's winding does.
      const sign = size === 4 ? Math.sign(determinant(toWorld)) : 1;
      if (vertices.normals) normals.set(packNormals(drawing, 4 * turned, toWorld, sign));
      positions.set(packPositions(drawing, 4 * points, toLocal, box));
      return true;
    },
  };
}
