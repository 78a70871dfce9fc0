/** Finds the edges of a body's cells that a triangular blade crosses. */
import { areaVector, AXES, cross, dot, minus, times } from '../../../components/math/vector.js';
import type { Triple } from '../../../components/math/vector.js';
import { edgeKey } from '../../../components/stroke.js';
import type { Incision } from '../../../components/stroke.js';

/** Where a blade's plane goes through the cells. */
export interface Section {
  /** By `edgeKey`, for each edge that the plane crosses: the fraction of the distance along it. Empty if no cell is met. */
  readonly crossings: Map<number, number>;
  /** The keys of the edges that the blade itself crosses. */
  readonly severed: number[];
  /** The cells whose section overlaps the blade. */
  readonly met: Set<number>;
}

/** A triangle with no area, as from a pointer that has not moved, cuts nothing. */
export function hasArea(blade: readonly Triple[]): boolean {
  const [ab, ac, normal] = [minus(blade[1], blade[0]), minus(blade[2], blade[0]), areaVector(blade)];
  return dot(normal, normal) > 1e-24 * dot(ab, ab) * dot(ac, ac);
}

/** gradient · (x − origin) at each point x. */
function linearField(positions: Float32Array, gradient: Triple, origin: Triple): Float64Array {
  const [x, y, z] = gradient;
  const level = dot(gradient, origin);
  const values = new Float64Array(positions.length / 4);
  for (let p = 0; p < values.length; p++)
    values[p] = positions[4 * p] * x + positions[4 * p + 1] * y + positions[4 * p + 2] * z - level;
  return values;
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
  const section: Section = { crossings: new Map(), severed: [], met: new Set() };
  const normal = areaVector(blade);
  const heights = linearField(positions, normal, blade[0]);
  // A point's barycentric weights in the blade are linear in its position.
  const weights = AXES.map((k) => {
    const [from, to] = [blade[(k + 1) % 3], blade[(k + 2) % 3]];
    return linearField(positions, times(cross(normal, minus(to, from)), 1 / dot(normal, normal)), from);
  });
  const keys: number[] = [];
  const fractions: number[] = [];
  for (let cell = 0, first = 0; first < cells.length; cell++, first += stride) {
    let below = 0;
    for (let k = first; k < first + stride; k++) if (heights[cells[k]] < 0) below++;
    if (below === 0 || below === stride) continue;
    let seen = 0;
    for (let i = 0; i < stride; i++) {
      for (let j = i + 1; j < stride; j++) {
        const a = cells[first + i];
        const b = cells[first + j];
        if (heights[a] < 0 === heights[b] < 0) continue;
        const fraction = heights[a] / (heights[a] - heights[b]);
        let bits = 0;
        for (let k = 0; k < 3; k++) {
          const weight = weights[k][a] + fraction * (weights[k][b] - weights[k][a]);
          bits |= (Number(weight >= 0) + 2 * Number(weight <= 1)) << (2 * k);
        }
        seen |= bits;
        keys.push(edgeKey(cell, i, j));
        fractions.push(fraction);
        if ((bits & NONE_NEGATIVE) === NONE_NEGATIVE) section.severed.push(edgeKey(cell, i, j));
      }
    }
    // It misses if it lies wholly outside one of the blade's edges, or beyond one of its corners.
    if (seen === OVERLAPS) section.met.add(cell);
  }
  if (section.met.size + section.severed.length > 0)
    keys.forEach((key, i) => section.crossings.set(key, fractions[i]));
  return section;
}
