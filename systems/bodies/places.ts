/** Places on a body that last through tears: a cell of the input mesh, and the weights of its corners. */
import { minus, tripleAt } from '../../components/math/vector.js';
import type { Triple } from '../../components/math/vector.js';
import { has, Has } from '../../components/tags.js';
import { SIDES } from '../../components/winch.js';
import { MIN_CORNER_WEIGHT } from '../../kernels/tolerances/prepare.js';
import type { BodyState } from '../runtime/records.js';
import type { State } from '../runtime/state.js';
import { wordsAt } from './columns.js';
import { fromMaterial, hasSlid, toMaterial } from './sliding.js';
import { cellsNear, searchCells } from './surface-tree.js';
import { distanceAt, endCell, knotAt, segmentAt, segmentLength } from './winding.js';

export interface Place {
  /** The cell's index in the input mesh. On rope that has been paid out, the number of its segment: see `winding.ts`. */
  source: number;
  /** Four, whatever the kind of cell. */
  weights: number[];
  /** Which corners of the cell make the triangle, or the segment, that it lies on. */
  corners: number[];
}

/** The particle at one corner of a current cell. The body's record must be current. */
export function cornerOf({ heap }: State, { record }: BodyState, cell: number, corner: number): number {
  return heap.u32[(record.topology.cells >>> 2) + cell * record.topology.corners + corner];
}

/**
 * The current index of the cell that came from a cell of the input mesh, or −1. `hint` is the cell's last known index.
 */
function findCell({ topology: { sources } }: BodyState, source: number, hint: number): number {
  // Until a cell has been removed, each is where it was in the mesh.
  const guess = hint < 0 ? source : hint;
  const isThere = guess >= 0 && guess < sources.length && sources.at(guess) === source >>> 0;
  return isThere ? guess : sources.view().indexOf(source >>> 0);
}

/** A place at an end of a rope stays at that end. One that has been reeled in waits there until it is paid out. */
function locateInMaterial(
  body: BodyState,
  source: number,
  weights: Float64Array | number[],
  hint: number,
): number {
  const { topology } = body;
  const { winding, mesh } = topology;
  if (!winding) return findCell(body, source, hint);
  for (const side of SIDES)
    if (source === side * (mesh.sources.length - 1) && weights[1] === side) return endCell(topology, side);
  const side = source <= winding[0].segment ? 0 : source >= winding[1].segment ? 1 : undefined;
  if (side === undefined) return findCell(body, source, hint);
  const cell = endCell(topology, side);
  if (cell < 0) return cell;
  const [from, to] = [distanceAt(topology, cell, 0), distanceAt(topology, cell, 1)];
  const distance = knotAt(mesh, source) + weights[1] * segmentLength(mesh, source);
  weights[1] = Math.max(0, Math.min(1, (distance - from) / (to - from)));
  weights[0] = 1 - weights[1];
  return cell;
}

/**
 * The current index of a place's cell, or −1. It turns the place's `weights` into those of that cell, which differ only at
 * a winch, and where a rope slides through its particles.
 */
export function locatePlace(
  state: State,
  body: BodyState,
  source: number,
  weights: Float64Array | number[],
  hint: number,
): number {
  const own = locateInMaterial(body, source, weights, hint);
  if (own < 0 || !hasSlid(state, body, own)) return own;
  const [cell, fraction] = fromMaterial(state, body, own, weights[1]);
  weights[0] = 1 - (weights[1] = fraction);
  return cell;
}

/** The place a fraction along a current segment. Within the rope's radius of one of its ends, it is that end. */
function placeOnRope(
  { tables }: State,
  { topology, slot }: BodyState,
  cell: number,
  fraction: number,
): Place {
  const { mesh, sources, winding } = topology;
  const place = (source: number, along: number): Place => ({
    source,
    weights: [1 - along, along, 0, 0],
    corners: [0, 1],
  });
  const [from, to] = [distanceAt(topology, cell, 0), distanceAt(topology, cell, 1)];
  const last = mesh.sources.length - 1;
  const side = fraction < 0.5 ? 0 : 1;
  if (
    endCell(topology, side) === cell &&
    Math.abs(fraction - side) * (to - from) <= tables.Material.thickness[slot]
  )
    return place(side * last, side);
  let source = sources.at(cell) | 0;
  let along = fraction;
  if (winding?.some(({ segment }) => segment === source)) {
    const distance = from + fraction * (to - from);
    if (fraction > 0 && fraction < 1) source = segmentAt(mesh, distance, source);
    along = (distance - knotAt(mesh, source)) / segmentLength(mesh, source);
  }
  // The mesh's first and last points stand for the ends, so as knots they are named from their other sides.
  if (source === 0 && along === 0) return place(-1, 1);
  return source === last && along === 1 ? place(last + 1, 0) : place(source, along);
}

/** The place on a body's surface, or line, that is nearest to a point of the world. Its record must be current. */
export function nearestPlace(state: State, body: BodyState, point: Triple): Place | undefined {
  const { heap, kernels, tables } = state;
  const { record, topology } = body;
  if (topology.sources.length === 0) return undefined;
  const out = heap.allocate(32);
  const local = minus(point, tripleAt(tables.Transform.position, 3 * body.slot));
  let cell = searchCells(state, cellsNear(state, body, local), (list, count) =>
    kernels.findNearest(record.address, list, count, ...local, out),
  );
  const particles = tripleAt(heap.u32, out >>> 2);
  const fractions = tripleAt(heap.f32, (out >>> 2) + 4).map((fraction) =>
    fraction > MIN_CORNER_WEIGHT ? fraction : 0,
  );
  heap.free(out);
  const cornerAt = (particle: number): number => {
    let k = topology.mesh.cellStride - 1;
    while (k >= 0 && cornerOf(state, body, cell, k) !== particle) k--;
    return k;
  };
  if (has(body, Has.SoftBody)) {
    const all = wordsAt(state, record.topology.cells, 4 * topology.sources.length);
    let at = -1;
    do cell = (at = all.indexOf(particles[0], at + 1)) >> 2;
    while (at >= 0 && particles.some((p) => cornerAt(p) < 0));
  }
  const weights = [0, 0, 0, 0];
  const total = fractions[0] + fractions[1] + fractions[2];
  particles.forEach((p, k) => (weights[cornerAt(p)] += total > 0 ? fractions[k] / total : 1 / 3));
  if (has(body, Has.Rope)) return placeOnRope(state, body, ...toMaterial(state, body, cell, weights[1]));
  const corners = [...new Set(particles)].map(cornerAt);
  return { source: topology.sources.at(cell), weights, corners };
}
