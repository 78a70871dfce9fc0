/** Bounds each body's position and motion, so that bodies which are only near one another cost one short pass. */
import { BodyRecord } from '../layout/body';
import { ContactRecord } from '../layout/contact';
import { ContactPair } from '../layout/contact-pair';
import { boxesOverlap } from '../math/box';
import {
  add,
  cube,
  greater,
  highest,
  length,
  lesser,
  mix,
  splat,
  squaredLengths,
  sub,
  zero,
} from '../math/vector';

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
  contact.hasMotion = contact.hasBends = false;
  contact.fittedTrees = 0;
}

/** The most that two vectors can differ, given the box round each. */
// @inline
export function widest(lower: v128, upper: v128, otherLower: v128, otherUpper: v128): f32 {
  return length(greater(sub(upper, otherLower), sub(otherUpper, lower)));
}

/** The least that two vectors can differ, given the box round each. */
// @inline
export function distanceOfBoxes(lower: v128, upper: v128, otherLower: v128, otherUpper: v128): f32 {
  return length(greater(zero(), greater(sub(lower, otherUpper), sub(otherLower, upper))));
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
  const middle = mix(leastVelocity, mostVelocity, 0.5);
  let squared = zero();
  for (let i: u32 = 0, last = contact.vertexCount - 1; i32(i) <= i32(last); i += 4) {
    const squares = squaredLengths(
      sub(velocity[vertices[i]], middle),
      sub(velocity[vertices[min(i + 1, last)]], middle),
      sub(velocity[vertices[min(i + 2, last)]], middle),
      sub(velocity[vertices[min(i + 3, last)]], middle),
    );
    squared = greater(squared, squares);
  }
  contact.velocityRadius = sqrt<f32>(highest(squared));
  return contact;
}

/**
 * The greatest speed of one side against the other, in m/s: bounded by the boxes round their velocities, or by their
 * speeds.
 */
export function relativeSpeedOf(pair: ContactPair): f32 {
  const first = pair.first.contact;
  const second = pair.second.contact;
  const between = sub(
    add(first.leastVelocity, first.mostVelocity),
    add(second.leastVelocity, second.mostVelocity),
  );
  return min<f32>(
    widest(first.leastVelocity, first.mostVelocity, second.leastVelocity, second.mostVelocity),
    length(between) / 2 + first.velocityRadius + second.velocityRadius,
  );
}
