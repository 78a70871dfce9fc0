/** Turns the nearest points of two pieces into contact points, by clipping the face of one to that of the other. */
import { Shape } from '../../../../components/enums';
import { MIN_CONTACT_FACE_COSINE, RIGID_GAP, RIGID_SLOP } from '../../../tolerances/rigid';
import { ColliderRecord, ContactPoint } from '../../layout/collider';
import { MAX_HIT_OVERLAP } from '../../../tolerances/heuristics';
import { Piece, RigidSearch } from '../../layout/rigid';
import { add, addProduct, cross, dot, mix, normalize, splat, sub } from '../../math/vector';
import { addContactPoint } from '../dynamic';
import { axisOf, findFace, MAX_CORNERS, motionAt, normalOf } from './piece';

/** The distance that the pieces' cores keep, in m. */
// @inline
export function clearanceOf(search: RigidSearch): f32 {
  return max<f32>(search.a.radius + search.b.radius, RIGID_GAP);
}

function isCurved(piece: Piece, normal: v128): bool {
  return (
    piece.radius > 0 || (piece.shape === Shape.cylinder && abs(dot(axisOf(piece, 1), normal)) < Mathf.SQRT1_2)
  );
}

// @inline
function engineMotionAt(rigid: ColliderRecord, lever: v128): v128 {
  return add(rigid.engineShift, cross(rigid.engineTurn, lever));
}

/** How far the point would close in a substep at the velocities that a rigid-body engine gave its bodies, in m. */
function engineApproach(search: RigidSearch, point: ContactPoint, place: v128): f32 {
  const b = search.b;
  const other = search.pair.dynamic ? engineMotionAt(b.collider, point.otherLever) : motionAt(b, place);
  return dot(point.normal, sub(other, engineMotionAt(search.a.collider, point.lever)));
}

/** Widens a point's separation by what a backstop lets it close in this substep: see systems/collide/rigid-pairs.ts. */
function openBackstop(search: RigidSearch, point: ContactPoint, place: v128, separation: f32): void {
  const pair = search.pair;
  const approach = engineApproach(search, point, place);
  point.restitution = 0;
  let allowed = max<f32>(0, approach) + pair.allowance;
  if (separation > -MAX_HIT_OVERLAP) {
    const damped = -pair.undamped * dot(point.normal, point.motion);
    if (approach > pair.leastHit) {
      point.hitDepth = allowed;
      const a = search.a.collider;
      const b = pair.dynamic ? search.b.collider : a;
      a.hitRestitution = max(a.hitRestitution, pair.restitution);
      b.hitRestitution = max(b.hitRestitution, pair.restitution);
    } else if (damped > 0 && damped < allowed) allowed = damped;
  }
  point.separation = max<f32>(0, separation) + allowed;
}

/** Adds the contact at a point of a's core that is `distance` from b's, when `left` of the substep is still to come. */
function addPoint(search: RigidSearch, onCore: v128, distance: f32, left: f32): void {
  const a = search.a;
  const b = search.b;
  const normal = search.normal;
  // The point lies on the surface of a round piece, so that a ball rolls at its radius.
  const place = addProduct(onCore, normal, splat(a.radius > 0 ? -a.radius : b.radius - distance));
  const point = addContactPoint(a.collider);
  point.normal = normal;
  point.lever = sub(place, a.center);
  point.otherLever = sub(place, b.center);
  point.motion = sub(motionAt(a, place), motionAt(b, place));
  point.time = 1 - left;
  const separation = distance - clearanceOf(search) - point.time * dot(normal, point.motion);
  point.separation = separation + search.pair.allowance;
  if (search.pair.isBackstop) openBackstop(search, point, place, separation);
  else point.restitution = search.pair.restitution;
  point.friction = search.pair.friction;
  point.source = search.pair.source;
  if (search.pair.dynamic) point.other = b.collider;
  point.rolls = isCurved(a, normal) || isCurved(b, normal);
}

/** Cuts off what lies more than `RIGID_SLOP` outside a plane (Sutherland and Hodgman 1974). */
function clip(search: RigidSearch, piece: Piece, origin: v128, outward: v128): void {
  const from = piece.face;
  const to = search.spare;
  const corners = piece.faceCount;
  let count: u32 = 0;
  let last = from[max<u32>(corners, 1) - 1];
  let lastOut = dot(sub(last, origin), outward) - RIGID_SLOP;
  for (let i: u32 = 0; i < corners && count + 2 <= MAX_CORNERS; i++) {
    const corner = from[i];
    const out = dot(sub(corner, origin), outward) - RIGID_SLOP;
    // A segment has one edge, and not two.
    if (out > 0 !== lastOut > 0 && (corners > 2 || i === 1))
      to[count++] = mix(last, corner, lastOut / (lastOut - out));
    if (out <= 0) to[count++] = corner;
    last = corner;
    lastOut = out;
  }
  piece.face = to;
  piece.faceCount = count;
  search.spare = from;
}

/** The cosine of the angle between a piece's face and the normal. A segment serves where no polygon does. */
function facingOf(piece: Piece, normal: v128): f32 {
  const facing: f32 = piece.faceCount > 2 ? abs(dot(normalOf(piece.face), normal)) : 0;
  return piece.faceCount === 2 ? MIN_CONTACT_FACE_COSINE : facing;
}

/** Clips one face to the prism that the other sweeps along the normal. Returns the normal of the other's plane. */
function clipToFace(search: RigidSearch, incident: Piece, reference: Piece): v128 {
  const normal = search.normal;
  const face = reference.face;
  const count = reference.faceCount;
  if (count === 2) {
    const along = normalize(sub(face[1], face[0]));
    const across = normalize(cross(along, normal));
    clip(search, incident, face[0], f32x4.neg(along));
    clip(search, incident, face[1], along);
    // Within this of the line, in m, a round side falls away by less than RIGID_SLOP: √(2 r RIGID_SLOP).
    const width = sqrt<f32>(2 * RIGID_SLOP * reference.collider.leastRadius);
    clip(search, incident, addProduct(face[0], across, splat(width)), across);
    clip(search, incident, addProduct(face[0], across, splat(-width)), f32x4.neg(across));
    return cross(across, along);
  }
  const plane = normalOf(face);
  const up = dot(plane, normal) > 0 ? normal : f32x4.neg(normal);
  for (let i: u32 = 0; i < count; i++)
    clip(search, incident, face[i], normalize(cross(sub(face[(i + 1) % count], face[i]), up)));
  return plane;
}

/** Adds the corners of the region in which the faces lie over one another. Returns the least of their distances. */
function addFacePoints(search: RigidSearch, left: f32): f32 {
  const a = search.a;
  const b = search.b;
  const normal = search.normal;
  findFace(a, f32x4.neg(normal));
  let incident = a;
  let origin = b.center;
  let plane = normal;
  if (b.shape !== Shape.plane) {
    findFace(b, normal);
    const isOnB = search.forced || facingOf(b, normal) >= facingOf(a, normal);
    const reference = isOnB ? b : a;
    incident = isOnB ? a : b;
    if (!(facingOf(reference, normal) >= (search.forced ? RIGID_SLOP : MIN_CONTACT_FACE_COSINE)))
      return Infinity;
    origin = reference.face[0];
    plane = clipToFace(search, incident, reference);
  }
  const slope = (incident === a ? <f32>1 : -1) / dot(plane, normal);
  const range = clearanceOf(search) + search.margin + search.travel;
  let least: f32 = Infinity;
  for (let i: u32 = 0; i < incident.faceCount; i++) {
    const corner = incident.face[i];
    const distance = max<f32>(search.distance, dot(sub(corner, origin), plane) * slope);
    if (!(distance < range)) continue;
    least = min(least, distance);
    addPoint(search, incident === a ? corner : addProduct(corner, normal, splat(distance)), distance, left);
  }
  return least;
}

/** Adds the contact points of the pieces as they now stand, after `findDistance`. */
export function addManifold(search: RigidSearch, left: f32): void {
  const a = search.a;
  const hasFaces = a.shape !== Shape.sphere && search.b.shape !== Shape.sphere;
  const least = hasFaces ? addFacePoints(search, left) : Infinity;
  if (search.forced && a.shape === Shape.sphere) {
    // Its centre counts as a face, so that only the ground right over it pushes it.
    a.face[0] = a.center;
    a.faceCount = 1;
    findFace(search.b, search.normal);
    clipToFace(search, a, search.b);
    if (a.faceCount > 0) addPoint(search, a.center, search.distance, left);
  } else if (!search.forced && least > search.distance + RIGID_SLOP / 4) {
    addPoint(search, search.witness, search.distance, left);
  }
}
