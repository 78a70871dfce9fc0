/** Finds the edges of a body's cells that a triangular blade crosses. */
import { areaVector, AXES, cross, dot, minus, times } from '../../../components/math/vector.js';
import type { Triple } from '../../../components/math/vector.js';
import { edgeKey } from '../../../components/stroke.js';
import type { Incision } from '../../../components/stroke.js';

/** Where a blade's plane goes through the cells. */
export interface Section {
  /** The `edgeKey` of each edge that the plane crosses, and the fraction of the distance along it. */
  readonly crossings: [key: number, fraction: number][];
  /** Those that the blade itself crosses. */
  readonly severed: [key: number, fraction: number][];
  /** The cells whose section overlaps the blade. */
  readonly met: Set<number>;
}

/** A triangle with no area, as from a pointer that has not moved, cuts nothing. */
export function hasArea(blade: readonly Triple[]): boolean {
  const [ab, ac, normal] = [minus(blade[1], blade[0]), minus(blade[2], blade[0]), areaVector(blade)];
  return dot(normal, normal) > 1e-24 * dot(ab, ab) * dot(ac, ac);
}

/** The function gradient · (x − origin), as the gradient and its level at the origin. */
const linear = (gradient: Triple, origin: Triple): Float64Array =>
  Float64Array.of(...gradient, dot(gradient, origin));

const valueAt = (field: Float64Array, positions: Float32Array, p: number): number =>
  positions[4 * p] * field[0] + positions[4 * p + 1] * field[1] + positions[4 * p + 2] * field[2] - field[3];

/** The cells that have corners on both sides of a plane. */
function cellsAcross(
  plane: Float64Array,
  positions: Float32Array,
  cells: Uint32Array,
  stride: number,
): number[] {
  const below = new Uint8Array(positions.length / 4);
  for (let p = 0; p < below.length; p++) if (valueAt(plane, positions, p) < 0) below[p] = 1;
  const across: number[] = [];
  for (let first = 0; first < cells.length; first += stride) {
    // With 2, 3 or 4 corners, these three take in all but the last.
    const count = below[cells[first]] + below[cells[first + 1]] + below[cells[first + stride - 2]];
    if (count !== 3 * below[cells[first + stride - 1]]) across.push(first / stride);
  }
  return across;
}

/** Two bits for each of the blade's corners: that some point has a weight of at least 0 for it, and that some has at most 1. */
const OVERLAPS = 0b111111;
const NONE_NEGATIVE = 0b010101;

/** `blade` is in the frame of `positions`, and a cell has `stride` corners. */
export function sectionBy(
  blade: readonly Triple[],
  { positions, cells }: Pick<Incision, 'positions' | 'cells'>,
  stride: number,
): Section {
  const section: Section = { crossings: [], severed: [], met: new Set() };
  const normal = areaVector(blade);
  const plane = linear(normal, blade[0]);
  // A point's barycentric weights in the blade are linear in its position.
  const weights = AXES.map((k) => {
    const [from, to] = [blade[(k + 1) % 3], blade[(k + 2) % 3]];
    return linear(times(cross(normal, minus(to, from)), 1 / dot(normal, normal)), from);
  });
  for (const cell of cellsAcross(plane, positions, cells, stride)) {
    let seen = 0;
    for (let i = 0; i < stride; i++) {
      const a = cells[stride * cell + i];
      const height = valueAt(plane, positions, a);
      for (let j = i + 1; j < stride; j++) {
        const b = cells[stride * cell + j];
        const other = valueAt(plane, positions, b);
        if (height < 0 === other < 0) continue;
        const fraction = height / (height - other);
        let bits = 0;
        for (let k = 0; k < 3; k++) {
          const atA = valueAt(weights[k], positions, a);
          const weight = atA + fraction * (valueAt(weights[k], positions, b) - atA);
          bits |= (Number(weight >= 0) + 2 * Number(weight <= 1)) << (2 * k);
        }
        seen |= bits;
        const crossing: [number, number] = [edgeKey(cell, i, j), fraction];
        section.crossings.push(crossing);
        if ((bits & NONE_NEGATIVE) === NONE_NEGATIVE) section.severed.push(crossing);
      }
    }
    // It misses if it lies wholly outside one of the blade's edges, or beyond one of its corners.
    if (seen === OVERLAPS) section.met.add(cell);
  }
  return section;
}
