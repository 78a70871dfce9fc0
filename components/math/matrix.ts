/**
 * 4 × 4 transforms as 16 numbers, with the axes at 0, 4 and 8 and the translation at 12: the order of WebGL, Babylon and
 * three.js. A result has the precision of its first argument, so that it agrees with the renderer's own arithmetic.
 */
import type { Quadruple } from './quaternion.js';
import { tripleAt, type Triple } from './vector.js';

export type Mat4 = ArrayLike<number>;
export type MutableMat4 = Float32Array | Float64Array;

export const IDENTITY: Mat4 = [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1];

/** Allocates a matrix of zeros with the precision of `m`. */
export const matrixLike = (m: Mat4): MutableMat4 =>
  m instanceof Float32Array ? new Float32Array(16) : new Float64Array(16);

export const translationOf = (m: Mat4): Triple => tripleAt(m, 12);

export function withoutTranslation(m: Mat4): MutableMat4 {
  const out = matrixLike(m);
  for (let i = 0; i < 12; i++) out[i] = m[i];
  out[15] = m[15];
  return out;
}

/** Writes the transform that applies `first`, which starts at `at`, and then `second`, to `out` at `at`. */
export function multiply(
  first: Mat4,
  second: Mat4,
  out: MutableMat4 = matrixLike(first),
  at: number = 0,
): MutableMat4 {
  for (let row = at; row < at + 16; row += 4) {
    const x = first[row];
    const y = first[row + 1];
    const z = first[row + 2];
    const w = first[row + 3];
    out[row] = x * second[0] + y * second[4] + z * second[8] + w * second[12];
    out[row + 1] = x * second[1] + y * second[5] + z * second[9] + w * second[13];
    out[row + 2] = x * second[2] + y * second[6] + z * second[10] + w * second[14];
    out[row + 3] = x * second[3] + y * second[7] + z * second[11] + w * second[15];
  }
  return out;
}

/** Of an affine transform, as every world matrix is. */
export function determinant(m: Mat4): number {
  return (
    m[0] * (m[5] * m[10] - m[6] * m[9]) -
    m[1] * (m[4] * m[10] - m[6] * m[8]) +
    m[2] * (m[4] * m[9] - m[5] * m[8])
  );
}

/** Inverts an affine transform. A singular one is copied unchanged. `out` must not be `m`. */
export function invert(m: Mat4, out: MutableMat4 = matrixLike(m)): MutableMat4 {
  const det = determinant(m);
  if (det === 0) {
    out.set(m);
    return out;
  }
  for (let k = 0; k < 3; k++) {
    // Column k of the inverse is the cross product of the other two axes.
    const a = 4 * ((k + 1) % 3);
    const b = 4 * ((k + 2) % 3);
    const x = (m[a + 1] * m[b + 2] - m[a + 2] * m[b + 1]) / det;
    const y = (m[a + 2] * m[b] - m[a] * m[b + 2]) / det;
    const z = (m[a] * m[b + 1] - m[a + 1] * m[b]) / det;
    out[k] = x;
    out[4 + k] = y;
    out[8 + k] = z;
    out[12 + k] = -(m[12] * x + m[13] * y + m[14] * z);
    out[4 * k + 3] = 0;
  }
  out[15] = 1;
  return out;
}

export function transpose(m: Mat4): MutableMat4 {
  return matrixLike(m).map((_, i) => m[4 * (i & 3) + (i >> 2)]);
}

/** Writes a rotation followed by a translation. */
export function compose(q: Quadruple, position: Triple, out: MutableMat4): MutableMat4 {
  const x = q[0];
  const y = q[1];
  const z = q[2];
  const w = q[3];
  out[0] = 1 - 2 * (y * y + z * z);
  out[1] = 2 * (x * y + w * z);
  out[2] = 2 * (x * z - w * y);
  out[4] = 2 * (x * y - w * z);
  out[5] = 1 - 2 * (x * x + z * z);
  out[6] = 2 * (y * z + w * x);
  out[8] = 2 * (x * z + w * y);
  out[9] = 2 * (y * z - w * x);
  out[10] = 1 - 2 * (x * x + y * y);
  out[3] = out[7] = out[11] = 0;
  for (let k = 0; k < 3; k++) out[12 + k] = position[k];
  out[15] = 1;
  return out;
}

/** The quaternion of a matrix whose axes are orthonormal. It divides by the largest component, for precision. */
export function quaternionFromMatrix(m: Mat4): Quadruple {
  const trace = m[0] + m[5] + m[10];
  if (trace > 0) {
    const s = 0.5 / Math.sqrt(trace + 1);
    return [(m[6] - m[9]) * s, (m[8] - m[2]) * s, (m[1] - m[4]) * s, 0.25 / s];
  }
  if (m[0] > m[5] && m[0] > m[10]) {
    const s = 2 * Math.sqrt(1 + m[0] - m[5] - m[10]);
    return [0.25 * s, (m[4] + m[1]) / s, (m[8] + m[2]) / s, (m[6] - m[9]) / s];
  }
  if (m[5] > m[10]) {
    const s = 2 * Math.sqrt(1 + m[5] - m[0] - m[10]);
    return [(m[4] + m[1]) / s, 0.25 * s, (m[9] + m[6]) / s, (m[8] - m[2]) / s];
  }
  const s = 2 * Math.sqrt(1 + m[10] - m[0] - m[5]);
  return [(m[8] + m[2]) / s, (m[9] + m[6]) / s, 0.25 * s, (m[1] - m[4]) / s];
}

/** Ignores the translation. */
export const transformDirection = (v: Triple, m: Mat4): Triple => [
  v[0] * m[0] + v[1] * m[4] + v[2] * m[8],
  v[0] * m[1] + v[1] * m[5] + v[2] * m[9],
  v[0] * m[2] + v[1] * m[6] + v[2] * m[10],
];

export function transformPoint(v: Triple, m: Mat4): Triple {
  const point = transformDirection(v, m);
  const scale = 1 / (v[0] * m[3] + v[1] * m[7] + v[2] * m[11] + m[15]);
  for (let k = 0; k < 3; k++) point[k] = (point[k] + m[12 + k]) * scale;
  return point;
}
