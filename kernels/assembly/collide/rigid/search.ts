/** Finds the contact points of a pair of colliders: picks the pieces that come near, and sweeps them through the substep. */
import { Shape } from '../../../../components/enums';
import {
  MAX_RIGID_SWEEP_STEPS,
  MIN_ESCAPE_COSINE,
  RIGID_AIM_DEPTH,
  RIGID_GAP,
  RIGID_HIT_DEPTH,
} from '../../../tolerances/rigid';
import { ColliderRecord } from '../../layout/collider';
import { RigidPairRecord } from '../../layout/rigid-pair';
import { Piece, RigidSearch, searchOf } from '../../layout/rigid';
import { boxesApart } from '../../math/box';
import { conjugate, rotate, unitQuaternion } from '../../math/quaternion';
import {
  add,
  addProduct,
  cross,
  cube,
  dot,
  greater,
  lane1,
  length,
  lesser,
  normalize,
  scale,
  splat,
  spread3,
  sub,
  vector,
  xyz,
  zero,
} from '../../math/vector';
import { List } from '../../memory';
import { integrateRotation } from '../dynamic';
import { cellsUnder, levelOf, pointAt, tileAt } from '../heightfield';
import { distanceOf, isConvex, probeShape } from '../shapes';
import { facing, findDistance } from './distance';
import { addManifold, clearanceOf } from './manifold';
import { advanceOf, rewind, setCollider, sweptTurn, toLocal, toWorld } from './piece';
import { reducePoints, removeCleared } from './reduce';

/** Conservative advancement (Mirtich 1996): contact is made where the pieces first meet, or else where they end. */
function sweepPieces(search: RigidSearch): void {
  const a = search.a;
  const b = search.b;
  const clearance = clearanceOf(search);
  // Nothing can pass through a half-space, nor through anything in so short a move.
  let left: f32 =
    b.shape === Shape.plane || (search.travel < RIGID_HIT_DEPTH && !a.deforms && !b.deforms) ? 0 : 1;
  for (let step = 0; ; step++) {
    rewind(a, left);
    rewind(b, left);
    if (step === 0 && !isConvex(b.collider) && a.shape !== Shape.sphere) {
      const normal = facing(search, a.center);
      if (dot(normal, normal) > 0) search.normal = normal;
    }
    findDistance(search, clearance + search.margin);
    const separation = search.distance - clearance;
    if (left === 0 || !(separation > -RIGID_HIT_DEPTH) || step === MAX_RIGID_SWEEP_STEPS) {
      if (left > 0 && separation > search.margin) findDistance(search, Infinity);
      if (left > 0 || separation < search.margin) addManifold(search, left);
      return;
    }
    const approach = advanceOf(a, f32x4.neg(search.normal)) + advanceOf(b, search.normal);
    if (separation - max<f32>(0, approach) * left > search.margin) return;
    const room = separation + RIGID_AIM_DEPTH;
    left = approach * left > room ? left - room / approach : 0;
  }
}

/** Makes a piece one facet of its mesh. */
function setFacet(search: RigidSearch, piece: Piece, index: u32): void {
  const corners = changetype<List<v128>>(piece.collider.facets[index]);
  const motions = changetype<List<v128>>(piece.collider.facetMotions[index]);
  piece.vertexCount = 3;
  for (let k: u32 = 0; k < 3; k++) {
    piece.vertices[k] = xyz(corners[k]);
    if (!piece.deforms) continue;
    piece.corners[k] = addProduct(xyz(corners[k]), motions[k], splat(search.tickTime));
    piece.corners[3 + k] = scale(motions[k], search.tickSpan);
  }
}

/** The lower corner (sign −1) or the upper (1) of the box round a facet's path in the substep. */
function facetBound(piece: Piece, sign: f32): v128 {
  let bound = splat(-Infinity);
  for (let k: u32 = 0; k < 3; k++) {
    const end = scale(piece.deforms ? piece.corners[k] : piece.vertices[k], sign);
    bound = greater(bound, piece.deforms ? greater(end, sub(end, scale(piece.corners[3 + k], sign))) : end);
  }
  return scale(bound, sign);
}

/** As `visitBox`, for a mesh. The box is in the mesh's frame. */
function visitMesh(search: RigidSearch, lower: v128, upper: v128, sweeps: bool): bool {
  const b = search.b;
  const mesh = b.collider;
  for (let n: u32 = 0; n < mesh.facetNodeCount;) {
    const node = mesh.facetNodes[n++];
    if (boxesApart(lower, upper, node.lower, node.upper)) {
      n = node.after;
      continue;
    }
    if (!sweeps && node.count > 0) return true;
    for (let i = node.first, end = i + node.count; i < end; i++) {
      setFacet(search, b, i);
      if (!boxesApart(lower, upper, facetBound(b, -1), facetBound(b, 1))) sweepPieces(search);
    }
  }
  return false;
}

/** As `visitBox`, for a height field. A piece is the ground under one triangle, down to below the box. */
function visitGround(search: RigidSearch, lower: v128, upper: v128, sweeps: bool): bool {
  const b = search.b;
  const field = b.collider.heightfield;
  if (boxesApart(lower, upper, b.collider.lower, b.collider.upper)) return false;
  const cells = cellsUnder(field, lower, upper);
  const level = sweeps ? 0 : levelOf(cells);
  if (sweeps && levelOf(cells) > 1 && !visitGround(search, lower, upper, false)) return false;
  const tiles = i32x4.shr_s(cells, level);
  b.vertexCount = 6;
  for (let j = i32x4.extract_lane(tiles, 1); j <= i32x4.extract_lane(tiles, 3); j++) {
    for (let i = i32x4.extract_lane(tiles, 0); i <= i32x4.extract_lane(tiles, 2); i++) {
      if (tileAt(field, level, i, j).top < lane1(lower)) continue;
      if (!sweeps) return true;
      for (let half = 0; half < 2 && i < field.lastI && j < field.lastJ; half++) {
        for (let k = 0; k < 3; k++) {
          const top = (b.vertices[k] = pointAt(
            field,
            i + (k === 2 ? half : k),
            j + (k === 2 ? half : 1 - k),
          ));
          b.vertices[3 + k] = f32x4.replace_lane(
            top,
            1,
            min(lane1(top), lane1(lower)) - search.a.collider.extent,
          );
        }
        sweepPieces(search);
      }
    }
  }
  return false;
}

/**
 * Takes a box in a's frame, and returns whether it may come near b. With `sweeps`, the box holds the piece a, which is
 * swept against each piece of b that it may come near.
 */
function visitBox(search: RigidSearch, lower: v128, upper: v128, sweeps: bool): bool {
  const a = search.a;
  const b = search.b;
  a.center = a.endCenter;
  a.rotation = a.endRotation;
  b.center = b.endCenter;
  b.rotation = b.endRotation;
  const half = scale(sub(upper, lower), 0.5);
  const middle = toLocal(b, toWorld(a, add(lower, half)));
  const reach = RIGID_GAP + search.margin + search.travel;
  if (isConvex(b.collider)) {
    // The whole of a convex shape lies behind the plane of a probe.
    const probe = probeShape(b.collider, middle);
    const normal = rotate(conjugate(a.rotation), rotate(b.rotation, xyz(probe)));
    const isNear = distanceOf(probe) - dot(f32x4.abs(normal), half) < reach;
    if (isNear && sweeps) sweepPieces(search);
    return isNear;
  }
  let size = cube(a.shape === Shape.sphere ? Infinity : reach);
  for (let k = 0; k < 3 && a.shape !== Shape.sphere; k++) {
    const edge = f32x4.mul(half, vector(f32(k === 0), f32(k === 1), f32(k === 2)));
    size = add(size, f32x4.abs(rotate(conjugate(b.rotation), rotate(a.rotation, edge))));
  }
  size = lesser(size, cube(reach + (a.shape === Shape.mesh ? Infinity : a.collider.extent)));
  return b.shape === Shape.mesh
    ? visitMesh(search, sub(middle, size), add(middle, size), sweeps)
    : visitGround(search, sub(middle, size), add(middle, size), sweeps);
}

function visitFacets(search: RigidSearch): void {
  const a = search.a;
  const mesh = a.collider;
  for (let n: u32 = 0; n < mesh.facetNodeCount;) {
    const node = mesh.facetNodes[n++];
    if (!visitBox(search, node.lower, node.upper, false)) {
      n = node.after;
      continue;
    }
    for (let i = node.first, end = i + node.count; i < end; i++) {
      setFacet(search, a, i);
      visitBox(search, facetBound(a, -1), facetBound(a, 1), true);
    }
  }
}

/** A dynamic collider's motion includes the corrections that its contact points have made so far. */
function placeDynamic(piece: Piece, start: v128): void {
  const rigid = piece.collider;
  piece.center = piece.endCenter = add(start, add(rigid.displacement, rigid.shift));
  piece.rotation = piece.endRotation = integrateRotation(rigid.endRotation, rigid.twist);
  piece.shift = add(rigid.stepDisplacement, rigid.shift);
  piece.turn = add(rigid.turn, rigid.twist);
}

function placeKinematic(search: RigidSearch, piece: Piece): void {
  const from = piece.collider.startRotation;
  const change = sub(piece.collider.endRotation, from);
  piece.center = piece.endCenter = addProduct(search.pair.start, search.pair.travel, splat(search.tickTime));
  piece.shift = scale(search.pair.travel, search.tickSpan);
  piece.rotation = piece.endRotation = from;
  piece.turn = zero();
  if (!v128.any_true(f32x4.ne(change, zero()))) return;
  const before = unitQuaternion(addProduct(from, change, splat(search.tickTime - search.tickSpan)));
  const after = unitQuaternion(addProduct(from, change, splat(search.tickTime)));
  piece.rotation = piece.endRotation = after;
  // Twice the vector part of after × before⁻¹.
  const parts = sub(f32x4.mul(after, spread3(before)), f32x4.mul(before, spread3(after)));
  piece.turn = scale(xyz(add(parts, cross(before, after))), 2);
}

/** Adds the pair's contact points to its owner. The search's times and `margin` must be set. */
export function findContactPoints(rigid: ColliderRecord, pair: RigidPairRecord): void {
  const search = searchOf(rigid);
  const a = search.a;
  const b = search.b;
  search.pair = pair;
  setCollider(a, rigid);
  setCollider(b, changetype<ColliderRecord>(pair.collider));
  placeDynamic(a, zero());
  if (pair.dynamic) placeDynamic(b, pair.start);
  else placeKinematic(search, b);
  const apart = sub(a.center, b.center);
  search.travel =
    length(sub(a.shift, b.shift)) +
    length(sweptTurn(a)) * rigid.extent +
    length(sweptTurn(b)) * (length(apart) + rigid.extent);
  const first = rigid.contactPointCount;
  search.normal = pair.axis;
  if (!v128.any_true(pair.axis)) search.normal = dot(apart, apart) > 0 ? normalize(apart) : vector(0, 1, 0);
  search.escape = zero();
  if (a.shape === Shape.mesh) visitFacets(search);
  else if (isConvex(b.collider)) sweepPieces(search);
  else visitBox(search, rigid.lower, rigid.upper, true);
  pair.axis = search.normal;
  if (v128.any_true(search.escape)) {
    // What has got behind a shell must be able to come back through it.
    for (let i = first; i < rigid.contactPointCount; i++)
      if (!(dot(rigid.contactPoints[i].normal, normalize(search.escape)) > MIN_ESCAPE_COSINE))
        rigid.contactPoints[i].source = 0;
    removeCleared(rigid, first);
  }
  reducePoints(rigid, first);
}
