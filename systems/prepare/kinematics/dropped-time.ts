/**
 * Makes up for time that `advance()` drops. The game has moved its anchors, skins and colliders for the whole frame, and
 * covering that in the few ticks that run would whip what they carry. So each body goes the dropped fraction of the distance at
 * once, rigidly and at unchanged speed, with the anchors and colliders that travel with it. They keep their places
 * relative to one another, and the ticks sweep the rest. A collider with a mass that is attached to them, or
 * rides on them, counts as a body. One that carries nothing is swept all the way.
 */
import type { EntityRecord } from '../../../components/entity.js';
import { blendRotations, rotated, turnBetween } from '../../../components/math/quaternion.js';
import type { Quadruple } from '../../../components/math/quaternion.js';
import { findRoot, resetSets, union } from '../../../components/math/union-find.js';
import { AXES, minus, norm, plus, times, tripleAt } from '../../../components/math/vector.js';
import type { Triple } from '../../../components/math/vector.js';
import { copyRow } from '../../../components/storage/tables.js';
import { has, Has, isDynamic } from '../../../components/tags.js';
import { SKIN_FLOATS, SkinField } from '../../../kernels/skin-layout.js';
import { CARRIED_COLLIDER_RANGE, MAX_LIMB_SWING } from '../../../kernels/tolerances/prepare.js';
import { extentOf } from '../../collide/bounds.js';
import { checkBody } from '../../finalize/faults.js';
import { ACTIVE_COLLIDERS, DYNAMIC_COLLIDERS, PRESENT_BODIES } from '../../runtime/queries.js';
import type { BodyState, Link } from '../../runtime/records.js';
import type { State } from '../../runtime/state.js';
import { refresh } from '../cook.js';
import { activate, ticksToTarget } from './anchors.js';
import { allPinsAttached, followTeleports } from './attached-pins.js';
import { apply, carry, carryGroup, carryJoined, rotationAt } from './carry.js';
import type { Motion } from './carry.js';
import { linksOf } from './groups.js';
import { skinRows } from './skin.js';
import { isStandIn } from './waiting.js';

/** A body or a collider with a mass, the anchor or collider whose motion it takes, and all those that travel with it. */
interface CarriedBody {
  body: EntityRecord;
  leader: EntityRecord;
  frames: EntityRecord[];
}

/** The mean distance from a skin to its targets, in its anchor's frame. An animation may move the character's root. */
function skinTravel(state: State, body: EntityRecord): Triple {
  const travel: Triple = [0, 0, 0];
  if (!has(body, Has.Skinned)) return travel;
  const rows = skinRows(state, body as BodyState);
  for (let at = 0; at < rows.length; at += SKIN_FLOATS)
    for (const k of AXES) travel[k] += rows[at + SkinField.target + k] - rows[at + SkinField.point + k];
  return times(travel, SKIN_FLOATS / rows.length);
}

/** A fraction of the motion that a body's leader, and its skin, have left. */
function motionOf(state: State, body: EntityRecord, { slot }: EntityRecord, fraction: number): Motion {
  const { Anchor, Transform } = state.tables;
  const from = tripleAt(Transform.position, 3 * slot);
  const rotation = rotationAt(Transform.rotation, slot);
  const turn: Quadruple = [0, 0, 0, 1];
  let travel = rotated(skinTravel(state, body), rotation);
  if (Anchor.moving[slot]) {
    turnBetween(turn, Transform.rotation, Anchor.targetRotation, 4 * slot);
    blendRotations(turn, 0, [0, 0, 0, 1], turn, 0, fraction);
    travel = plus(rotated(travel, turn), minus(tripleAt(Anchor.targetPosition, 3 * slot), from));
  }
  return { from, to: plus(from, times(travel, fraction)), turn };
}

/** Whether a whole frame of this motion would bring an anchor about where it is going. */
function travelsWith(
  { tables: { Anchor, Transform } }: State,
  { slot }: EntityRecord,
  whole: Motion,
): boolean {
  const from = tripleAt(Transform.position, 3 * slot);
  const target = tripleAt(Anchor.targetPosition, 3 * slot);
  const miss = norm(minus(target, apply(whole, from)));
  return Anchor.moving[slot] === 1 && miss < Math.max(MAX_LIMB_SWING, norm(minus(target, from)) / 2);
}

function isNear({ tables }: State, body: EntityRecord, { slot }: EntityRecord): boolean {
  const { position } = tables.Transform;
  const reach = extentOf(tables, slot) + CARRIED_COLLIDER_RANGE;
  return AXES.every((k) => {
    const center = position[3 * slot + k] - position[3 * body.slot + k];
    if (!has(body, Has.Body)) return Math.abs(center) < reach + extentOf(tables, body.slot);
    const { bounds } = (body as BodyState).record;
    return center + reach > bounds.lower(k) && center - reach < bounds.upper(k);
  });
}

/** Whether a body moves with a collider, as a load on a cart does. */
function ridesOn({ tables, kernels }: State, body: EntityRecord, { slot }: EntityRecord): boolean {
  const velocity = tripleAt(tables.Anchor.velocity, 3 * slot);
  const relativeSpeed = has(body, Has.Body)
    ? kernels.relativeSpeed((body as BodyState).record.address, ...velocity)
    : norm(minus(tripleAt(tables.Anchor.velocity, 3 * body.slot), velocity));
  return relativeSpeed < norm(velocity) / 2;
}

/** What holds a body. A dynamic collider that the game does not steer hangs from it instead. */
function anchorsOf({ tables }: State, body: EntityRecord, links: readonly Link[] = []): EntityRecord[] {
  const topology = has(body, Has.Body) ? (body as BodyState).topology : undefined;
  const pins = [...(topology?.attachedPins.values() ?? [])];
  const holders = [...pins.map(({ anchor }) => anchor), ...links.map(({ other }) => other.entity)].filter(
    (other) => has(other, Has.Anchor) && (!isDynamic(other) || tables.Anchor.moving[other.slot]),
  );
  return [...new Set(topology?.skinAnchor ? [topology.skinAnchor, ...holders] : holders)];
}

/** Whether a pin holds a body to the world. */
function isPinnedInPlace(state: State, body: BodyState): boolean {
  return body.record.particles.pinCount > 0 && !body.topology.skinAnchor && !allPinsAttached(state, body);
}

/** Nothing, if the body is going nowhere, or is held by something that does not go with it. */
function findCarried(
  state: State,
  body: EntityRecord,
  anchors: EntityRecord[],
  colliders: EntityRecord[],
): CarriedBody | undefined {
  if (has(body, Has.Body)) {
    refresh(state, body as BodyState);
    checkBody(state, body as BodyState);
    if (isPinnedInPlace(state, body as BodyState)) return undefined;
  }
  const { dragged, moving } = state.tables.Anchor;
  const near = colliders.filter((collider) => isNear(state, body, collider));
  const leader = anchors[0] ?? near.find((collider) => ridesOn(state, body, collider));
  if (!leader || dragged[leader.slot]) return undefined;
  if (!moving[leader.slot] && (isDynamic(leader) || norm(skinTravel(state, body)) === 0)) return undefined;
  const whole = motionOf(state, body, leader, 1);
  const goes = (frame: EntityRecord): boolean => frame === leader || travelsWith(state, frame, whole);
  return anchors.every(goes) ? { body, leader, frames: [...anchors, ...near.filter(goes)] } : undefined;
}

/** Moves an anchor or collider with no sweep. If it has no target, the pose that it leaves becomes its target. */
function carryFrame(state: State, frame: EntityRecord, motion: Motion): void {
  const { Anchor, Transform } = state.tables;
  const { slot } = frame;
  if (!Anchor.moving[slot]) {
    copyRow(Anchor.targetPosition, Transform.position, slot, 3);
    copyRow(Anchor.targetRotation, Transform.rotation, slot, 4);
  }
  carry(state, frame, motion);
  Anchor.moving[slot] = 1;
  activate(state, frame);
}

/** Call it before the `ticks` of a frame that has dropped so many more. */
export function skipDroppedTime(state: State, ticks: number, dropped: number): void {
  followTeleports(state);
  const { moving } = state.tables.Anchor;
  const colliders = state.entities.query(ACTIVE_COLLIDERS).filter(({ slot }) => moving[slot] === 1);
  const carried: CarriedBody[] = [];
  // An anchor must stay if it also holds a body that stays behind, or the anchor would tear that body's pins away.
  const held = new Set<EntityRecord>();
  const links = linksOf(state);
  const weights = state.entities
    .query(DYNAMIC_COLLIDERS)
    .filter((collider) => !moving[collider.slot] && !isStandIn(state, collider));
  for (const body of [...state.entities.query(PRESENT_BODIES), ...weights]) {
    const anchors = anchorsOf(state, body, links.get(body));
    // A weight that only bodies hold goes with them, or stays with them.
    if (isDynamic(body) && anchors.length === 0 && links.has(body)) continue;
    const found = findCarried(state, body, anchors, colliders);
    if (found) carried.push(found);
    else for (const anchor of anchors) held.add(anchor);
  }

  // Bodies that share an anchor or a collider move as one, with the oldest.
  const groups = resetSets(new Uint32Array(carried.length));
  const carriedByFrame = new Map<EntityRecord, number>();
  carried.forEach(({ frames }, i) => {
    for (const frame of frames) {
      union(groups, i, carriedByFrame.get(frame) ?? i);
      carriedByFrame.set(frame, i);
    }
  });
  const motions = carried.map(({ body, leader }): Motion | undefined => {
    const kept = ticksToTarget(state, leader, ticks);
    return motionOf(state, body, leader, 1 - kept / (kept + dropped));
  });
  for (const [frame, i] of carriedByFrame) if (held.has(frame)) motions[findRoot(groups, i)] = undefined;

  const moved = new Map<EntityRecord, Motion>();
  for (const [entity, i] of [...carriedByFrame, ...carried.map(({ body }, at) => [body, at] as const)]) {
    const motion = motions[findRoot(groups, i)];
    if (!motion) continue;
    if (carriedByFrame.has(entity)) carryFrame(state, entity, motion);
    else carryGroup(state, { members: new Set([entity]), links: [] }, motion);
    moved.set(entity, motion);
  }
  carryJoined(state, moved);
}
