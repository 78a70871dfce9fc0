/**
 * Strain gauges along the grain of a sheet of irregular triangles. Its edges run in every direction, so their lengths would
 * count the fabric's shear as stretch.
 */
import type { SurfaceMesh } from '../src/index.js';
import { area, distance } from './geometry.js';

/** A gauge's length, in cells of the grid. Over fewer, it would read the play of single vertices. */
const GAUGE_CELLS = 4;

/** Returns what reads the gauges: how far each is stretched, in %. One that a fold shortens reads 0. */
export function placeGauges(
  grain: SurfaceMesh,
  positions: Float32Array,
  triangles: number[][],
): (now: Float32Array) => number[] {
  const [columns, rows] = grain.points ?? [0, 0];
  const count = columns * rows;
  const both = [...positions, ...Array.from(grain.positions)];
  const near = Array.from({ length: count }, (): number[][] => []);
  for (const triangle of triangles) for (const corner of triangle) near[corner].push(triangle);
  // A point of the grid lies in a triangle round the vertex that it became, or just outside one. Its three parts of that
  // triangle then have the least area to spare.
  const places = near.map((candidates, p) => {
    const placed = candidates.map((corners) => {
      const parts = corners.map((_, k) => area(both, count + p, corners[(k + 1) % 3], corners[(k + 2) % 3]));
      const sum = parts[0] + parts[1] + parts[2];
      return {
        corners,
        weights: parts.map((part) => part / sum),
        spare: sum - area(both, corners[0], corners[1], corners[2]),
      };
    });
    return placed.reduce((best, next) => (next.spare < best.spare ? next : best));
  });
  const gauges: [number, number][] = [];
  for (let p = 0; p < count; p++) {
    if ((p % columns) + GAUGE_CELLS < columns) gauges.push([p, p + GAUGE_CELLS]);
    if (p + GAUGE_CELLS * columns < count) gauges.push([p, p + GAUGE_CELLS * columns]);
  }
  const lengthsIn = (points: Float32Array): number[] => {
    const marks = new Float64Array(3 * count);
    places.forEach(({ corners, weights }, p) => {
      for (let i = 0; i < 9; i++)
        marks[3 * p + (i % 3)] +=
          weights[Math.floor(i / 3)] * points[3 * corners[Math.floor(i / 3)] + (i % 3)];
    });
    return gauges.map(([a, b]) => distance(marks, a, b));
  };
  const atRest = lengthsIn(positions);
  return (now) => lengthsIn(now).map((length, i) => 100 * Math.max(0, length / atRest[i] - 1));
}
