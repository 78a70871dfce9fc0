/** Cooks a game's mesh into the rest mesh that a body is built from. The input must have been checked. */
import { BodyKind } from '../../../components/enums.js';
import { sequence } from '../../../components/math/points.js';
import type { RestMesh } from '../../../components/topology.js';
import { BillowError } from '../../errors.js';
import type { LineMesh, SurfaceMesh, TetMesh } from '../../types/geometry.js';
import { fitsGrid, gridSprings, meshSprings } from './cloth-springs.js';
import { EdgeTable } from './edge-table.js';
import { signedVolume, squaredDistance, triangleArea } from './measures.js';
import { findWeave, hasIrregularPatch } from './quads.js';
import { traceThreads } from './traced-threads.js';
import { isClosed, linkTriangles, windConsistently } from './triangles.js';
import { boundsOf, noWelding, weldParticles } from './weld.js';

/** In m. Outside these, areas and volumes leave the range of 32-bit floats. */
const SMALLEST = 1e-3;
const LARGEST = 1e4;

function checkSize(size: number, call: string): void {
  if (size >= SMALLEST && size <= LARGEST) return;
  throw new BillowError(
    'invalid-mesh',
    `${call}: mesh must be from ${SMALLEST} to ${LARGEST} m across, got ${size}`,
  );
}

function restPositions(
  vertices: Float64Array,
  vertexOfParticle: Uint32Array,
  center: number[],
): Float32Array {
  const rest = new Float32Array(4 * vertexOfParticle.length);
  vertexOfParticle.forEach((vertex, p) => {
    for (let k = 0; k < 3; k++) rest[4 * p + k] = vertices[3 * vertex + k] - center[k];
  });
  return rest;
}

export function restCloth(mesh: SurfaceMesh, call: string): RestMesh {
  const vertices = new Float64Array(mesh.positions);
  const inputCells = new Uint32Array(mesh.indices);
  const { center, size } = boundsOf(vertices, inputCells);
  checkSize(size, call);
  const welding = weldParticles(vertices, size);
  const count = welding.vertexOfParticle.length;
  const rest = restPositions(vertices, welding.vertexOfParticle, center);
  const sheet = linkTriangles(inputCells.map((vertex) => welding.particleOfVertex[vertex]));
  const cells = windConsistently(sheet, rest);
  let area = 0;
  for (let i = 0; i < cells.length; i += 3) area += triangleArea(rest, cells[i], cells[i + 1], cells[i + 2]);
  if (!(area > 1e-7 * size * size))
    throw new BillowError('invalid-mesh', `${call}: mesh has no triangle with an area`);
  // A grid that was rolled up and welded, or given other triangles, is a mesh like any other.
  const columns =
    mesh.points && count === vertices.length / 3 && fitsGrid(sheet, mesh.points[0]) ? mesh.points[0] : 0;
  const weave = columns > 0 ? undefined : findWeave(sheet, rest);
  const { springs, isRectangle } =
    columns > 0 ? { springs: gridSprings(sheet, columns, count) } : meshSprings(sheet, rest, weave);
  const threads =
    isRectangle && (!weave || hasIrregularPatch(sheet, weave, count))
      ? traceThreads(sheet, cells, rest, isRectangle)
      : undefined;
  return {
    kind: BodyKind.cloth,
    cellStride: 3,
    vertices,
    inputCells,
    inputColumns: mesh.points?.[0],
    columns,
    center,
    rest,
    cells,
    ...welding,
    uvs: mesh.uvs && new Float32Array(mesh.uvs),
    sources: sheet.sources,
    springs,
    closed: isClosed(sheet),
    threads,
  };
}

/** The pairs of a tetrahedron's corners. */
const PAIRS = [
  [0, 1],
  [0, 2],
  [0, 3],
  [1, 2],
  [1, 3],
  [2, 3],
] as const;

/**
 * A spring on every edge. Each tetrahedron gives its six edges 15 V / Σ L², times the shear modulus: averaged over
 * directions they then store the energy of that volume of the solid, whatever the resolution.
 */
function solidSprings(rest: Float32Array, cells: Uint32Array): RestMesh['springs'] {
  const edges = new EdgeTable(1.5 * cells.length);
  const weights = new Float32Array(1.5 * cells.length);
  for (let i = 0; i < cells.length; i += 4) {
    let squares = 0;
    for (const [a, b] of PAIRS) squares += squaredDistance(rest, cells[i + a], cells[i + b]);
    const weight = (15 * signedVolume(rest, cells[i], cells[i + 1], cells[i + 2], cells[i + 3])) / squares;
    for (const [a, b] of PAIRS) weights[edges.add(cells[i + a], cells[i + b])] += weight;
  }
  return {
    ends: edges.ends.slice(0, 2 * edges.count),
    families: new Uint8Array(edges.count),
    weights: weights.slice(0, edges.count),
  };
}

export function restSolid(mesh: TetMesh, call: string): RestMesh {
  const vertices = new Float64Array(mesh.positions);
  const inputCells = new Uint32Array(mesh.tetrahedra);
  const { center, size } = boundsOf(vertices, inputCells);
  checkSize(size, call);
  const welding = noWelding(vertices.length / 3);
  const rest = restPositions(vertices, welding.vertexOfParticle, center);
  const kept: number[] = [];
  const sources: number[] = [];
  for (let i = 0; i < inputCells.length; i += 4) {
    const [a, b, c, d] = inputCells.subarray(i, i + 4);
    const volume = signedVolume(rest, a, b, c, d);
    const reach = squaredDistance(rest, a, b) + squaredDistance(rest, a, c) + squaredDistance(rest, a, d);
    // A flat tetrahedron has no mass, and no inside to keep.
    if (!(Math.abs(volume) > 1e-8 * reach * Math.sqrt(reach))) continue;
    kept.push(...(volume > 0 ? [a, b, c, d] : [b, a, c, d]));
    sources.push(i / 4);
  }
  if (kept.length === 0)
    throw new BillowError('invalid-mesh', `${call}: mesh has no tetrahedron with a volume`);
  const cells = new Uint32Array(kept);
  return {
    kind: BodyKind.softBody,
    cellStride: 4,
    vertices,
    inputCells,
    columns: 0,
    center,
    rest,
    cells,
    ...welding,
    uvs: undefined,
    sources: new Uint32Array(sources),
    springs: solidSprings(rest, cells),
    closed: true,
  };
}

/** A segment shorter than this share of the rope's size would be lost in the rounding of 32-bit floats. */
const SHORTEST_SEGMENT = 1e-5;

export function segmentsOf({ positions, segments }: LineMesh): Uint32Array {
  return segments
    ? Uint32Array.from(segments)
    : new Uint32Array((2 * positions.length) / 3 - 2).map((_, i) => (i + 1) >> 1);
}

/** Each segment is a cell and a spring, whose stiffness is the cord's over its length. */
export function restRope(mesh: LineMesh, call: string): RestMesh {
  const vertices = new Float64Array(mesh.positions);
  const welding = noWelding(vertices.length / 3);
  const cells = segmentsOf(mesh);
  const sources = sequence(cells.length / 2);
  const { center, size } = boundsOf(vertices, cells);
  checkSize(size, call);
  const rest = restPositions(vertices, welding.vertexOfParticle, center);
  const weights = Float32Array.from(sources, (i) => {
    const length = Math.sqrt(squaredDistance(rest, cells[2 * i], cells[2 * i + 1]));
    if (length >= SHORTEST_SEGMENT * size) return 1 / length;
    throw new BillowError('invalid-mesh', `${call}: mesh has points ${i} and ${i + 1} at the same place`);
  });
  return {
    kind: BodyKind.rope,
    cellStride: 2,
    vertices,
    inputCells: cells,
    columns: 0,
    center,
    rest,
    cells,
    ...welding,
    uvs: undefined,
    sources,
    springs: { ends: cells, families: new Uint8Array(sources.length), weights },
    closed: false,
  };
}
