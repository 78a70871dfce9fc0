/** Lays out a mesh embedded in a soft body: its own vertices, then the copies that tears made, then the fracture caps. */
import { isIntact } from '../../body-source.js';
import type { Body } from '../../types/body.js';
import { carriedPlacer } from '../layout/carried-placer.js';
import type { MeshData, Layout, LayoutBuilder } from '../layout/types.js';
import { triangleCross, dotAt, sequence, writeUnit } from '../../../components/math/points.js';
import type { Cage, Embedding } from './cage.js';
import { CageState } from './cage-state.js';
import { nextCorner, prepareSurface, type EmbeddedSurface } from './embedded-surface.js';
import type { FilledMesh } from './filled-mesh.js';
import { splitSurface } from './split-surface.js';
import { buildFractureCaps, type CapVertex } from './fracture-caps.js';

/** The cosine of the angle from a cap's mean normal past which a face is shaded on its own: 60°. */
const SHARP_FOLD = 0.5;

/** A face with less than this fraction of the area round its corner is no fold: it is a step that a cut could not flatten. */
const SLIVER = 0.03;
/** What a corner on the blade weighs at least in a point of the rim. */
const LEAST_RIM_WEIGHT = 1e-3;

interface Placed {
  meshData: MeshData & Pick<Layout, 'triangleStarts'>;
  embedding: Embedding;
  vertexSources: Uint32Array;
  indices: Uint32Array;
  normals: Float32Array | undefined;
}

export function embeddedLayout(body: Body, filled: FilledMesh, subdivided: boolean): LayoutBuilder {
  const { cage, drawn: meshData, embedding } = filled;
  let surface: EmbeddedSurface | undefined;
  return () => {
    const state = isIntact(body) ? (filled.intact ??= new CageState(body, cage)) : new CageState(body, cage);
    if (!subdivided && !state.torn) return layOut(body, state, intactSurface(meshData, embedding));
    // Each body has its own `capSourceVertex`.
    surface ??= { ...(filled.tearable ??= prepareSurface(meshData, cage)) };
    return layOut(
      body,
      state,
      state.torn ? torn(cage, state, surface) : intactSurface(surface.meshData, surface.embedding),
    );
  };
}

function intactSurface(meshData: MeshData, embedding: Embedding): Placed {
  const { indices, normals } = meshData;
  return { meshData, embedding, vertexSources: sequence(embedding.cells.length), indices, normals };
}

function torn(cage: Cage, state: CageState, surface: EmbeddedSurface): Placed {
  const { meshData } = surface;
  const split = splitSurface(surface, state);
  const capVertices = buildFractureCaps(cage, state, surface, split.openEdges);
  const own = surface.welded.length;
  const firstCapVertex = own + split.copies.length;
  const count = firstCapVertex + capVertices.length;

  const vertexSources = sequence(count);
  const cells = new Uint32Array(count);
  const weights = new Float32Array(4 * count);
  const normals = new Float32Array(3 * count);
  const indices = new Uint32Array(split.indices.length + capVertices.length);
  cells.set(surface.embedding.cells);
  weights.set(surface.embedding.weights);
  normals.set(meshData.normals ?? []);
  indices.set(split.indices);

  split.copies.forEach(({ vertex, cell }, i) => {
    vertexSources[own + i] = vertex;
    cage.barycentric((cells[own + i] = cell), meshData.positions, vertex, weights, 4 * (own + i));
    normals.copyWithin(3 * (own + i), 3 * vertex, 3 * vertex + 3);
  });

  // Every cap takes its UVs and colour from one vertex, since any two may lie far apart in the texture.
  surface.capSourceVertex ??= split.openEdges[0]?.from.vertex;
  vertexSources.fill(surface.capSourceVertex ?? 0, firstCapVertex);
  const rim = new Set(split.openEdges.flatMap(({ from, to }) => [from, to]).map(({ vertex }) => vertex));
  for (let vertex = 0; vertex < firstCapVertex; vertex++)
    if (rim.has(surface.welded[vertexSources[vertex]]))
      flatten(cage, state, surface, cells[vertex], weights, 4 * vertex);
  const places = new Float64Array(3 * capVertices.length);
  capVertices.forEach(({ cell, position, isOnRim }, i) => {
    const vertex = (indices[split.indices.length + i] = firstCapVertex + i);
    cage.barycentric((cells[vertex] = cell), position, 0, weights, 4 * vertex);
    if (isOnRim) flatten(cage, state, surface, cell, weights, 4 * vertex);
    for (let k = 0; k < 12; k++)
      places[3 * i + (k % 3)] +=
        weights[4 * vertex + (k & 3)] * state.shape.rest[3 * cage.nodes[4 * cell + (k & 3)] + (k % 3)];
  });
  normals.set(capNormals(capVertices, places, surface.outward), 3 * firstCapVertex);
  return {
    meshData,
    embedding: { cells, weights },
    vertexSources,
    indices,
    normals: meshData.normals && normals,
  };
}

/** Puts a point of a cut's rim on the blade: it keeps only its weights for the corners that are there, and on the outside. */
function flatten(
  cage: Cage,
  state: CageState,
  { outer }: EmbeddedSurface,
  cell: number,
  weights: Float32Array,
  at: number,
): void {
  if (!state.isCut(cell)) return;
  const kept = Array.from(
    cage.nodes.subarray(4 * cell, 4 * cell + 4),
    (node, k) => state.split[node] * outer[node] * Math.max(weights[at + k], LEAST_RIM_WEIGHT),
  );
  const sum = kept.reduce((a, b) => a + b);
  if (sum > 0)
    weights.set(
      kept.map((weight) => weight / sum),
      at,
    );
}

/** A normal for each corner: that of all the faces at its cap vertex, or its own face's where the cap folds sharply. */
function capNormals(capVertices: CapVertex[], points: Float64Array, outward: number): Float32Array {
  const shared = new Uint32Array(capVertices.length);
  const firstCorners = new Map<CapVertex, number>();
  capVertices.forEach((capVertex, i) => {
    if (!firstCorners.has(capVertex)) firstCorners.set(capVertex, i);
    shared[i] = 3 * firstCorners.get(capVertex)!;
  });
  const normals = new Float32Array(points.length);
  const sums = new Float64Array(points.length);
  const areas = new Float64Array(shared.length);
  const face = new Float64Array(3);
  for (let i = 0; i < shared.length; i++) {
    triangleCross(points, i, nextCorner(i), nextCorner(nextCorner(i)), face);
    areas[i] = Math.hypot(...face);
    writeUnit(normals, 3 * i, outward * face[0], outward * face[1], outward * face[2]);
    for (let axis = 0; axis < 3; axis++) sums[shared[i] + axis] += outward * face[axis];
  }
  for (let i = 0; i < shared.length; i++) {
    const at = shared[i];
    writeUnit(face, 0, sums[at], sums[at + 1], sums[at + 2]);
    const isSliver = areas[i] < SLIVER * Math.hypot(sums[at], sums[at + 1], sums[at + 2]);
    if (isSliver || dotAt(face, 0, normals, i) > SHARP_FOLD)
      writeUnit(normals, 3 * i, face[0], face[1], face[2]);
  }
  return normals;
}

function layOut(body: Body, state: CageState, placed: Placed): Layout {
  const { meshData, embedding, vertexSources, indices, normals } = placed;
  const { cells, weights } = embedding;
  const corners = new Uint32Array(weights.length);
  const particleOfVertex = new Uint32Array(cells.length);
  // A vertex of a removed piece is put on a particle that is in use, or it would enlarge the bounds.
  const living = state.particles.find((particle) => particle >= 0) ?? 0;
  for (let vertex = 0; vertex < cells.length; vertex++) {
    const cell = cells[vertex];
    let heaviest = 4 * vertex;
    for (let corner = 0; corner < 4; corner++) {
      corners[4 * vertex + corner] = state.has(cell) ? state.particles[4 * cell + corner] : living;
      if (weights[4 * vertex + corner] > weights[heaviest]) heaviest = 4 * vertex + corner;
    }
    particleOfVertex[vertex] = corners[heaviest];
  }
  return {
    attributes: meshData.attributes,
    vertexSources,
    particleOfVertex,
    indices,
    triangleStarts: meshData.triangleStarts,
    hasNormals: normals !== undefined,
    // A position is the barycentric blend of four corners. Normals are blended too, so shading is smooth between cells.
    ...carriedPlacer(
      body,
      { size: 4, particles: state.particles, measures: state.shape.volumes, inverses: state.shape.gradients },
      { corners, weights, normals },
    ),
  };
}
