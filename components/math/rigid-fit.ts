/** The rigid transform that best fits one set of points to another (Horn 1987). */
import { rotated } from './quaternion.js';
import type { Quadruple } from './quaternion.js';
import { minus } from './vector.js';
import type { Triple } from './vector.js';

/** Raises the matrix to the power 2²⁰, which finds the twist of something 300 times as long as it is wide. */
const SQUARINGS = 20;

/**
 * The dominant eigenvector of Horn's matrix, for the 3 × 3 sums s = Σ m a bᵀ. Where many rotations fit equally well, as
 * for points on a line, it is the least of them.
 */
export function bestRotation([xx, xy, xz, yx, yy, yz, zx, zy, zz]: Float64Array): Quadruple {
  let n = [
    [xx - yy - zz, xy + yx, zx + xz, yz - zy],
    [xy + yx, yy - xx - zz, yz + zy, zx - xz],
    [zx + xz, yz + zy, zz - xx - yy, xy - yx],
    [yz - zy, zx - xz, xy - yx, xx + yy + zz],
  ];
  const dot = (a: number[], b: number[]): number => a[0] * b[0] + a[1] * b[1] + a[2] * b[2] + a[3] * b[3];
  // No eigenvalue is larger than this norm, so adding it makes them all positive.
  const size = Math.sqrt(n.reduce((sum, row) => sum + dot(row, row), 0)) || 1;
  n = n.map((row, i) => row.map((entry, j) => entry / size + Number(i === j)));
  for (let round = 0; round < SQUARINGS; round++) {
    const rows = n;
    const trace = rows.reduce((sum, row) => sum + dot(row, row), 0);
    n = rows.map((row) => rows.map((other) => dot(row, other) / trace));
  }
  const column = n[3][3] > 1e-4 ? n[3] : n[[0, 1, 2].reduce((a, b) => (n[b][b] > n[a][a] ? b : a))];
  const length = Math.sqrt(dot(column, column));
  return column.map((part) => part / length) as Quadruple;
}

/** `from` and `to` hold x, y, z, 0 of each point. `center` is that of the weighted points of `to`. */
export function fitRigidly(
  from: Float32Array,
  to: Float32Array,
  weights: ArrayLike<number>,
): { position: Triple; rotation: Quadruple; center: Triple } {
  const start: Triple = [0, 0, 0];
  const center: Triple = [0, 0, 0];
  let total = 0;
  for (let p = 0; p < weights.length; p++) total += weights[p];
  for (let p = 0; p < weights.length; p++) {
    for (let k = 0; k < 3 && weights[p] > 0; k++) {
      start[k] += (weights[p] / total) * from[4 * p + k];
      center[k] += (weights[p] / total) * to[4 * p + k];
    }
  }
  const sums = new Float64Array(9);
  for (let p = 0; p < weights.length; p++) {
    for (let i = 0; i < 3 && weights[p] > 0; i++) {
      const arm = weights[p] * (from[4 * p + i] - start[i]);
      for (let j = 0; j < 3; j++) sums[3 * i + j] += arm * (to[4 * p + j] - center[j]);
    }
  }
  const rotation = bestRotation(sums);
  return { position: minus(center, rotated(start, rotation)), rotation, center };
}
