/**
 * A substep's contact for a group of dynamic colliders: with one another, with the colliders that have no mass, and with the
 * cloth that they squeeze against those. Three solves share the points. The first stops the approach, the second bounces
 * and changes only velocities, and the third removes old overlaps and changes only poses, so it adds no speed.
 */
import {
  MAX_RIGID_SEARCH_ROUNDS,
  MIN_BOUNCE_SPEED,
  RIGID_GAP,
  RIGID_HIT_DEPTH,
  RIGID_SLOP,
  RIGID_TOUCH_RANGE,
  SAME_NORMAL_COSINE,
} from '../../tolerances/rigid';
import { ColliderRecord, ContactPoint } from '../layout/collider';
import { searchOf } from '../layout/rigid';
import { add, addProduct, capped, cross, dot, length, scale, splat, sub, zero } from '../math/vector';
import {
  applyMove,
  fly,
  integrateRigidBody,
  integrateRotation,
  setInverseInertia,
  isAlone,
  keepSpinEnergy,
  solveRollingResistance,
} from './dynamic';
import { reducePoints, removeCleared } from './rigid/reduce';
import { findContactPoints } from './rigid/search';
import { displacementAt, impulseOf, preparePoint, solvePoints } from './rigid/solver';
import { addSqueezedPoints, prepareSoftPoint, shareSqueezeLoads } from './rigid/soft-points';
import { keepImpulses, warmStart } from './rigid/warm-start';
import { withholdHits } from './rigid/withhold';
import { rollingLimit } from './rolling';
import { finishBodyPoint, prepareSupportedPoint } from './squeeze';

/** Contact points are made this far ahead, in m, so that a correction of up to this much meets nothing new. */
// @inline
function marginOf(rigid: ColliderRecord): f32 {
  return max<f32>(RIGID_GAP, rigid.recovery);
}

/** No point of a collider is moved farther than this by its `shift` and `twist`, in m. */
function reachOf(rigid: ColliderRecord): f32 {
  return length(rigid.shift) + length(rigid.twist) * rigid.extent;
}

/** How far a point would go past touching in this substep, beyond the overlap that it began with, in m. */
// @inline
function depthOf(point: ContactPoint): f32 {
  // Otherwise the rounding in the distances of four corners would make a flat face rock.
  return (point.separation > RIGID_TOUCH_RANGE ? -point.separation : 0) - dot(point.normal, point.motion);
}

/**
 * Of the points from `first` on, drops those that the sweep met after it had met something else: the path will have bent
 * by then. A crate that lands would otherwise catch on the next seam of the floor. Returns whether there were any.
 */
function dropLaterHits(rigid: ColliderRecord, first: u32): bool {
  const points = rigid.contactPoints;
  let earliest = points[first];
  for (let i = first; i < rigid.contactPointCount; i++)
    if (points[i].time < earliest.time) earliest = points[i];
  let dropped = false;
  for (let i = first; i < rigid.contactPointCount; i++) {
    const point = points[i];
    if (
      point.time === 1 ||
      point.time === earliest.time ||
      dot(point.normal, earliest.normal) > SAME_NORMAL_COSINE
    )
      continue;
    point.source = 0;
    dropped = true;
  }
  return dropped;
}

/** Adds a collider's points on other colliders: after the first round, only new hits. Returns whether it held any back. */
function findPoints(rigid: ColliderRecord, round: i32): bool {
  const first = rigid.contactPointCount;
  for (let i: u32 = 0; i < rigid.rigidPairCount; i++) findContactPoints(rigid, rigid.rigidPairs[i]);
  if (round > 0) {
    for (let i = first; i < rigid.contactPointCount; i++)
      if (!(depthOf(rigid.contactPoints[i]) > RIGID_HIT_DEPTH)) rigid.contactPoints[i].source = 0;
    removeCleared(rigid, first);
  }
  const dropped = round + 1 < MAX_RIGID_SEARCH_ROUNDS && dropLaterHits(rigid, first);
  if (dropped) removeCleared(rigid, first);
  // The search saw the motion with contact so far, and the solver wants it without.
  for (let i = first; round > 0 && i < rigid.contactPointCount; i++)
    rigid.contactPoints[i].motion = sub(
      rigid.contactPoints[i].motion,
      displacementAt(rigid, rigid.contactPoints[i]),
    );
  return dropped;
}

/**
 * Undoes the moves by which bodies have pushed the collider out of overlaps, since those may lead into a floor.
 * `depenetrate` then applies as much of them as the other contacts allow.
 */
function takeNudge(rigid: ColliderRecord): void {
  const nudge = sub(rigid.displacement, add(rigid.startDisplacement, rigid.stepDisplacement));
  rigid.nudge = zero();
  if (!(length(nudge) > RIGID_SLOP)) return;
  rigid.nudge = capped(nudge, rigid.recovery);
  rigid.displacement = sub(rigid.displacement, nudge);
}

/** Completes the points that contact with bodies has left. */
function prepareBodyPoints(rigid: ColliderRecord): void {
  for (let i: u32 = 0; i < rigid.contactPointCount; i++) {
    const point = rigid.contactPoints[i];
    if (point.isSoft) prepareSoftPoint(rigid, point);
    else prepareSupportedPoint(rigid, point);
  }
  if (!isAlone(rigid)) reducePoints(rigid, 0);
}

function preparePoints(rigid: ColliderRecord, first: u32, step: f32): void {
  for (let i = first; i < rigid.contactPointCount; i++) {
    const point = rigid.contactPoints[i];
    preparePoint(rigid, point);
    const approach = -dot(point.normal, point.motion);
    point.depth = depthOf(point);
    if (!(point.depth > 0 && approach > MIN_BOUNCE_SPEED * step)) point.restitution = 0;
    // A bouncing point is stopped at once, so that friction gets the whole impact and the bounce starts from the same
    // height.
    if (point.restitution > 0) point.depth = approach;
  }
}

/** Finds the group's points and solves them, until the corrected motion meets nothing new. Returns whether there are any. */
function stopApproach(first: ColliderRecord, step: f32): bool {
  for (let round = 0; round < MAX_RIGID_SEARCH_ROUNDS; round++) {
    let found = false;
    let again = false;
    for (let rigid = first; rigid; rigid = rigid.next) {
      const known = round > 0 ? rigid.contactPointCount : 0;
      if (findPoints(rigid, round)) again = true;
      if (rigid.contactPointCount > known) found = true;
      rigid.preparedCount = known;
    }
    if (!found) return round > 0;
    for (let rigid = first; rigid && round === 0; rigid = rigid.next) setInverseInertia(rigid);
    for (let rigid = first; rigid; rigid = rigid.next) preparePoints(rigid, rigid.preparedCount, step);
    const isCold = round > 0 || !warmStart(first, step);
    solvePoints(first, true, isCold, false);
    if (shareSqueezeLoads(first)) solvePoints(first, true, isCold, true);
    for (let rigid = first; rigid; rigid = rigid.next) if (reachOf(rigid) > marginOf(rigid)) again = true;
    if (!again) break;
  }
  return true;
}

/** Counts a point's impulses towards what its two dynamic colliders report, and clears them. */
function takeImpulse(rigid: ColliderRecord, point: ContactPoint): void {
  const other = point.other;
  if (other) {
    const impulse = impulseOf(point);
    rigid.rigidImpulse = add(rigid.rigidImpulse, impulse);
    rigid.rigidAngularImpulse = add(rigid.rigidAngularImpulse, cross(point.lever, impulse));
    other.rigidImpulse = sub(other.rigidImpulse, impulse);
    other.rigidAngularImpulse = sub(other.rigidAngularImpulse, cross(point.otherLever, impulse));
  }
  point.normalImpulse = 0;
  point.frictionImpulse = zero();
}

/** Newton's law: a point that was hit leaves at `restitution` times the speed at which it came. No other may close. */
function bounce(first: ColliderRecord, step: f32): void {
  solvePoints(first, false, true, false);
  for (let rigid = first; rigid; rigid = rigid.next) {
    for (let i: u32 = 0; i < rigid.contactPointCount; i++) takeImpulse(rigid, rigid.contactPoints[i]);
    rigid.velocity = addProduct(rigid.velocity, rigid.shift, splat(1 / step));
    rigid.angularVelocity = addProduct(rigid.angularVelocity, rigid.twist, splat(1 / step));
    rigid.shift = rigid.twist = zero();
  }
}

/** Moves the colliders out of one another, by at most `recovery`. */
function depenetrate(first: ColliderRecord): void {
  for (let rigid = first; rigid; rigid = rigid.next) {
    rigid.shift = rigid.nudge;
    for (let i: u32 = 0; i < rigid.contactPointCount; i++)
      rigid.contactPoints[i].depth = min(-rigid.contactPoints[i].separation, rigid.recovery);
  }
  solvePoints(first, false, true, false);
  let farthest = first.recovery;
  for (let rigid = first; rigid; rigid = rigid.next) farthest = max(farthest, reachOf(rigid));
  const fraction = first.recovery / farthest;
  for (let rigid = first; rigid && fraction > 0; rigid = rigid.next) {
    rigid.displacement = addProduct(rigid.displacement, rigid.shift, splat(fraction));
    rigid.endRotation = integrateRotation(rigid.endRotation, scale(rigid.twist, fraction));
  }
}

/** Reports and applies the first solve, and then solves the bounce. Returns whether any overlap is left. */
function finishContacts(first: ColliderRecord, step: f32): bool {
  let bounces = false;
  let overlaps = false;
  for (let rigid = first; rigid; rigid = rigid.next) {
    keepImpulses(rigid, step);
    for (let i: u32 = 0; i < rigid.contactPointCount; i++) {
      const point = rigid.contactPoints[i];
      if (point.pair) finishBodyPoint(point);
      else if (!point.other)
        rigid.rigidRollingLimit += rollingLimit(point.normalImpulse, rigid.extent, false);
      const approach = -dot(point.normal, point.motion);
      const parted = dot(point.normal, displacementAt(rigid, point)) - approach;
      const isHit = point.restitution > 0 && point.normalImpulse > 0;
      point.separation += parted;
      point.depth = (isHit ? point.restitution * approach : -max<f32>(0, point.separation)) - parted;
      if (isHit) bounces = true;
      // The body's own contact removes a soft point's overlap.
      if (point.separation < -RIGID_SLOP && !point.isSoft) overlaps = true;
      takeImpulse(rigid, point);
    }
  }
  for (let rigid = first; rigid; rigid = rigid.next) {
    applyMove(rigid, rigid.shift, rigid.twist, step);
    rigid.shift = rigid.twist = zero();
  }
  if (bounces) bounce(first, step);
  return overlaps;
}

/** The first member of a group solves it, and the others do nothing. */
export function solveRigidContacts(first: ColliderRecord, substep: u32, substeps: u32, step: f32): void {
  if (!first.isFirst) return;
  if (first.rigidPairCount + first.contactPointCount === 0 && !first.next)
    return solveRollingResistance(first, step);
  for (let rigid = first; rigid; rigid = rigid.next) {
    rigid.shift = rigid.twist = zero();
    takeNudge(rigid);
    prepareBodyPoints(rigid);
    if (rigid.rigidPairCount === 0) continue;
    searchOf(rigid).tickSpan = 1 / f32(substeps);
    searchOf(rigid).tickTime = f32(substep + 1) / f32(substeps);
    searchOf(rigid).margin = marginOf(rigid);
  }
  for (let rigid = first; rigid; rigid = rigid.next)
    for (let i: u32 = 0; rigid.contactPointCount > 0 && i < rigid.rigidPairCount; i++)
      if (rigid.rigidPairs[i].dynamic) addSqueezedPoints(rigid, rigid.rigidPairs[i]);
  const touches = stopApproach(first, step);
  let reach: f32 = 0;
  let isNudged = false;
  for (let rigid = first; rigid; rigid = rigid.next) {
    rigid.pastContactCount = 0;
    reach += reachOf(rigid);
    if (v128.any_true(rigid.nudge)) isNudged = true;
  }
  // A body that has gone non-finite must not take the colliders with it.
  if (reach < Infinity) {
    const overlaps = touches && finishContacts(first, step);
    if (touches) withholdHits(first, substeps - substep, step);
    if (overlaps || isNudged) depenetrate(first);
    for (let rigid = first; rigid && touches; rigid = rigid.next) keepSpinEnergy(rigid);
  }
  for (let rigid = first; rigid; rigid = rigid.next) solveRollingResistance(rigid, step);
}

/** A whole tick of a group that is in no island. */
export function stepGroup(first: ColliderRecord, substeps: u32, tickRate: f64): void {
  const step = f32(1 / (tickRate * substeps));
  if (first.rigidPairCount === 0 && !first.next) return fly(first, substeps, step);
  for (let substep: u32 = 0; substep < substeps; substep++) {
    for (let rigid = first; rigid; rigid = rigid.next) integrateRigidBody(rigid, step);
    solveRigidContacts(first, substep, substeps, step);
  }
}
