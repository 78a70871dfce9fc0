/**
 * The direction that best separates two convex pieces. Along any unit n from b to a, they are at least
 * d(n) = min n·a − max n·b apart, and the greatest d(n) is their distance, or minus their depth if they overlap. So every
 * method here only proposes directions, and one that rounding has misled loses to a better one.
 */
import { Shape } from '../../../../components/enums';
import {
  MAX_DISTANCE_ITERATIONS,
  MAX_OVERLAP_REFINEMENTS,
  RIGID_DEEP_OVERLAP,
  RIGID_GAP,
  RIGID_PRECISION,
  RIGID_SLOP,
} from '../../../tolerances/rigid';
import { RigidSearch } from '../../layout/rigid';
import { fromTriangle, nearestOnTriangle } from '../../math/closest';
import { rotate } from '../../math/quaternion';
import {
  add,
  addProduct,
  cross,
  dot,
  lane0,
  lane1,
  lane2,
  length,
  normalize,
  scale,
  splat,
  sub,
  TINY,
  transform,
  vector,
  xyz,
} from '../../math/vector';
import { distanceOf, isConvex, probeAway, probeShape } from '../shapes';
import { axisOf, normalOf, support, toLocal, toWorld } from './piece';

/** Takes a unit direction as the normal if it separates the pieces better, by more than `lead` in m. */
function propose(search: RigidSearch, normal: v128, lead: f32): void {
  const distance = dot(normal, sub(support(search.a, f32x4.neg(normal)), support(search.b, normal)));
  if (!(distance > search.distance + lead && dot(normal, normal) > 0.5)) return;
  search.normal = normal;
  search.distance = distance;
}

/** The point of a triangle with these weights, made square to the face or edge that it lies on: a plain sum is too coarse. */
function nearestPoint(p: v128, q: v128, r: v128, weights: v128): v128 {
  const point = transform(p, q, r, weights);
  if (lane0(weights) > 0 && lane1(weights) > 0 && lane2(weights) > 0) {
    const normal = normalize(cross(sub(q, p), sub(r, p)));
    return scale(normal, dot(normal, point));
  }
  if (max(max(lane0(weights), lane1(weights)), lane2(weights)) === 1) return point;
  const edge = lane0(weights) === 0 ? sub(r, q) : lane1(weights) === 0 ? sub(r, p) : sub(q, p);
  return addProduct(point, edge, splat(-dot(point, edge) / (dot(edge, edge) + TINY)));
}

/**
 * Gilbert, Johnson and Keerthi's search (1988), with a moved by `offset`. It keeps a triangle p, q, r of the Minkowski
 * difference, proposes the direction of its nearest point, and sets the `witness`. It stops once the pieces are known to be
 * farther apart than `range`. Returns an upper bound of the distance.
 */
function descend(search: RigidSearch, offset: v128, range: f32): f32 {
  let normal = search.normal;
  // The triangle's corners, and the points of a that they come from.
  let p = normal;
  let q = normal;
  let r = normal;
  let pa = normal;
  let qa = normal;
  let ra = normal;
  let bound: f32 = Infinity;
  for (let iteration = 0; iteration < MAX_DISTANCE_ITERATIONS; iteration++) {
    const onA = support(search.a, f32x4.neg(normal));
    const difference = sub(onA, support(search.b, normal));
    const distance = dot(normal, difference);
    if (distance > search.distance) {
      search.normal = normal;
      search.distance = distance;
    }
    const w = add(difference, offset);
    if (distance > range || bound - dot(normal, w) < RIGID_PRECISION) break;
    if (iteration === 0) {
      p = q = r = w;
      search.witness = pa = qa = ra = onA;
      normal = normalize(w);
      bound = length(w);
    } else {
      // The new point replaces the corner for which the triangle comes nearest. Each turn moves the next corner to p.
      let best = -1;
      for (let k = 0; k < 3 || best >= 0; k++) {
        if (k < 3) {
          const weights = nearestOnTriangle(w, q, r);
          const nearest = nearestPoint(w, q, r, weights);
          if (length(nearest) < bound) {
            best = k;
            bound = length(nearest);
            normal = normalize(nearest);
            search.witness = transform(onA, qa, ra, weights);
          }
        } else if (k === 3 + best) {
          p = w;
          pa = onA;
          break;
        }
        const first = p;
        const firstA = pa;
        p = q;
        q = r;
        r = first;
        pa = qa;
        qa = ra;
        ra = firstA;
      }
      if (best < 0) break;
    }
    if (!(bound > RIGID_PRECISION)) break;
  }
  return bound;
}

/** Proposes the normals of the pieces' faces, and the directions across an axis of each, as the separating axis test does. */
function proposeAxes(search: RigidSearch): void {
  for (let k: u32 = 0; k < 24; k++) {
    const axis = normalize(
      k < 8
        ? axisOf(k & 1 ? search.a : search.b, k >> 1)
        : cross(axisOf(search.a, k & 3), axisOf(search.b, (k >> 2) & 3)),
    );
    propose(search, axis, 0);
    propose(search, f32x4.neg(axis), 0);
  }
}

/** A triangle's unit normal: upwards for ground, and otherwise to the side of a point. */
export function facing(search: RigidSearch, point: v128): v128 {
  const b = search.b;
  const normal = axisOf(b, 3);
  const out =
    b.shape === Shape.heightfield
      ? rotate(b.rotation, vector(0, 1, 0))
      : sub(point, toWorld(b, b.vertices[0]));
  return dot(normal, out) < 0 ? f32x4.neg(normal) : normal;
}

/** Whether the nearest point of a piece of ground lies on a wall that it shares with its neighbour. */
function isUnderGround(search: RigidSearch): bool {
  const b = search.b;
  const point = toLocal(b, addProduct(search.witness, search.normal, splat(-search.distance)));
  const inset = sub(b.collider.upper, f32x4.abs(point));
  const top = toWorld(b, b.vertices[0]);
  return (
    min(lane0(inset), lane2(inset)) > RIGID_GAP &&
    dot(facing(search, top), sub(toWorld(b, point), top)) < -RIGID_GAP
  );
}

function force(search: RigidSearch, normal: v128): void {
  search.forced = true;
  search.normal = normal;
  search.distance = -Infinity;
  propose(search, normal, 0);
}

function leaveMesh(search: RigidSearch, normal: v128): void {
  force(search, normal);
  search.escape = add(search.escape, normal);
}

/**
 * Two facets that cross do not tell which side is out. Two dynamic meshes part along the line between their centres,
 * and a dynamic mesh moves out of a fixed mesh.
 */
function partingOf(search: RigidSearch): v128 {
  const a = search.a;
  if (!search.pair.dynamic)
    return facing(search, toWorld(a, scale(add(a.collider.lower, a.collider.upper), 0.5)));
  const apart = normalize(sub(a.center, search.b.center));
  return dot(apart, apart) > 0 ? apart : vector(0, 1, 0);
}

/** A sphere's core is a point, whose distance needs no search. Returns false where that point is on a facet or under ground. */
function probeFromCenter(search: RigidSearch): bool {
  const b = search.b;
  const center = toLocal(b, search.a.center);
  let probe: v128;
  if (isConvex(b.collider)) probe = probeShape(b.collider, center);
  else {
    probe = probeAway(fromTriangle(center, b.vertices[0], b.vertices[1], b.vertices[2]), 0);
    const up = normalOf(b.vertices);
    const isBelow = b.shape === Shape.heightfield && !(dot(probe, up) * lane1(up) > 0);
    if (isBelow || !(distanceOf(probe) > RIGID_SLOP)) return false;
  }
  search.normal = rotate(b.rotation, xyz(probe));
  search.distance = distanceOf(probe) + b.radius;
  search.witness = search.a.center;
  return true;
}

/**
 * Sets the search's `normal`, `distance` and `witness`, starting from the `normal` that it has. A distance over `range`
 * is only a lower bound, and has no witness.
 */
export function findDistance(search: RigidSearch, range: f32): void {
  const a = search.a;
  const b = search.b;
  search.forced = false;
  if (b.shape === Shape.plane) {
    search.normal = rotate(b.rotation, xyz(b.collider.face0));
    search.witness = support(a, f32x4.neg(search.normal));
    search.distance = dot(search.normal, sub(search.witness, b.center));
    return;
  }
  if (a.shape === Shape.sphere && probeFromCenter(search)) return;
  search.distance = -Infinity;
  const bound = descend(search, splat(0), range);
  if (search.distance > range) return;
  const isExact = search.distance > RIGID_SLOP && bound - search.distance < RIGID_SLOP / 4;
  if (!isExact) proposeAxes(search);
  const overlaps = !(search.distance > RIGID_SLOP);
  if (b.shape === Shape.heightfield && (overlaps || isUnderGround(search)))
    force(search, facing(search, a.center));
  else if (overlaps && a.shape === Shape.mesh && b.shape === Shape.mesh) leaveMesh(search, partingOf(search));
  // Moved just clear along the best direction, the pieces have nearest points, whose direction is at least as good.
  for (let i = 0; overlaps && !search.forced && i < MAX_OVERLAP_REFINEMENTS; i++) {
    const before = search.distance;
    descend(search, scale(search.normal, 4 * RIGID_GAP - before), Infinity);
    if (!(search.distance > before + RIGID_SLOP)) break;
  }
  // Each facet deep in a solid has its own direction of escape, and together those contacts would hold the mesh
  // inside.
  if (b.shape === Shape.mesh && !search.forced && search.distance < -RIGID_DEEP_OVERLAP)
    leaveMesh(search, facing(search, a.center));
}
