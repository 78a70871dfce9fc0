/** Follows where each body is and how it moves, so that bodies which are only near one another cost one short pass. */
import { BodyRecord } from '../records';
import { add, greater, lesser, splat, sub, vector } from '../vector';
import { ContactRecord, Link } from './records';

/** False for a box that is NaN. */
// @inline
export function overlap(lower: v128, upper: v128, otherLower: v128, otherUpper: v128): bool {
  return i32x4.all_true(v128.and(f32x4.le(lower, otherUpper), f32x4.le(otherLower, upper)));
}

// @inline
export function cube(half: f32): v128 {
  return vector(half, half, half);
}

/** Finds the box that a body's surface sweeps in this substep. */
export function watchBounds(body: BodyRecord): void {
  const contact = body.contact;
  const vertices = contact.vertices;
  const position = body.position;
  const previous = body.previous;
  let lower = splat(f32.MAX_VALUE);
  let upper = splat(-f32.MAX_VALUE);
  for (let i: u32 = 0, count = contact.vertexCount; i < count; i++) {
    const to = position[vertices[i]];
    const from = previous[vertices[i]];
    lower = lesser(lower, lesser(from, to));
    upper = greater(upper, greater(from, to));
  }
  contact.lower = lower;
  contact.upper = upper;
  contact.hasMotion = false;
}

export function mayTouch(link: Link): bool {
  const first = link.first.contact;
  const second = link.second.contact;
  const margin = cube(link.gap);
  return overlap(
    sub(add(first.lower, link.offset), margin),
    add(add(first.upper, link.offset), margin),
    second.lower,
    second.upper,
  );
}

/** Finds the boxes round the moves and the velocities of a body's surface, at most once a substep. */
export function watchMotion(body: BodyRecord): ContactRecord {
  const contact = body.contact;
  if (contact.hasMotion) return contact;
  contact.hasMotion = true;
  const vertices = contact.vertices;
  const position = body.position;
  const previous = body.previous;
  const velocity = body.velocity;
  let leastMove = splat(f32.MAX_VALUE);
  let mostMove = splat(-f32.MAX_VALUE);
  let leastVelocity = leastMove;
  let mostVelocity = mostMove;
  for (let i: u32 = 0, count = contact.vertexCount; i < count; i++) {
    const p = vertices[i];
    const move = sub(position[p], previous[p]);
    leastMove = lesser(leastMove, move);
    mostMove = greater(mostMove, move);
    leastVelocity = lesser(leastVelocity, velocity[p]);
    mostVelocity = greater(mostVelocity, velocity[p]);
  }
  contact.leastMove = leastMove;
  contact.mostMove = mostMove;
  contact.leastVelocity = leastVelocity;
  contact.mostVelocity = mostVelocity;
  return contact;
}
