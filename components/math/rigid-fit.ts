/** The rigid transform that best fits one set of points to another (Horn 1987). */
import { rotated } from './quaternion.js';
import type { Quadruple } from './quaternion.js';
import { minus } from './vector.js';
import type { Triple } from './vector.js';

/** Raises the matrix to the power 2²⁰, which finds the twist of something 300 times as long as it is wide. */
const SQUARINGS = 20;

/** Of the rows of a 4 × 4 matrix that start at a and b. */
const dotRows = (n: number[], a: number, b: number): number =>
  n[a] * n[b] + n[a + 1] * n[b + 1] + n[a + 2] * n[b + 2] + n[a + 3] * n[b + 3];
const squaredNorm = (n: number[]): number =>
  dotRows(n, 0, 0) + dotRows(n, 4, 4) + dotRows(n, 8, 8) + dotRows(n, 12, 12);

/**
 * The dominant eigenvector of Horn's matrix, for the 3 × 3 sums s = Σ m a bᵀ. Where many rotations fit equally well, as
 * for points on a line, it is the least of them.
 */
export function bestRotation([xx, xy, xz, yx, yy, yz, zx, zy, zz]: Float64Array): Quadruple {
  // prettier-ignore
  let n = [
    xx - yy - zz, xy + yx, zx + xz, yz - zy,
    xy + yx, yy - xx - zz, yz + zy, zx - xz,
    zx + xz, yz + zy, zz - xx - yy, xy - yx,
    yz - zy, zx - xz, xy - yx, xx + yy + zz,
  ];
  // No eigenvalue is larger than this norm, so adding it makes them all positive.
  const size = Math.sqrt(squaredNorm(n)) || 1;
  for (let i = 0; i < 16; i++) n[i] = n[i] / size + Number(i % 5 === 0);
  let squared = n.slice();
  for (let round = 0; round < SQUARINGS; round++) {
    const trace = squaredNorm(n);
    for (let i = 0; i < 16; i++) squared[i] = dotRows(n, i & 12, 4 * (i & 3)) / trace;
    [n, squared] = [squared, n];
  }
  const row = 4 * (n[15] > 1e-4 ? 3 : [0, 1, 2].reduce((a, b) => (n[5 * b] > n[5 * a] ? b : a)));
  const length = Math.sqrt(dotRows(n, row, row));
  return n.slice(row, row + 4).map((part) => part / length) as Quadruple;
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
  const points: number[] = [];
  for (let p = 0; p < weights.length; p++) if (weights[p] > 0) points.push(p);
  for (const p of points) total += weights[p];
  for (const p of points) {
    for (let k = 0; k < 3; k++) {
      start[k] += (weights[p] / total) * from[4 * p + k];
      center[k] += (weights[p] / total) * to[4 * p + k];
    }
  }
  const sums = new Float64Array(9);
  for (const p of points) {
    for (let i = 0; i < 3; i++) {
      const arm = weights[p] * (from[4 * p + i] - start[i]);
      for (let j = 0; j < 3; j++) sums[3 * i + j] += arm * (to[4 * p + j] - center[j]);
    }
  }
  const rotation = bestRotation(sums);
  return { position: minus(center, rotated(start, rotation)), rotation, center };
}
