/**
 * Splits an embedded mesh where its cage has torn. Each triangle stays whole with the tetrahedron that owns it,
 * and a vertex whose triangles are on different sides of a tear gets a copy for each side.
 */
import type { CageState } from './cage-state.js';
import { nextCorner, type EmbeddedSurface } from './embedded-surface.js';

/** A point of the mesh, on one side of a tear. */
export interface SurfacePoint {
  /** A vertex of the surface at that point. */
  vertex: number;
  /** The tetrahedron that it is embedded in. */
  cell: number;
  /** Whether the same point also exists on another side. */
  split: boolean;
}

export interface SplitSurface {
  indices: Uint32Array;
  /** The vertices that come after the surface's own. */
  copies: { vertex: number; cell: number }[];
  /** The edges that the tear left open, each directed as in its triangle, with the tetrahedron that owns that triangle. */
  openEdges: { from: SurfacePoint; to: SurfacePoint; owner: number }[];
}

/** The corners of remaining triangles, at every vertex whose tetrahedron has torn away from one of its triangles. */
function affectedCorners(
  { meshData: { indices }, embedding, owners, welded }: EmbeddedSurface,
  state: CageState,
): number[] {
  const affected = new Uint8Array(welded.length);
  for (let triangle = 0, corner = 0; triangle < owners.length; triangle++) {
    for (; corner < 3 * triangle + 3; corner++) {
      if (!state.joined(embedding.cells[indices[corner]], owners[triangle]))
        affected[welded[indices[corner]]] = 1;
    }
  }
  const corners: number[] = [];
  for (let corner = 0; corner < indices.length; corner++) {
    if (affected[welded[indices[corner]]] && state.has(owners[Math.floor(corner / 3)])) corners.push(corner);
  }
  return corners;
}

export function splitSurface(surface: EmbeddedSurface, state: CageState): SplitSurface {
  const { meshData, embedding, owners, welded, opposites } = surface;
  const given = meshData.indices;
  const indices = given.slice();
  const copies: SplitSurface['copies'] = [];
  const copyOf = new Map<number, number>();
  const sides = new Map<number, SurfacePoint[]>();

  function pointAt(corner: number): SurfacePoint {
    const place = welded[given[corner]];
    const owner = owners[Math.floor(corner / 3)];
    if (!sides.has(place)) sides.set(place, []);
    const known = sides.get(place)!;
    const home = embedding.cells[place];
    const cell = state.joined(home, owner)
      ? home
      : (known.find((point) => state.joined(point.cell, owner))?.cell ?? owner);
    let point = known.find((other) => other.cell === cell);
    if (!point) known.push((point = { vertex: place, cell, split: false }));
    if (known.length > 1) for (const other of known) other.split = true;
    return point;
  }

  const points = new Map<number, SurfacePoint>();
  for (const corner of affectedCorners(surface, state)) {
    const vertex = given[corner];
    const point = pointAt(corner);
    points.set(corner, point);
    if (point.cell === embedding.cells[vertex]) continue;
    const key = point.cell * welded.length + vertex;
    if (!copyOf.has(key)) copyOf.set(key, welded.length + copies.push({ vertex, cell: point.cell }) - 1);
    indices[corner] = copyOf.get(key)!;
  }
  for (let triangle = 0; triangle < owners.length; triangle++) {
    if (!state.has(owners[triangle])) indices.fill(0, 3 * triangle, 3 * triangle + 3);
  }

  const openEdges: SplitSurface['openEdges'] = [];
  const edges = new Set(points.keys());
  for (const corner of points.keys()) edges.add(nextCorner(nextCorner(corner)));
  for (const corner of edges) {
    const other = opposites[corner];
    if (other < 0) continue;
    const whole =
      state.has(owners[Math.floor(other / 3)]) &&
      points.get(corner) === points.get(nextCorner(other)) &&
      points.get(nextCorner(corner)) === points.get(other);
    if (!whole)
      openEdges.push({
        from: pointAt(corner),
        to: pointAt(nextCorner(corner)),
        owner: owners[Math.floor(corner / 3)],
      });
  }
  return { indices, copies, openEdges };
}
