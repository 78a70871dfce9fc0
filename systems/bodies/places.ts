/** Places on a body that last through tears: a cell of the input mesh, and the weights of its corners. */
import { minus, tripleAt } from '../../components/math/vector.js';
import type { Triple } from '../../components/math/vector.js';
import { has, Has } from '../../components/tags.js';
import { MIN_CORNER_WEIGHT } from '../../kernels/tolerances/prepare.js';
import type { BodyState } from '../runtime/records.js';
import type { State } from '../runtime/state.js';

export interface Place {
  /** The cell's index in the input mesh. */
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
export function findCell({ heap }: State, { topology }: BodyState, source: number, hint: number): number {
  const { sources } = topology;
  const isThere = hint >= 0 && hint < sources.length && heap.u32[(sources.address >>> 2) + hint] === source;
  return isThere ? hint : sources.view().indexOf(source);
}

/** The place on a body's surface, or line, that is nearest to a point of the world. Its record must be current. */
export function nearestPlace(state: State, body: BodyState, point: Triple): Place | undefined {
  const { heap, kernels, tables } = state;
  const { record, topology } = body;
  if (topology.sources.length === 0) return undefined;
  const out = heap.allocate(32);
  const local = minus(point, tripleAt(tables.Transform.position, 3 * body.slot));
  let cell = kernels.findNearest(record.address, ...local, out);
  const particles = tripleAt(heap.u32, out >>> 2);
  const fractions = tripleAt(heap.f32, (out >>> 2) + 4).map((fraction) =>
    fraction > MIN_CORNER_WEIGHT ? fraction : 0,
  );
  heap.free(out);
  const cornersOf = (index: number): number[] =>
    Array.from({ length: topology.mesh.cellStride }, (_, k) => cornerOf(state, body, index, k));
  if (has(body, Has.SoftBody))
    cell = topology.sources.view().findIndex((_, i) => particles.every((p) => cornersOf(i).includes(p)));
  const weights = [0, 0, 0, 0];
  const total = fractions[0] + fractions[1] + fractions[2];
  particles.forEach(
    (p, k) => (weights[cornersOf(cell).indexOf(p)] += total > 0 ? fractions[k] / total : 1 / 3),
  );
  const corners = [...new Set(particles)].map((p) => cornersOf(cell).indexOf(p));
  return { source: topology.sources.view()[cell], weights, corners };
}
