/** Nearest points on segments and triangles. */
import { addProduct, cross, dot, splat, sub, TINY } from '../vector';

// @inline
export function clamp(value: f32, least: f32, most: f32): f32 {
  return value > least ? (value < most ? value : most) : least;
}

/** The way from the nearest point of the segment from 0 to `edge`, to p. */
// @inline
function fromSegment(p: v128, edge: v128): v128 {
  return addProduct(p, edge, splat(-clamp(dot(p, edge) / (dot(edge, edge) + TINY), 0, 1)));
}

// @inline
function shorter(a: v128, b: v128): v128 {
  return dot(a, a) < dot(b, b) ? a : b;
}

/** The way from the nearest point of a triangle to p. A triangle with no area counts as its edges. */
export function fromTriangle(p: v128, a: v128, b: v128, c: v128): v128 {
  const ab = sub(b, a);
  const bc = sub(c, b);
  const ca = sub(a, c);
  const pa = sub(p, a);
  const pb = sub(p, b);
  const pc = sub(p, c);
  const normal = cross(ab, bc);
  if (dot(cross(normal, ab), pa) > 0 && dot(cross(normal, bc), pb) > 0 && dot(cross(normal, ca), pc) > 0)
    return f32x4.mul(normal, splat(dot(normal, pa) / dot(normal, normal)));
  return shorter(shorter(fromSegment(pa, ab), fromSegment(pb, bc)), fromSegment(pc, ca));
}
