/**
 * The signed distance to each convex shape, in its own frame. The answer is a probe: (the outward normal, the distance).
 * The whole shape lies behind the plane that a probe describes.
 */
import { Shape } from '../../../components/enums';
import { MIN_DIRECTION_LENGTH, ON_SURFACE_DISTANCE } from '../../tolerances/collide';
import { ColliderRecord } from '../layout/collider';
import { fromTriangle } from '../math/closest';
import {
  add,
  clamp,
  dot,
  greater,
  lane0,
  lane1,
  lane2,
  lane3,
  length,
  lesser,
  mul,
  scale,
  splat,
  sub,
  vector,
  zero,
} from '../math/vector';

// @inline
export function probeOf(normal: v128, distance: f32): v128 {
  return f32x4.replace_lane(normal, 3, distance);
}

// @inline
export function distanceOf(probe: v128): f32 {
  return lane3(probe);
}

/** The probe of a point that lies `away` from the nearest point of a core, which the shape covers by `radius`. */
// @inline
export function probeAway(away: v128, radius: f32): v128 {
  const distance = length(away);
  return probeOf(
    distance > MIN_DIRECTION_LENGTH ? f32x4.div(away, splat(distance)) : vector(0, 1, 0),
    distance - radius,
  );
}

// @inline
function sign(value: f32): f32 {
  return value < 0 ? -1 : 1;
}

export function probeBox(half: v128, p: v128): v128 {
  const away = sub(p, greater(f32x4.neg(half), lesser(half, p)));
  if (dot(away, away) > MIN_DIRECTION_LENGTH * MIN_DIRECTION_LENGTH) return probeAway(away, 0);
  const out = sub(f32x4.abs(p), half);
  if (lane1(out) >= lane0(out) && lane1(out) >= lane2(out)) return f32x4(0, sign(lane1(p)), 0, lane1(out));
  if (lane0(out) >= lane2(out)) return f32x4(sign(lane0(p)), 0, 0, lane0(out));
  return f32x4(0, 0, sign(lane2(p)), lane2(out));
}

function probeCylinder(radius: f32, halfHeight: f32, p: v128): v128 {
  const flat = mul(p, vector(1, 0, 1));
  const across = length(flat);
  const outward = across > MIN_DIRECTION_LENGTH ? f32x4.div(flat, splat(across)) : vector(1, 0, 0);
  const upward = vector(0, sign(lane1(p)), 0);
  const side = across - radius;
  const cap = abs<f32>(lane1(p)) - halfHeight;
  if (side > MIN_DIRECTION_LENGTH && cap > MIN_DIRECTION_LENGTH)
    return probeAway(add(scale(outward, side), scale(upward, cap)), 0);
  return side > cap ? probeOf(outward, side) : probeOf(upward, cap);
}

/** `plane` is (its normal, its distance from the origin). */
// @inline
export function probePlane(plane: v128, p: v128): v128 {
  return probeOf(plane, dot(plane, p) - lane3(plane));
}

/** The four corners of a tetrahedron lie side by side, and so do the faces opposite them. */
// @inline
export function cornerOf(collider: ColliderRecord, index: u32): v128 {
  return v128.load(
    changetype<usize>(collider) + (index & 3) * sizeof<v128>(),
    offsetof<ColliderRecord>('corner0'),
  );
}

// @inline
export function probeFace(collider: ColliderRecord, index: u32, p: v128): v128 {
  const face = v128.load(
    changetype<usize>(collider) + index * sizeof<v128>(),
    offsetof<ColliderRecord>('face0'),
  );
  return probePlane(face, p);
}

function probeTetrahedron(collider: ColliderRecord, p: v128): v128 {
  let highest = probeOf(zero(), -Infinity);
  let nearest = probeOf(zero(), Infinity);
  for (let i: u32 = 0; i < 4; i++) {
    const face = probeFace(collider, i, p);
    if (distanceOf(face) > distanceOf(highest)) highest = face;
    if (!(distanceOf(face) > 0)) continue;
    const probe = probeAway(
      fromTriangle(p, cornerOf(collider, i + 1), cornerOf(collider, i + 2), cornerOf(collider, i + 3)),
      0,
    );
    if (distanceOf(probe) < distanceOf(nearest)) nearest = probe;
  }
  // Right on the surface, the vector to the nearest point is all rounding.
  return distanceOf(highest) > 0 && distanceOf(nearest) > ON_SURFACE_DISTANCE ? nearest : highest;
}

/** The other shapes need a search, and do not lie behind a probe's plane. */
// @inline
export function isConvex(collider: ColliderRecord): bool {
  return collider.shape !== Shape.mesh && collider.shape !== Shape.heightfield;
}

/** Whether it is all the points within its radius of a point or a segment. */
// @inline
export function isRound(collider: ColliderRecord): bool {
  return collider.shape === Shape.sphere || collider.shape === Shape.capsule;
}

/** The y of the nearest of a capsule's balls, to a point at this height and squared distance from its axis. */
// @inline
export function nearestBall(collider: ColliderRecord, height: f32, squared: f32): f32 {
  if (collider.lean !== 0) height += collider.lean * sqrt<f32>(abs<f32>(squared));
  return clamp(height, collider.bottom, collider.top);
}

export function probeCapsule(collider: ColliderRecord, p: v128): v128 {
  const y = nearestBall(collider, lane1(p), lane0(p) * lane0(p) + lane2(p) * lane2(p));
  return probeAway(sub(p, vector(0, y, 0)), collider.midRadius + collider.slope * y);
}

// @inline
export function probeShape(collider: ColliderRecord, p: v128): v128 {
  const shape = collider.shape;
  if (shape === Shape.sphere) return probeAway(p, collider.radius);
  if (shape === Shape.plane) return probeFace(collider, 0, p);
  if (shape === Shape.box) return probeBox(collider.upper, p);
  if (shape === Shape.cylinder) return probeCylinder(collider.radius, lane1(collider.upper), p);
  if (shape === Shape.tetrahedron) return probeTetrahedron(collider, p);
  return probeCapsule(collider, p);
}
