/** Symmetric 3 × 3 matrices, four at a time: lists of xx, yy, zz, xy, xz and yz, with one matrix in each lane. */
import { List } from '../memory';
import { determinant, dots } from './lanes';
import { add, greater } from './vector';

/** The greatest sum of magnitudes in a row. No eigenvalue is greater. */
// @inline
export function normOf(m: List<v128>): v128 {
  const xy = f32x4.abs(m[3]);
  const xz = f32x4.abs(m[4]);
  const yz = f32x4.abs(m[5]);
  return greater(greater(add(m[0], add(xy, xz)), add(m[1], add(xy, yz))), add(m[2], add(xz, yz)));
}

/** tr (a b). */
export function traceOfProduct(a: List<v128>, b: List<v128>): v128 {
  const off = dots(a[3], a[4], a[5], b[3], b[4], b[5]);
  return add(dots(a[0], a[1], a[2], b[0], b[1], b[2]), add(off, off));
}

/** Writes the adjugate, which is the inverse times the determinant, and returns the determinant. */
export function adjugate(m: List<v128>, out: List<v128>): v128 {
  out[0] = determinant(m[1], m[2], m[5], m[5]);
  out[1] = determinant(m[0], m[2], m[4], m[4]);
  out[2] = determinant(m[0], m[1], m[3], m[3]);
  out[3] = determinant(m[4], m[5], m[3], m[2]);
  out[4] = determinant(m[3], m[5], m[4], m[1]);
  out[5] = determinant(m[3], m[4], m[0], m[5]);
  return dots(m[0], m[3], m[4], out[0], out[3], out[4]);
}
