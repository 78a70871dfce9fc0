/** Finds the edges of a body's cells that a triangular blade crosses. */
import { areaVector, AXES, barycentric, dot, minus, tripleAt } from '../../../components/math/vector.js';
import type { Triple } from '../../../components/math/vector.js';
import { edgeKey } from '../../../components/stroke.js';
import type { Incision } from '../../../components/stroke.js';

/** Where a blade's plane goes through the cells. */
export interface Section {
  /** By `edgeKey`, for each edge that the plane crosses: the fraction of the distance along it. */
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

/** `blade` is in the frame of `positions`, and a cell has `stride` corners. */
export function sectionBy(
  blade: readonly Triple[],
  { positions, cells }: Pick<Incision, 'positions' | 'cells'>,
  stride: number,
): Section {
  const section: Section = { crossings: new Map(), severed: [], met: new Set() };
  const normal = areaVector(blade);
  const level = dot(normal, blade[0]);
  const heights = new Float64Array(positions.length / 4);
  for (let p = 0; p < heights.length; p++)
    heights[p] =
      positions[4 * p] * normal[0] +
      positions[4 * p + 1] * normal[1] +
      positions[4 * p + 2] * normal[2] -
      level;

  function crossCell(cell: number): void {
    const weights: Triple[] = [];
    for (let i = 0; i < stride; i++) {
      for (let j = i + 1; j < stride; j++) {
        const [a, b] = [cells[stride * cell + i], cells[stride * cell + j]];
        if (heights[a] < 0 === heights[b] < 0) continue;
        const fraction = heights[a] / (heights[a] - heights[b]);
        const point = tripleAt(positions, 4 * a).map((x, k) => x + fraction * (positions[4 * b + k] - x));
        const within = barycentric(blade, point as Triple);
        weights.push(within);
        section.crossings.set(edgeKey(cell, i, j), fraction);
        if (Math.min(...within) >= 0) section.severed.push(edgeKey(cell, i, j));
      }
    }
    // It misses if it lies wholly outside one of the blade's edges, or beyond one of its corners.
    if (AXES.every((k) => weights.some((w) => w[k] >= 0) && weights.some((w) => w[k] <= 1)))
      section.met.add(cell);
  }

  for (let cell = 0; cell < cells.length / stride; cell++) {
    let below = 0;
    for (let k = 0; k < stride; k++) if (heights[cells[stride * cell + k]] < 0) below++;
    if (below > 0 && below < stride) crossCell(cell);
  }
  return section;
}
