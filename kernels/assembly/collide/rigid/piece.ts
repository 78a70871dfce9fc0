/** The geometry of one convex piece: its support function, and the face that it turns in a direction. */
import { Shape } from '../../../../components/enums';
import { RIGID_SLOP } from '../../../tolerances/rigid';
import { ColliderRecord } from '../../layout/collider';
import { Piece, RigidSearch } from '../../layout/rigid';
import { nearestOnTriangle } from '../../math/closest';
import { conjugate, rotate } from '../../math/quaternion';
import {
  add,
  addProduct,
  cross,
  dot,
  lane0,
  lane1,
  lane2,
  length,
  mul,
  normalize,
  scale,
  splat,
  sub,
  transform,
  turn,
  vector,
  zero,
} from '../../math/vector';
import { List, reserveList, reserveRows, Rows, skip } from '../../memory';
import { integrateRotation } from '../dynamic';
import { cornerOf, distanceOf, isConvex, isRound, probeBox, probeFace, probeShape } from '../shapes';

/** A cylinder's cap is a polygon of this many sides. Clipping one by another gives at most twice as many. */
const CAP_SIDES: u32 = 8;
export const MAX_CORNERS: u32 = 2 * CAP_SIDES;
/** The most vertices of a piece: those of the ground under a triangle. */
const MAX_VERTICES: u32 = 6;

function reservePiece(owner: ColliderRecord): Piece {
  const piece = reserveRows(owner, changetype<Rows<Piece>>(0), 1)[0];
  piece.vertices = reserveList(owner, piece.vertices, 2 * MAX_VERTICES + MAX_CORNERS);
  piece.corners = skip(piece.vertices, MAX_VERTICES);
  piece.face = skip(piece.corners, MAX_VERTICES);
  return piece;
}

/** Gives a dynamic collider the memory that its searches need. */
export function reserveSearch(rigid: ColliderRecord): void {
  const search = reserveRows(rigid, changetype<Rows<RigidSearch>>(0), 1)[0];
  rigid.search = changetype<usize>(search);
  search.a = reservePiece(rigid);
  search.b = reservePiece(rigid);
  search.spare = reserveList(rigid, search.spare, MAX_CORNERS);
}

/** The signed distance of a point of the collider's frame, in m. A mesh or a height field counts as having no inside. */
export function distanceToShape(collider: ColliderRecord, x: f32, y: f32, z: f32): f32 {
  const p = vector(x, y, z);
  if (isConvex(collider)) return distanceOf(probeShape(collider, p));
  const middle = scale(add(collider.lower, collider.upper), 0.5);
  return max<f32>(0, distanceOf(probeBox(sub(collider.upper, middle), sub(p, middle))));
}

/** Makes it the whole of a convex collider. For any other, the caller then sets the vertices of each part. */
export function setCollider(piece: Piece, collider: ColliderRecord): void {
  piece.collider = collider;
  piece.shape = collider.shape;
  piece.radius = isRound(collider) ? collider.leastRadius : 0;
  piece.deforms = changetype<usize>(collider.facetMotions) !== 0;
  piece.vertexCount = collider.shape === Shape.tetrahedron ? 4 : 0;
  for (let i: u32 = 0; i < piece.vertexCount; i++) piece.vertices[i] = cornerOf(collider, i);
}

/** Puts it where it is when this fraction of the substep is still to come. */
export function rewind(piece: Piece, left: f32): void {
  piece.center = addProduct(piece.endCenter, piece.shift, splat(-left));
  piece.rotation = left ? integrateRotation(piece.endRotation, scale(piece.turn, -left)) : piece.endRotation;
  for (let i: u32 = 0; piece.deforms && i < 3; i++)
    piece.vertices[i] = addProduct(piece.corners[i], piece.corners[3 + i], splat(-left));
}

export function toWorld(piece: Piece, local: v128): v128 {
  return add(piece.center, rotate(piece.rotation, local));
}

export function toLocal(piece: Piece, point: v128): v128 {
  return rotate(conjugate(piece.rotation), sub(point, piece.center));
}

/** The magnitudes of one vector with the signs of another. */
// @inline
function withSigns(magnitudes: v128, signs: v128): v128 {
  return v128.bitselect(signs, magnitudes, splat(-0));
}

/** The point of a round shape's core that lies farthest in a unit direction, on the ball at this height. */
function ballSupport(collider: ColliderRecord, y: f32, direction: v128): v128 {
  const spare = collider.midRadius + collider.slope * y - collider.leastRadius;
  return addProduct(vector(0, y, 0), direction, splat(spare));
}

function localSupport(piece: Piece, direction: v128): v128 {
  const collider = piece.collider;
  if (piece.shape === Shape.box) return withSigns(collider.upper, direction);
  if (piece.radius > 0)
    return ballSupport(
      collider,
      lane1(direction) + collider.slope > 0 ? collider.top : collider.bottom,
      direction,
    );
  if (piece.shape === Shape.cylinder) {
    const outward = normalize(mul(direction, vector(1, 0, 1)));
    return mul(collider.upper, add(outward, withSigns(vector(0, 1, 0), direction)));
  }
  let best = piece.vertices[0];
  for (let i: u32 = 1; i < piece.vertexCount; i++)
    if (dot(sub(piece.vertices[i], best), direction) > 0) best = piece.vertices[i];
  return best;
}

/** The point of its core that lies farthest in a unit direction. */
export function support(piece: Piece, direction: v128): v128 {
  if (piece.shape === Shape.sphere) return piece.center;
  return toWorld(piece, localSupport(piece, rotate(conjugate(piece.rotation), direction)));
}

/** The unit normal of the first three points, or zero if they are in line. */
export function normalOf(points: List<v128>): v128 {
  return normalize(cross(sub(points[1], points[0]), sub(points[2], points[0])));
}

/** One of four directions, among which are the normals of its flat faces. A triangle's edges are the other three. */
export function axisOf(piece: Piece, index: u32): v128 {
  let axis = vector(f32(index === 0), f32(index === 1), f32(index === 2));
  if (piece.shape === Shape.tetrahedron) axis = probeFace(piece.collider, index, zero());
  else if (piece.vertexCount > 0)
    axis =
      index === 3 ? normalOf(piece.vertices) : sub(piece.vertices[(index + 1) % 3], piece.vertices[index]);
  return rotate(piece.rotation, mul(axis, vector(1, 1, 1)));
}

function boxFace(face: List<v128>, half: v128, direction: v128): u32 {
  const size = f32x4.abs(direction);
  const isX = lane0(size) >= max(lane1(size), lane2(size));
  const axis = isX ? vector(1, 0, 0) : lane1(size) >= lane2(size) ? vector(0, 1, 0) : vector(0, 0, 1);
  const middle = mul(withSigns(half, direction), axis);
  const u = mul(half, turn(axis));
  const v = mul(half, turn(turn(axis)));
  face[0] = add(middle, add(u, v));
  face[1] = add(middle, sub(u, v));
  face[2] = sub(middle, add(u, v));
  face[3] = sub(middle, sub(u, v));
  return 4;
}

/** A line of its side, or a cap with a corner at the rim's farthest point. */
function cylinderFace(face: List<v128>, half: v128, direction: v128): u32 {
  const flat = mul(direction, vector(1, 0, 1));
  const cap = mul(withSigns(half, direction), vector(0, 1, 0));
  // A cap that lies level keeps its corners in place.
  let spoke = mul(half, length(flat) * lane0(half) > RIGID_SLOP ? normalize(flat) : vector(1, 0, 0));
  if (abs(lane1(direction)) < Mathf.SQRT1_2) {
    spoke = mul(half, normalize(flat));
    face[0] = add(spoke, cap);
    face[1] = sub(spoke, cap);
    return 2;
  }
  for (let i: u32 = 0; i < CAP_SIDES; i++) {
    face[i] = add(cap, spoke);
    spoke = scale(add(spoke, cross(vector(0, 1, 0), spoke)), Mathf.SQRT1_2);
  }
  return CAP_SIDES;
}

/** Sets `face` to the part of its core that best faces a unit direction: a polygon, a segment, or nothing for a sphere. */
export function findFace(piece: Piece, worldDirection: v128): void {
  const direction = rotate(conjugate(piece.rotation), worldDirection);
  const collider = piece.collider;
  const face = piece.face;
  let count: u32 = 0;
  if (piece.shape === Shape.box) count = boxFace(face, collider.upper, direction);
  else if (piece.shape === Shape.cylinder) count = cylinderFace(face, collider.upper, direction);
  else if (piece.shape === Shape.capsule) {
    face[count++] = ballSupport(collider, collider.bottom, direction);
    face[count++] = ballSupport(collider, collider.top, direction);
  } else if (piece.vertexCount > 0) {
    // Face i of a tetrahedron lies opposite corner i, and a triangle is face 3.
    let best: u32 = 3;
    for (let i: u32 = 0; piece.shape === Shape.tetrahedron && i < 3; i++)
      if (dot(sub(probeFace(collider, i, zero()), probeFace(collider, best, zero())), direction) > 0)
        best = i;
    for (; count < 3; count++) face[count] = piece.vertices[(best + 1 + count) & 3];
  }
  for (let i: u32 = 0; i < count; i++) face[i] = toWorld(piece, face[i]);
  piece.faceCount = count;
}

/** How far the point of its surface at this place moves in the substep. */
export function motionAt(piece: Piece, point: v128): v128 {
  const motion = add(piece.shift, cross(piece.turn, sub(point, piece.center)));
  if (!piece.deforms) return motion;
  const local = toLocal(piece, point);
  const vertices = piece.vertices;
  const weights = nearestOnTriangle(
    sub(vertices[0], local),
    sub(vertices[1], local),
    sub(vertices[2], local),
  );
  return add(
    motion,
    rotate(piece.rotation, transform(piece.corners[3], piece.corners[4], piece.corners[5], weights)),
  );
}

/**
 * The part of a piece's rotation that moves its surface: none for a sphere, and none about a capsule's or a cylinder's
 * axis.
 */
export function sweptTurn(piece: Piece): v128 {
  if (piece.shape === Shape.sphere) return zero();
  if (piece.shape !== Shape.capsule && piece.shape !== Shape.cylinder) return piece.turn;
  const axis = axisOf(piece, 1);
  return addProduct(piece.turn, axis, splat(-dot(axis, piece.turn)));
}

/** No point of its core advances farther than this along a unit direction in a substep, in m. */
export function advanceOf(piece: Piece, direction: v128): f32 {
  const advance = dot(piece.shift, direction);
  if (piece.vertexCount === 0)
    return advance + length(cross(sweptTurn(piece), direction)) * piece.collider.extent;
  const along = rotate(conjugate(piece.rotation), direction);
  const swing = rotate(conjugate(piece.rotation), cross(direction, piece.turn));
  // A point's velocity turns too, by at most this for each metre of its lever.
  const bend = dot(piece.turn, piece.turn);
  let most: f32 = -Infinity;
  for (let i: u32 = 0; i < piece.vertexCount; i++) {
    const vertex = piece.vertices[i];
    const own: f32 = piece.deforms ? dot(piece.corners[3 + i], along) : 0;
    most = max(most, own + dot(vertex, swing) + bend * length(vertex));
  }
  return advance + most;
}
