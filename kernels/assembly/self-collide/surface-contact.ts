/** Makes a contact between a vertex and a triangle, or between two edges, from their closest points. */
import {
  COINCIDENT_GAP_FRACTION,
  CORE_GAP_FRACTION,
  FACE_ON_COSINE,
  ROPE_WEDGE_GAP_FRACTION,
  ROPE_WEDGE_SINE,
  SOLID_FACING_COSINE,
  SURFACE_REST_FRACTION,
} from '../../tolerances/self-collide';
import { THIN_PART_SPAN } from '../../tolerances/solids';
import { BodyRecord, isRope, isSolid } from '../layout/body';
import { Contact, ContactPair } from '../layout/contact-pair';
import { Candidate, ClosestPointBatch } from '../layout/search';
import { laneAt } from '../math/lanes';
import { tangentOf } from '../collide/squeeze';
import { add, addProduct, cross, dot, length, normalize, scale, splat, sub, zero } from '../math/vector';
import { skip } from '../memory';
import { isFilteredContact, particlesOf } from './candidates';
import { separationOf, spanU, spanV } from './closest';
import { addUnresolved, hasRoomForContact, nextContact, separationIn, solveContact, weigh } from './contacts';
import { hasCrossed, takeOverSlip } from './warm-start';

/** The gap that two points keep. The pieces of a solid keep all of it, even where they were once joined. */
// @inline
function gapOf(pair: ContactPair, contact: Contact, gap: f32, edges: bool): f32 {
  const row = changetype<Candidate>(contact);
  const body = pair.first;
  if (body !== pair.second) return gap;
  if (isSolid(body) && body.topology.piece[row.a] !== body.topology.piece[row.c]) return gap;
  const limit =
    SURFACE_REST_FRACTION *
    length(separationIn(pair, body.particles.rest, body.particles.rest, contact, edges));
  return limit < gap ? limit : gap;
}

/** How squarely a solid's surface faces along `normal`, a fraction of the distance from one particle to another. */
// @inline
function facing(body: BodyRecord, from: u32, to: u32, along: f32, normal: v128): f32 {
  const normals = body.contact.normals;
  return dot(normal, addProduct(normals[from], sub(normals[to], normals[from]), splat(along)));
}

/** Whether a solid's vertex is under a triangle at rest too, across a thin part of the mesh. It has not sunk in. */
function isAcrossItself(pair: ContactPair, row: Candidate, s: f32, t: f32): bool {
  const body = pair.first;
  if (body !== pair.second) return false;
  const rest = body.particles.rest;
  const u = spanU(rest, rest, row, false);
  const v = spanV(rest, row);
  const line = add(sub(rest[row.a], rest[row.c]), addProduct(scale(u, s), v, splat(t)));
  const distance = length(line);
  return (
    distance > COINCIDENT_GAP_FRACTION * pair.gap &&
    distance < THIN_PART_SPAN * max(pair.gap, body.contact.spacing) &&
    dot(line, normalize(cross(v, u))) < -SOLID_FACING_COSINE * distance
  );
}

/** Adds the contact of the two points at (s, t), and solves it. */
// @inline
function addContact(
  pair: ContactPair,
  particles: v128,
  s: f32,
  t: f32,
  normal: v128,
  before: f32,
  gap: f32,
  edges: bool,
): void {
  const contact = nextContact(pair);
  contact.particles = particles;
  contact.weights = edges ? f32x4(1 - s, s, t - 1, -t) : f32x4(1, -s, s + t - 1, -t);
  contact.normal = normal;
  contact.push = zero();
  // Pins fix how far apart they are, so the gap fades out towards a place where both sides are pinned.
  contact.gap = gapOf(pair, contact, gap, edges) * weigh(pair, contact, edges);
  const from = separationIn(
    pair,
    pair.first.particles.previous,
    pair.second.particles.previous,
    contact,
    edges,
  );
  contact.anchor = sub(from, takeOverSlip(pair, contact, edges));
  const to = separationIn(
    pair,
    pair.first.particles.position,
    pair.second.particles.position,
    contact,
    edges,
  );
  const isUnresolved = dot(normal, to) < contact.gap && solveContact(pair, contact, to, before, edges);
  if (!hasRoomForContact(pair)) {
    pair.contactMargin = -1;
    return;
  }
  if (isUnresolved) addUnresolved(pair, pair.contactCount);
  pair.contactCount++;
}

/**
 * An edge that lies in a sharp fold of a rope is wedged between two segments. Their normals are nearly opposite, so their
 * contacts undo each other, and a load would drive the edge into the tip and out through one side. This adds the sum of the
 * two as one contact: with the half angle α, the edge stays gap / sin α from the tip.
 */
function holdInFold(pair: ContactPair, row: Candidate, s: f32, t: f32, normal: v128, isFirst: bool): void {
  const rope = isFirst ? pair.first : pair.second;
  // Of the fold's two segments, the one that ends at the tip adds the contact.
  if (!((isFirst ? s : t) > 0.5)) return;
  const tip = isFirst ? row.b : row.d;
  const end = isFirst ? row.a : row.c;
  const fan = skip(rope.surface.fans, rope.surface.fanStarts[tip]);
  if (rope.surface.fanStarts[tip + 1] - rope.surface.fanStarts[tip] !== 2) return;
  // The tip's two segments hold the tip twice, this segment's other end, and the particle beyond the tip.
  const one = rope.surface.edges[fan[0]];
  const two = rope.surface.edges[fan[1]];
  const beyond = one.a + one.b + two.a + two.b - 2 * tip - end;
  const own = rope.particles.previous;
  const other = (isFirst ? pair.second : pair.first).particles.previous;
  const start = other[isFirst ? row.c : row.a];
  const edge = sub(other[isFirst ? row.d : row.b], start);
  // The fold as seen along the edge.
  const axis = normalize(edge);
  const back = tangentOf(sub(own[end], own[tip]), axis);
  const forth = tangentOf(sub(own[beyond], own[tip]), axis);
  const opening = sub(normalize(forth), normalize(back));
  const sine = length(opening) / 2;
  const sign: f32 = isFirst ? 1 : -1;
  if (!(sine < ROPE_WEDGE_SINE && sign * dot(normal, opening) < 0)) return;
  const towardsTip = normalize(scale(add(normalize(forth), normalize(back)), -1));
  const point = addProduct(start, edge, splat(isFirst ? t : s));
  const distance = dot(towardsTip, addProduct(sub(own[tip], point), pair.offset, splat(sign)));
  const gap = min<f32>(
    (ROPE_WEDGE_GAP_FRACTION * pair.gap) / sine,
    min<f32>(length(back), length(forth)) / 2,
  );
  const particles = isFirst ? i32x4(tip, tip, row.c, row.d) : i32x4(row.a, row.b, tip, tip);
  addContact(pair, particles, isFirst ? 0 : s, isFirst ? t : 0, scale(towardsTip, sign), distance, gap, true);
}

/**
 * Resolves the candidate in one lane of a measured batch. Cloth stays on the side from which it came. A solid has an
 * outside, so what has just got under its surface is pushed back out, and what meets it from within is let through.
 */
// @inline
export function solveSurfaceContact(
  pair: ContactPair,
  row: Candidate,
  batch: ClosestPointBatch,
  lane: u32,
  edges: bool,
): void {
  const first = pair.first;
  const second = pair.second;
  const s = laneAt(changetype<usize>(batch) + offsetof<ClosestPointBatch>('s'), lane);
  const t = laneAt(changetype<usize>(batch) + offsetof<ClosestPointBatch>('t'), lane);
  if (pair.firstFilterBit && isFilteredContact(pair, row, s, t, edges)) return;
  let before = laneAt(changetype<usize>(batch) + offsetof<ClosestPointBatch>('distance'), lane);
  const line = separationOf(batch, lane);
  const coincident = before <= COINCIDENT_GAP_FRACTION * pair.gap;
  let normal = scale(line, 1 / before);

  // Ropes that cross at one height, as on a floor, have only rounding between them. One must climb over the other.
  if (edges && coincident && isRope(first) && isRope(second)) {
    const previous = second.particles.previous;
    const across = normalize(
      cross(spanU(first.particles.previous, previous, row, true), spanV(previous, row)),
    );
    if (!(abs(dot(across, normal)) > FACE_ON_COSINE)) {
      normal = dot(across, first.params.gravity) > 0 ? f32x4.neg(across) : across;
      before = COINCIDENT_GAP_FRACTION * pair.gap;
    }
  }
  // A load can force two features through each other. Their contact then remembers the sides.
  if (before < pair.gap && (edges || !isRope(second)) && hasCrossed(pair, particlesOf(row), normal)) {
    normal = f32x4.neg(normal);
    before = -before;
  } else if (edges) {
    if (before === 0) return;
    // The edges along a fresh crack start out in one place, and the line between them would hook the pieces together.
    if (first === second && isSolid(first) && before < 2 * CORE_GAP_FRACTION * pair.gap) return;
    if (isSolid(first) && facing(first, row.a, row.b, s, normal) > -SOLID_FACING_COSINE) return;
    if (isSolid(second) && facing(second, row.c, row.d, t, normal) < SOLID_FACING_COSINE) return;
  } else if (isRope(second)) {
    if (before === 0 || (isSolid(first) && dot(normal, first.contact.normals[row.a]) > 0)) return;
  } else if (isSolid(second) || isSolid(first) || coincident) {
    const face = normalize(
      cross(
        spanV(second.particles.previous, row),
        spanU(first.particles.previous, second.particles.previous, row, false),
      ),
    );
    let outwards = face;
    if (!isSolid(second)) {
      const side = isSolid(first)
        ? -dot(face, first.contact.normals[row.a])
        : first === second
          ? dot(face, line)
          : first === pair.owner
            ? <f32>-1
            : <f32>1;
      if (side < 0) outwards = f32x4.neg(face);
    }
    const height = dot(line, outwards);
    if (height < 0 && isSolid(second) && isAcrossItself(pair, row, s, t)) return;
    let leastFacing: f32 = 0;
    if (coincident || (height < 0 && before < pair.gap && -height > FACE_ON_COSINE * before)) {
      normal = outwards;
      before = height;
      leastFacing = isSolid(second) ? SOLID_FACING_COSINE : FACE_ON_COSINE;
    } else if (isSolid(second) && height < 0) {
      return;
    }
    if (isSolid(first) && dot(normal, first.contact.normals[row.a]) > -leastFacing) return;
  }
  if (edges && isRope(first)) holdInFold(pair, row, s, t, normal, true);
  if (edges && isRope(second)) holdInFold(pair, row, s, t, normal, false);
  addContact(pair, particlesOf(row), s, t, normal, before, pair.gap, edges);
}
