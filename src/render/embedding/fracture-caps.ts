/**
 * Builds the fracture caps that close a split mesh. The cage's torn faces form each cap. Their rim is snapped to
 * the mesh's open edges, and the small holes that remain between the two are filled, so a closed mesh stays closed.
 */
import { squaredDistance } from '../../../components/math/points.js';
import { FACES, type Cage } from './cage.js';
import type { CageState } from './cage-state.js';
import { nextCorner, type EmbeddedSurface } from './embedded-surface.js';
import type { SplitSurface, SurfacePoint } from './split-surface.js';

/** A corner of a cap's triangle. */
export interface CapVertex {
  /** At rest. */
  position: ArrayLike<number>;
  /** The tetrahedron that it is embedded in. */
  cell: number;
  /** Whether it is inside the body and on one side of the tear, so that it can move without opening a gap. */
  movable: boolean;
  /** Whether it is a point of the mesh's own surface. */
  isOnRim?: boolean;
}

/** Taubin's smoothing: each step towards the neighbours' mean has one back, so that corners do not shrink. */
const SMOOTHING_STEPS = [0.7, -0.7, 0.7, -0.7];

type Edges = Map<CapVertex, CapVertex[]>;

/** Three corners a triangle, wound as the mesh is. */
export function buildFractureCaps(
  cage: Cage,
  state: CageState,
  surface: EmbeddedSurface,
  openEdges: SplitSurface['openEdges'],
): CapVertex[] {
  const capVertices = new Map<SurfacePoint | number, CapVertex>();
  function onSurfacePoint(point: SurfacePoint): CapVertex {
    const { vertex, cell } = point;
    const position = surface.meshData.positions.subarray(3 * vertex, 3 * vertex + 3);
    if (!capVertices.has(point)) capVertices.set(point, { position, cell, movable: false, isOnRim: true });
    return capVertices.get(point)!;
  }
  const rim = matchRim(cage, state, surface, openEdges);
  function onCorner(corner: number): CapVertex {
    const particle = state.particles[corner];
    if (rim.has(particle)) return onSurfacePoint(rim.get(particle)!);
    const node = cage.nodes[corner];
    const position = cage.rest.subarray(3 * node, 3 * node + 3);
    const movable = state.split[node] > 0 && !surface.outer[node] && !state.isCut(corner >> 2);
    if (!capVertices.has(particle)) capVertices.set(particle, { position, cell: corner >> 2, movable });
    return capVertices.get(particle)!;
  }

  const faces: CapVertex[] = [];
  const boundary: Edges = new Map();
  for (let face = 0; face < surface.neighbours.length; face++) {
    const cell = face >> 2;
    const beyond = surface.neighbours[face];
    if (beyond < 0 || !state.touched[cell] || !state.has(cell) || state.joined(cell, beyond)) continue;
    const corners = FACES[face % 4].map((corner) => onCorner(4 * cell + corner));
    if (new Set(corners).size < 3) continue;
    if (surface.outward < 0) corners.reverse();
    faces.push(...corners);
    corners.forEach((corner, i) => addEdge(boundary, corner, corners[(i + 1) % 3]));
  }
  for (const { from, to } of openEdges) addEdge(boundary, onSurfacePoint(from), onSurfacePoint(to));

  for (const [start, ends] of boundary) {
    while (ends.length > 0) {
      const loop = takeLoop(boundary, start, ends.shift()!);
      if (loop) fill(loop, state, faces);
    }
  }
  smooth(faces);
  return faces;
}

/** Smooths the jagged shape of a tear that follows the lattice. Both sides have the same shape, so they still fit. */
function smooth(faces: CapVertex[]): void {
  const around: Edges = new Map();
  faces.forEach((capVertex, i) => {
    const next = faces[nextCorner(i)];
    if (capVertex.movable && !around.get(capVertex)?.push(next)) around.set(capVertex, [next]);
  });
  for (const step of SMOOTHING_STEPS) {
    const moved = Array.from(around, ([capVertex, others]) =>
      [0, 1, 2].map((axis) => {
        const mean = others.reduce((sum, other) => sum + other.position[axis], 0) / others.length;
        return capVertex.position[axis] + step * (mean - capVertex.position[axis]);
      }),
    );
    [...around.keys()].forEach((capVertex, i) => (capVertex.position = moved[i]));
  }
}

/** For each particle on the outside of the cage, the nearest point on an open edge of its own side. */
function matchRim(
  cage: Cage,
  state: CageState,
  surface: EmbeddedSurface,
  openEdges: SplitSurface['openEdges'],
): Map<number, SurfacePoint> {
  const rim = new Map<number, SurfacePoint>();
  const distances = new Map<number, number>();
  for (const { from, owner } of openEdges) {
    for (let corner = 4 * owner; corner < 4 * owner + 4; corner++) {
      const node = cage.nodes[corner];
      // Both sides share the particle at a tear's tip, so it may only snap to a point that both share.
      if (!surface.outer[node] || (!state.split[node] && from.split)) continue;
      const particle = state.particles[corner];
      const distance = squaredDistance(cage.rest, node, surface.meshData.positions, from.vertex);
      if (distance >= (distances.get(particle) ?? Infinity)) continue;
      distances.set(particle, distance);
      rim.set(particle, from);
    }
  }
  return rim;
}

function removeEdge(edges: Edges, from: CapVertex, to: CapVertex): boolean {
  const at = edges.get(from)?.indexOf(to) ?? -1;
  if (at >= 0) edges.get(from)!.splice(at, 1);
  return at >= 0;
}

/** An edge whose reverse is also present has a face on both sides, so the two cancel. */
function addEdge(edges: Edges, from: CapVertex, to: CapVertex): void {
  if (!removeEdge(edges, to, from) && !edges.get(from)?.push(to)) edges.set(from, [to]);
}

/** Removes the shortest path from `second` back to `first`, and returns the loop reversed, as its triangles must wind. */
function takeLoop(edges: Edges, first: CapVertex, second: CapVertex): CapVertex[] | undefined {
  const cameFrom = new Map<CapVertex, CapVertex>([[second, second]]);
  for (const capVertex of cameFrom.keys()) {
    for (const next of edges.get(capVertex) ?? []) if (!cameFrom.has(next)) cameFrom.set(next, capVertex);
    if (cameFrom.has(first)) break;
  }
  // There is no way back where the mesh was open to begin with.
  if (!cameFrom.has(first)) return undefined;
  const loop = [first];
  for (let capVertex = first; capVertex !== second; capVertex = loop.at(-1)!) {
    loop.push(cameFrom.get(capVertex)!);
    removeEdge(edges, loop.at(-1)!, capVertex);
  }
  return loop;
}

/** Ear clipping: repeatedly cuts off the corner with the shortest chord. A chord across the tear comes last. */
function fill(loop: CapVertex[], state: CageState, faces: CapVertex[]): void {
  const chordAt = (i: number): number => {
    const [before, after] = [loop.at(i - 1)!, loop[(i + 1) % loop.length]];
    const length = squaredDistance(before.position, 0, after.position, 0);
    return state.joined(before.cell, after.cell) ? length : 1e12 * (length + 1);
  };
  const chords = loop.map((_, i) => chordAt(i));
  while (loop.length >= 3) {
    const i = chords.reduce((best, chord, at) => (chord < chords[best] ? at : best), 0);
    faces.push(loop.at(i - 1)!, loop[i], loop[(i + 1) % loop.length]);
    loop.splice(i, 1);
    chords.splice(i, 1);
    for (const at of [(i + loop.length - 1) % loop.length, i % loop.length]) chords[at] = chordAt(at);
  }
}
