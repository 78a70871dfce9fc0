/** Quaternions, as (x, y, z, w). */
import { add, addProduct, cross, div, dot, lane3, mul, scale, splat, spread3, vector, xyz } from './vector';

/** q v q⁻¹. */
export function rotate(q: v128, v: v128): v128 {
  const axis = xyz(q);
  const twice = scale(cross(axis, v), 2);
  return add(addProduct(v, twice, spread3(q)), cross(axis, twice));
}

/** A column of a rotation's matrix, which is the cheaper way to turn many vectors. */
export function axisOf(q: v128, axis: u32): v128 {
  return rotate(q, vector(f32(axis === 0), f32(axis === 1), f32(axis === 2)));
}

// @inline
export function conjugate(q: v128): v128 {
  return mul(q, f32x4(-1, -1, -1, 1));
}

export function unitQuaternion(q: v128): v128 {
  return div(q, splat(sqrt<f32>(dot(q, q) + lane3(q) * lane3(q))));
}

/** The rotation b, and then a. */
export function multiplyRotations(a: v128, b: v128): v128 {
  const axis = addProduct(addProduct(cross(a, b), a, spread3(b)), b, spread3(a));
  return f32x4.replace_lane(axis, 3, lane3(a) * lane3(b) - dot(a, b));
}
