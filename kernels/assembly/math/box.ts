/** Axis-aligned bounding boxes, each given by its lower and its upper corner. */
import { dot, greater, lesser, sub } from './vector';

/** The squared distance from a point to a box; 0 inside it. */
// @inline
export function squaredToBox(p: v128, lower: v128, upper: v128): f32 {
  const away = sub(p, greater(lower, lesser(upper, p)));
  return dot(away, away);
}

// @inline
export function boxesApart(lower: v128, upper: v128, otherLower: v128, otherUpper: v128): bool {
  return (i32x4.bitmask(v128.or(f32x4.gt(lower, otherUpper), f32x4.gt(otherLower, upper))) & 7) !== 0;
}

/** False for a box that is NaN. */
// @inline
export function boxesOverlap(lower: v128, upper: v128, otherLower: v128, otherUpper: v128): bool {
  return i32x4.all_true(v128.and(f32x4.le(lower, otherUpper), f32x4.le(otherLower, upper)));
}
