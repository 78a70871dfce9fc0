/** Irregular triangles, for comparing with a grid. */
import type { SurfaceMesh } from '../src/index.js';
import { seeded } from './maths.js';

/** How far a point is moved at random, in cells. With the stagger, that keeps every triangle the right way up. */
const JITTER = 0.22;

/**
 * A flat grid's sheet, as irregular triangles. Every other row is staggered by half a cell, and each point is then moved at
 * random. The points keep their numbers, and those on a border or in one of the `straight` rows stay on that line.
 */
export function irregular(regular: SurfaceMesh, straight: number[] = []): SurfaceMesh {
  const [columns, rows] = regular.points ?? [0, 0];
  const random = seeded(columns * rows);
  const moves = Array.from({ length: columns * rows }, (_, p) => {
    const [column, row] = [p % columns, Math.floor(p / columns)];
    const across = column % (columns - 1) && (row % 2) / 2 - 0.25 + JITTER * (2 * random() - 1);
    const along = row % (rows - 1) && !straight.includes(row) ? JITTER * (2 * random() - 1) : 0;
    return [across, along];
  });
  const moved = (values: ArrayLike<number>, width: number): number[] =>
    Array.from(values, (value, i) => {
      const [[across, along], k] = [moves[Math.floor(i / width)], i % width];
      return (
        value + across * (values[width + k] - values[k]) + along * (values[width * columns + k] - values[k])
      );
    });
  const positions = moved(regular.positions, 3);
  const gap = (p: number, q: number, k: number): number => positions[3 * p + k] - positions[3 * q + k];
  const square = (p: number, q: number): number =>
    [0, 1, 2].reduce((sum, k) => sum + gap(p, q, k) * gap(p, q, k), 0);
  const indices: number[] = [];
  for (let a = 0; a < columns * (rows - 1); a++) {
    const [b, c, d] = [a + 1, a + columns + 1, a + columns];
    if (b % columns === 0) continue;
    indices.push(...(square(a, c) < square(b, d) ? [a, b, c, a, c, d] : [a, b, d, b, c, d]));
  }
  return { positions, indices, uvs: regular.uvs && moved(regular.uvs, 2) };
}
