/**
 * Closes the wounds of a parted mesh. The cage's torn faces make the floor of a wound. Their rim is drawn to
 * the mesh's bare edges, and the small holes that remain between the two are filled, so a closed mesh stays closed.
 */
import { squaredDistance } from '../drawing/vectors.js';
import { FACES, type Cage } from './cage.js';
import type { CageState } from './cage-state.js';
import { nextCorner, type Hide } from './hide.js';
import type { PartedHide, Spot } from './part-hide.js';

/** A corner of an inner face. */
export interface Stitch {
  /** At rest. */
  position: ArrayLike<number>;
  /** The tetrahedron that carries it. */
  cell: number;
  /** Whether it is inside the body and on one side of the tear, so that it can move without opening a gap. */
  loose: boolean;
}

/** Taubin's smoothing: each step towards the neighbours' mean has one back, so that corners do not shrink. */
const SMOOTHING_STEPS = [0.7, -0.7, 0.7, -0.7];

type Edges = Map<Stitch, Stitch[]>;

/** Three corners a triangle, wound as the mesh is. */
export function closeWounds(cage: Cage, state: CageState, hide: Hide, lips: PartedHide['lips']): Stitch[] {
  const stitches = new Map<Spot | number, Stitch>();
  function onSpot(spot: Spot): Stitch {
    const { vertex, cell } = spot;
    const position = hide.artwork.positions.subarray(3 * vertex, 3 * vertex + 3);
    if (!stitches.has(spot)) stitches.set(spot, { position, cell, loose: false });
    return stitches.get(spot)!;
  }
  const rim = matchRim(cage, state, hide, lips);
  function onCorner(corner: number): Stitch {
    const particle = state.particles[corner];
    if (rim.has(particle)) return onSpot(rim.get(particle)!);
    const node = cage.nodes[corner];
    const position = cage.rest.subarray(3 * node, 3 * node + 3);
    const loose = state.split[node] > 0 && !hide.outer[node];
    if (!stitches.has(particle)) stitches.set(particle, { position, cell: corner >> 2, loose });
    return stitches.get(particle)!;
  }

  const faces: Stitch[] = [];
  const bare: Edges = new Map();
  for (let face = 0; face < hide.neighbours.length; face++) {
    const cell = face >> 2;
    const beyond = hide.neighbours[face];
    if (beyond < 0 || !state.touched[cell] || !state.has(cell) || state.joined(cell, beyond)) continue;
    const corners = FACES[face % 4].map((corner) => onCorner(4 * cell + corner));
    if (new Set(corners).size < 3) continue;
    if (hide.outward < 0) corners.reverse();
    faces.push(...corners);
    corners.forEach((corner, i) => addEdge(bare, corner, corners[(i + 1) % 3]));
  }
  for (const { from, to } of lips) addEdge(bare, onSpot(from), onSpot(to));

  for (const [start, ends] of bare) {
    while (ends.length > 0) {
      const loop = takeLoop(bare, start, ends.shift()!);
      if (loop) fill(loop, state, faces);
    }
  }
  smooth(faces);
  return faces;
}

/** Takes the teeth off a tear that follows the lattice. Both sides have the same shape, so they still fit. */
function smooth(faces: Stitch[]): void {
  const around: Edges = new Map();
  faces.forEach((stitch, i) => {
    const next = faces[nextCorner(i)];
    if (stitch.loose && !around.get(stitch)?.push(next)) around.set(stitch, [next]);
  });
  for (const step of SMOOTHING_STEPS) {
    const moved = Array.from(around, ([stitch, others]) =>
      [0, 1, 2].map((axis) => {
        const mean = others.reduce((sum, other) => sum + other.position[axis], 0) / others.length;
        return stitch.position[axis] + step * (mean - stitch.position[axis]);
      }),
    );
    [...around.keys()].forEach((stitch, i) => (stitch.position = moved[i]));
  }
}

/** For each particle on the outside of the cage, the nearest spot on a bare edge of its own side. */
function matchRim(cage: Cage, state: CageState, hide: Hide, lips: PartedHide['lips']): Map<number, Spot> {
  const rim = new Map<number, Spot>();
  const distances = new Map<number, number>();
  for (const { from, owner } of lips) {
    for (let corner = 4 * owner; corner < 4 * owner + 4; corner++) {
      const node = cage.nodes[corner];
      // Both sides share the particle at a tear's tip, so only a spot that both share will do for it.
      if (!hide.outer[node] || (!state.split[node] && from.parted)) continue;
      const particle = state.particles[corner];
      const distance = squaredDistance(cage.rest, node, hide.artwork.positions, from.vertex);
      if (distance >= (distances.get(particle) ?? Infinity)) continue;
      distances.set(particle, distance);
      rim.set(particle, from);
    }
  }
  return rim;
}

function removeEdge(edges: Edges, from: Stitch, to: Stitch): boolean {
  const at = edges.get(from)?.indexOf(to) ?? -1;
  if (at >= 0) edges.get(from)!.splice(at, 1);
  return at >= 0;
}

/** An edge that is also run the other way has a face on both sides, and is not bare. */
function addEdge(edges: Edges, from: Stitch, to: Stitch): void {
  if (!removeEdge(edges, to, from) && !edges.get(from)?.push(to)) edges.set(from, [to]);
}

/** Takes out the shortest way back from `second` to `first`, and returns the loop backwards, as its filling winds. */
function takeLoop(edges: Edges, first: Stitch, second: Stitch): Stitch[] | undefined {
  const cameFrom = new Map<Stitch, Stitch>([[second, second]]);
  for (const stitch of cameFrom.keys()) {
    for (const next of edges.get(stitch) ?? []) if (!cameFrom.has(next)) cameFrom.set(next, stitch);
    if (cameFrom.has(first)) break;
  }
  // There is no way back where the mesh was open to begin with.
  if (!cameFrom.has(first)) return undefined;
  const loop = [first];
  for (let stitch = first; stitch !== second; stitch = loop.at(-1)!) {
    loop.push(cameFrom.get(stitch)!);
    removeEdge(edges, loop.at(-1)!, stitch);
  }
  return loop;
}

/** Cuts off the corner with the shortest chord, again and again. A chord across the tear comes last. */
function fill(loop: Stitch[], state: CageState, faces: Stitch[]): void {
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
