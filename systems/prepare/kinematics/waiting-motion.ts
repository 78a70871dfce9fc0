/** Takes the things that wait out of a tick, and keeps them with their holders: see `waiting.ts`. */
import { WORLD } from '../../../components/entity.js';
import type { EntityRecord } from '../../../components/entity.js';
import { turnBetween } from '../../../components/math/quaternion.js';
import type { Quadruple } from '../../../components/math/quaternion.js';
import { minus, norm, tripleAt } from '../../../components/math/vector.js';
import { has, Has, hasMass } from '../../../components/tags.js';
import { rouse } from '../../bodies/dormancy.js';
import { blend, vectorsOf } from '../../bodies/columns.js';
import { saveStartPositions } from '../../bodies/origin.js';
import { checkBody } from '../../finalize/faults.js';
import { frameAnchorOf } from '../../integrate/inertia.js';
import { FADED_BODIES } from '../../runtime/queries.js';
import type { BodyState, ColliderState, Group, Link, Waiting, WaitingGroup } from '../../runtime/records.js';
import type { State } from '../../runtime/state.js';
import { positionOf } from '../../solve/joints/attachments.js';
import { refresh } from '../cook.js';
import { allPinsAttached } from './attached-pins.js';
import { carryGroup, centroid, fitHanging, NO_TURN } from './carry.js';
import { restLinksOf } from './groups.js';
import { dropDisturbedRests, noteRests, updateRests } from './resting.js';
import { addVelocities, stop } from './velocities.js';
import { isPaused, NOTHING_WAITS, pausesAny, planWaiting } from './waiting.js';

/** The anchor that carries a faded body: its skin's, or that of its pins if none holds it to the world. */
export function carrierOf(state: State, body: BodyState): EntityRecord | undefined {
  const anchor = has(body, Has.Faded) ? frameAnchorOf(body) : undefined;
  return anchor && (body.topology.skinAnchor || (!hasMass(anchor) && allPinsAttached(state, body)))
    ? anchor
    : undefined;
}

/** The anchor or collider that a holder moves with, if there is one. */
export function frameOf(state: State, { other: { entity } }: Link): EntityRecord | undefined {
  if (has(entity, Has.Body)) return carrierOf(state, entity as BodyState);
  return entity === WORLD ? undefined : entity;
}

/** The anchor that a paused body moves with in this tick, by its own pins or as one of a group. */
export function pausedFrameOf(state: State, body: BodyState): EntityRecord | undefined {
  const group = state.waiting.groups.find(({ members }) => members.has(body));
  if (!group) return carrierOf(state, body);
  return isFrozen(group) ? undefined : frameOf(state, group.links[0]);
}

/** A disabled body stays where it is until it is enabled, unless it hangs from a faded one. */
function isFrozen({ members, links }: Group): boolean {
  if (links.some(({ other }) => has(other.entity, Has.Faded))) return false;
  return links.length === 0 || [...members].some((member) => has(member, Has.Disabled));
}

/** Gives a group its holder's velocity, for when the wait ends. If the holder is still, the group keeps its velocity. */
export function matchVelocity(state: State, group: Group): void {
  const { Anchor, Transform } = state.tables;
  const [{ other }] = group.links;
  const frame = frameOf(state, group.links[0]);
  if (frame) {
    const [center, velocity, spin] = [Transform.position, Anchor.velocity, Anchor.angularVelocity].map(
      (rows) => tripleAt(rows, 3 * frame.slot),
    );
    stop(state, group.members);
    addVelocities(state, group.members, center, velocity, spin);
  } else if (has(other.entity, Has.Enabled)) {
    const velocity = blend(
      vectorsOf(state, other.entity as BodyState, 'velocity'),
      other.particles,
      other.place,
    );
    stop(state, group.members);
    addVelocities(state, group.members, [0, 0, 0], velocity, [0, 0, 0]);
  }
}

function follow(state: State, group: WaitingGroup): void {
  const { Anchor, Transform } = state.tables;
  const { links, starts } = group;
  const ends = links.map(({ other }) => positionOf(state, other));
  const frame = frameOf(state, links[0]);
  const turn: Quadruple = [...NO_TURN];
  if (frame) turnBetween(turn, Anchor.previousRotation, Transform.rotation, 4 * frame.slot);
  // Pins turn a body with their anchor, and so what hangs from it. A skin or an attachment only moves its points.
  const isRigid = (link: Link): boolean =>
    frameOf(state, link) === frame &&
    (has(link.other.entity, Has.Body)
      ? !(link.other.entity as BodyState).topology.skinAnchor
      : !link.attachment);
  if (norm(tripleAt(turn, 0)) > 0 || ends.some((end, i) => norm(minus(end, starts[i])) > 0)) {
    const rigid = { from: centroid(starts), to: centroid(ends), turn };
    carryGroup(state, group, frame && links.every(isRigid) ? rigid : fitHanging(state, starts, ends, turn));
  }
  matchVelocity(state, group);
}

function moveGroups(state: State, rides: boolean): void {
  const { asleep } = state.tables.Body;
  for (const group of state.waiting.groups) {
    if (group.rides !== rides) continue;
    if (!isFrozen(group)) follow(state, group);
    for (const body of group.members as ReadonlySet<BodyState>) {
      if (!has(body, Has.Body) || has(body, Has.Disabled) || asleep[body.slot]) continue;
      refresh(state, body);
      checkBody(state, body);
      saveStartPositions(state, body);
      asleep[body.slot] = 1;
      body.drawing.dirty = true;
    }
  }
}

/** For the rest of the tick, a waiting body is not `Enabled`, and a waiting collider is not `Dynamic`. */
function setWaiting(state: State, waits: boolean): void {
  const { entities, waiting } = state;
  for (const { members } of waiting.groups) {
    for (const member of members) {
      if (isPaused(member)) continue;
      rouse(state, member as BodyState);
      entities.setTag(member, has(member, Has.Body) ? Has.Enabled : Has.Dynamic, !waits);
      if (!has(member, Has.Collider)) continue;
      entities.setTag(member, Has.Waiting, waits);
      (member as ColliderState).island = undefined;
      (member as ColliderState).used = false;
    }
  }
}

/** A body that starts to wait may have a load of its own, which may have one too. */
function planWithNewRests(state: State): Waiting {
  dropDisturbedRests(state);
  for (const body of state.entities.query(FADED_BODIES)) noteRests(state, body);
  for (;;) {
    const plan = planWaiting(state);
    const known = restLinksOf(state).length;
    for (const { members } of plan.groups)
      for (const member of members) if (has(member, Has.Enabled)) noteRests(state, member as BodyState);
    if (restLinksOf(state).length === known) return plan;
  }
}

export function beginWaiting(state: State): void {
  state.waiting = pausesAny(state) ? planWithNewRests(state) : NOTHING_WAITS;
  setWaiting(state, true);
  for (const { attachment } of state.waiting.released)
    if (attachment) state.tables.Attachment.pull.fill(0, 3 * attachment.slot, 3 * attachment.slot + 3);
}

/** Moves the groups whose holders have already made this tick's move: anchors and paused bodies. */
export function moveWaiting(state: State): void {
  moveGroups(state, false);
}

/** Moves the groups that ride on what has just been simulated, and gives everything its usual tags again. */
export function endWaiting(state: State): void {
  moveGroups(state, true);
  updateRests(state);
  setWaiting(state, false);
  state.waiting = NOTHING_WAITS;
}
