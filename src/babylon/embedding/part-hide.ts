/**
 * Parts a carried mesh where its cage has torn. Each triangle stays whole with the tetrahedron that owns it,
 * and a vertex whose triangles have gone different ways gets a copy for each way.
 */
import type { CageState } from './cage-state.js';
import { nextCorner, type Hide } from './hide.js';

/** A place on the mesh, on one side of a tear. */
export interface Spot {
  /** A vertex of the hide at that place. */
  vertex: number;
  /** The tetrahedron that carries it. */
  cell: number;
  /** Whether the same place is also on another side. */
  parted: boolean;
}

export interface PartedHide {
  indices: Uint32Array;
  /** The vertices that come after the hide's own. */
  copies: { vertex: number; cell: number }[];
  /** The edges that the tear left bare, each as its triangle runs, with the tetrahedron that owns that triangle. */
  lips: { from: Spot; to: Spot; owner: number }[];
}

/** The living triangles' corners at any place where some triangle has left the tetrahedron that holds the vertex. */
function disturbedCorners(
  { artwork: { indices }, embedding, owners, places }: Hide,
  state: CageState,
): number[] {
  const disturbed = new Uint8Array(places.length);
  for (let triangle = 0, corner = 0; triangle < owners.length; triangle++) {
    for (; corner < 3 * triangle + 3; corner++) {
      if (!state.joined(embedding.cells[indices[corner]], owners[triangle]))
        disturbed[places[indices[corner]]] = 1;
    }
  }
  const corners: number[] = [];
  for (let corner = 0; corner < indices.length; corner++) {
    if (disturbed[places[indices[corner]]] && state.has(owners[Math.floor(corner / 3)])) corners.push(corner);
  }
  return corners;
}

export function partHide(hide: Hide, state: CageState): PartedHide {
  const { artwork, embedding, owners, places, opposites } = hide;
  const given = artwork.indices;
  const indices = given.slice();
  const copies: PartedHide['copies'] = [];
  const copyOf = new Map<number, number>();
  const sides = new Map<number, Spot[]>();

  function spotAt(corner: number): Spot {
    const place = places[given[corner]];
    const owner = owners[Math.floor(corner / 3)];
    if (!sides.has(place)) sides.set(place, []);
    const known = sides.get(place)!;
    const home = embedding.cells[place];
    const cell = state.joined(home, owner)
      ? home
      : (known.find((spot) => state.joined(spot.cell, owner))?.cell ?? owner);
    let spot = known.find((other) => other.cell === cell);
    if (!spot) known.push((spot = { vertex: place, cell, parted: false }));
    if (known.length > 1) for (const other of known) other.parted = true;
    return spot;
  }

  const spots = new Map<number, Spot>();
  for (const corner of disturbedCorners(hide, state)) {
    const vertex = given[corner];
    const spot = spotAt(corner);
    spots.set(corner, spot);
    if (spot.cell === embedding.cells[vertex]) continue;
    const key = spot.cell * places.length + vertex;
    if (!copyOf.has(key)) copyOf.set(key, places.length + copies.push({ vertex, cell: spot.cell }) - 1);
    indices[corner] = copyOf.get(key)!;
  }
  for (let triangle = 0; triangle < owners.length; triangle++) {
    if (!state.has(owners[triangle])) indices.fill(0, 3 * triangle, 3 * triangle + 3);
  }

  const lips: PartedHide['lips'] = [];
  const edges = new Set(spots.keys());
  for (const corner of spots.keys()) edges.add(nextCorner(nextCorner(corner)));
  for (const corner of edges) {
    const other = opposites[corner];
    if (other < 0) continue;
    const whole =
      state.has(owners[Math.floor(other / 3)]) &&
      spots.get(corner) === spots.get(nextCorner(other)) &&
      spots.get(nextCorner(corner)) === spots.get(other);
    if (!whole)
      lips.push({
        from: spotAt(corner),
        to: spotAt(nextCorner(corner)),
        owner: owners[Math.floor(corner / 3)],
      });
  }
  return { indices, copies, lips };
}
