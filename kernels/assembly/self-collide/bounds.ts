/** Bounds each body's position and motion, so that bodies which are only near one another cost one short pass. */
import { BodyRecord } from '../layout/body';
import { ContactRecord } from '../layout/contact';
import { ContactPair } from '../layout/contact-pair';
import { boxesOverlap } from '../math/box';
import { add, cube, greater, lesser, splat, sub } from '../math/vector';

/** Finds the box that a body's surface sweeps in this substep. */
export function updateSweptBounds(body: BodyRecord): void {
  const contact = body.contact;
  const vertices = contact.vertices;
  const position = body.particles.position;
  const previous = body.particles.previous;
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

export function mayTouch(pair: ContactPair): bool {
  const first = pair.first.contact;
  const second = pair.second.contact;
  const margin = cube(pair.gap);
  return boxesOverlap(
    sub(add(first.lower, pair.offset), margin),
    add(add(first.upper, pair.offset), margin),
    second.lower,
    second.upper,
  );
}

/** Finds the boxes round the moves and the velocities of a body's surface, at most once a substep. */
export function updateMotionBounds(body: BodyRecord): ContactRecord {
  const contact = body.contact;
  if (contact.hasMotion) return contact;
  contact.hasMotion = true;
  const vertices = contact.vertices;
  const position = body.particles.position;
  const previous = body.particles.previous;
  const velocity = body.particles.velocity;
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
