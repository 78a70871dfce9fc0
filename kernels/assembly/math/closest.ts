/** Nearest points on segments and triangles. */
import {
  add,
  addProduct,
  clamp,
  cross,
  div,
  dot,
  greater,
  lane0,
  lane1,
  lane2,
  lesser,
  mul,
  splat,
  spread0,
  spread1,
  spread2,
  squaredLengths,
  sub,
  sum,
  sums,
  TINY,
  vector,
  zero,
} from './vector';

/** The vector from the nearest point of the segment from 0 to `edge`, to p. */
export function fromSegment(p: v128, edge: v128): v128 {
  return addProduct(p, edge, splat(-clamp(dot(p, edge) / (dot(edge, edge) + TINY), 0, 1)));
}

// @inline
function shorter(a: v128, b: v128): v128 {
  return dot(a, a) < dot(b, b) ? a : b;
}

/** The vector from the nearest point of a triangle to p. A triangle with no area counts as its edges. */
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

/** The fraction of each corner in the point of a triangle that is nearest to the origin. */
export function nearestOnTriangle(a: v128, b: v128, c: v128): v128 {
  const ab = sub(b, a);
  const bc = sub(c, b);
  const ca = sub(a, c);
  const normal = cross(ab, bc);
  const areas = sums(mul(cross(b, bc), normal), mul(cross(c, ca), normal), mul(cross(a, ab), normal), zero());
  if (lane0(areas) > 0 && lane1(areas) > 0 && lane2(areas) > 0) return div(areas, splat(sum(areas)));
  const reach = div(
    f32x4.neg(sums(mul(a, ab), mul(b, bc), mul(c, ca), zero())),
    add(squaredLengths(ab, bc, ca, zero()), splat(TINY)),
  );
  const t = lesser(splat(1), greater(zero(), reach));
  const squared = squaredLengths(
    addProduct(a, ab, spread0(t)),
    addProduct(b, bc, spread1(t)),
    addProduct(c, ca, spread2(t)),
    zero(),
  );
  if (lane0(squared) <= lane1(squared) && lane0(squared) <= lane2(squared))
    return vector(1 - lane0(t), lane0(t), 0);
  return lane1(squared) <= lane2(squared)
    ? vector(0, 1 - lane1(t), lane1(t))
    : vector(lane2(t), 0, 1 - lane2(t));
}

/** How far along the segment from p by `edge` it comes nearest to the one from 0 to `segment` (Ericson 2005, 5.1.9). */
// @inline
export function nearestAlong(p: v128, edge: v128, segment: v128): f32 {
  const ee = dot(edge, edge) + TINY;
  const rr = dot(segment, segment) + TINY;
  const er = dot(edge, segment);
  const ep = dot(edge, p);
  const rp = dot(segment, p);
  const normal = cross(edge, segment);
  const free = clamp(dot(cross(segment, p), normal) / (dot(normal, normal) + TINY * TINY), 0, 1);
  const other = (er * free + rp) / rr;
  return other >= 0 && other <= 1 ? free : clamp((er * clamp(other, 0, 1) - ep) / ee, 0, 1);
}
