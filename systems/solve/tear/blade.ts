/** Hands a shape and some triangular blades to the kernels that find where they cross: see kernels/assembly/solve/cut/. */
import { areaVector, AXES, cross, dot, minus, times } from '../../../components/math/vector.js';
import type { Triple } from '../../../components/math/vector.js';
import type { Incision } from '../../../components/stroke.js';
import { CutRecord } from '../../../kernels/generated/records.js';
import { wordsAt } from '../../bodies/columns.js';
import type { BodyState } from '../../runtime/records.js';
import type { State } from '../../runtime/state.js';

/** A triangle with no area, as from a pointer that has not moved, cuts nothing. */
export function hasArea(blade: readonly Triple[]): boolean {
  const [ab, ac, normal] = [minus(blade[1], blade[0]), minus(blade[2], blade[0]), areaVector(blade)];
  return dot(normal, normal) > 1e-24 * dot(ab, ab) * dot(ac, ac);
}

/** See `CutRecord.blade`. */
function fieldsOf(blade: readonly Triple[]): Float64Array {
  const normal = areaVector(blade);
  const fields = [...normal, dot(normal, blade[0])];
  for (const k of AXES) {
    const [from, to] = [blade[(k + 1) % 3], blade[(k + 2) % 3]];
    const gradient = times(cross(normal, minus(to, from)), 1 / dot(normal, normal));
    fields.push(...gradient, dot(gradient, from));
  }
  return new Float64Array(fields);
}

/** Copies a list into the heap for as long as the cut lasts, and returns its address. The list must be no view of the heap. */
export function copyIn({ heap, address }: CutRecord, list: ArrayBufferView): number {
  const copy = heap.take(list.byteLength, list.byteLength, address);
  heap.u8.set(new Uint8Array(list.buffer, list.byteOffset, list.byteLength), copy);
  return copy;
}

/** Takes blades through an incision's shape, or through the body as it is now, and gives the cut to `use`. They are in that shape's frame. */
export function withCut<Result>(
  state: State,
  { record, topology }: BodyState,
  incision: Incision | undefined,
  blades: readonly (readonly Triple[])[],
  use: (cut: CutRecord) => Result,
): Result {
  const { heap, kernels, elements } = state;
  const cut = new CutRecord(heap, heap.allocate(CutRecord.BYTES));
  cut.corners = topology.mesh.cellStride;
  cut.cellCount = topology.sources.length;
  if (incision) {
    cut.particleCount = incision.positions.length / 4;
    cut.crossingCount = incision.edges.length;
    cut.positions = copyIn(cut, incision.positions);
    cut.rest = copyIn(cut, incision.rest);
    cut.cells = copyIn(cut, incision.cells);
    cut.edges = copyIn(cut, incision.edges);
    cut.fractions = copyIn(cut, incision.shares);
  } else {
    cut.particleCount = topology.particleCount;
    cut.positions = elements.addressOf('position', topology.firstParticle);
    cut.cells = record.topology.cells;
  }
  kernels.beginCut(cut.address);
  for (const blade of blades) {
    cut.blade = copyIn(cut, fieldsOf(blade));
    kernels.crossCells(cut.address);
  }
  const result = use(cut);
  heap.free(cut.address);
  return result;
}

/** The edges that are severed so far. */
export function crossingsOf(state: State, cut: CutRecord): Pick<Incision, 'edges' | 'shares'> {
  state.kernels.listCrossings(cut.address);
  return {
    edges: wordsAt(state, cut.edges, cut.crossingCount).slice(),
    shares: state.heap.f64.slice(cut.fractions >>> 3, (cut.fractions >>> 3) + cut.crossingCount),
  };
}
