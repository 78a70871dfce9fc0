/** A body's inertia as if it were rigid, for telling a turn of the whole from a change of shape. */
import { cross, dot, lane0, lane1, lane2, mul, scale, splat, sub, vector, zero } from './vector';

/** I⁻¹ `twist`, given the rows of Σ m r rᵀ. Zero for a body that lies along a line. */
export function turnFrom(twist: v128, x: v128, y: v128, z: v128): v128 {
  // The inertia tensor over its own scale, which keeps the determinant inside the range of floats.
  const trace = lane0(x) + lane1(y) + lane2(z);
  const unit = splat(1 / trace);
  x = sub(vector(1, 0, 0), mul(x, unit));
  y = sub(vector(0, 1, 0), mul(y, unit));
  z = sub(vector(0, 0, 1), mul(z, unit));
  const determinant = dot(x, cross(y, z));
  if (!(determinant > 1e-6)) return zero();
  return scale(
    vector(dot(twist, cross(y, z)), dot(twist, cross(z, x)), dot(twist, cross(x, y))),
    1 / (determinant * trace),
  );
}
