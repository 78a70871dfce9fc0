/** Brings a faded or disabled body back with no jolt, and what has waited with it: in place, and at its anchor's speed. */
import type { EntityRecord } from '../../../components/entity.js';
import { minus, norm, plus, times, tripleAt, unit } from '../../../components/math/vector.js';
import { has, Has, hasMass } from '../../../components/tags.js';
import { ABANDONED_JOINT_GAP, CLOSED_JOINT_GAP } from '../../../kernels/tolerances/prepare.js';
import { originOf, vectorsOf } from '../../bodies/columns.js';
import { frameAnchorOf, moveWithFrame } from '../../integrate/inertia.js';
import { TICKING_BODIES } from '../../runtime/queries.js';
import type { BodyState, Group } from '../../runtime/records.js';
import type { State } from '../../runtime/state.js';
import { positionOf } from '../../solve/joints/attachments.js';
import { refresh } from '../cook.js';
import { allPinsAttached, followTeleports, pinTarget, teleportPins } from './attached-pins.js';
import {
  carry,
  carryGroup,
  carryJoined,
  fitHanging,
  lengthOf,
  openingOf,
  reshapeWithJoined,
} from './carry.js';
import { catchUp, deferredPoses } from './faded.js';
import { groupsOf, isLoose, linksOf } from './groups.js';
import { snapToSkin } from './skin.js';
import { addVelocities, stop } from './velocities.js';
import { carrierOf, frameOf, matchVelocity } from './waiting-motion.js';
import { planWaiting } from './waiting.js';

/** Hangs a group below its holders, at rest, if they have left it behind. Returns whether they had. */
function rejoin(state: State, group: Group): boolean {
  if (!group.links.some((link) => openingOf(state, link) > ABANDONED_JOINT_GAP)) return false;
  const down = unit(tripleAt(state.settings.gravity, 0));
  const attached = group.links.filter((link) => lengthOf(state, link) < Infinity);
  const before = attached.map(({ own }) => positionOf(state, own));
  const after = attached.map((link) =>
    plus(positionOf(state, link.other), times(down, lengthOf(state, link))),
  );
  carryGroup(state, group, fitHanging(state, before, after));
  stop(state, group.members);
  return true;
}

/** The groups that hang from this body and from nothing else. */
function groupsBelow(state: State, body: BodyState): Group[] {
  return groupsOf(linksOf(state), (entity) => entity !== body && isLoose(state, entity)).filter(
    ({ links }) => links.length > 0 && links.every(({ other }) => other.entity === body),
  );
}

/** Call it after a body has been reset. */
export function fetchHanging(state: State, body: BodyState): void {
  for (const group of groupsBelow(state, body)) rejoin(state, group);
}

/** Moves and turns a body so that its pins best meet their anchors. */
function catchUpWithPins(state: State, body: BodyState): void {
  const origin = originOf(state, body);
  const pins = [...body.topology.attachedPins].filter(([, { anchor }]) => !hasMass(anchor));
  const before = pins.map(([p]) => plus(origin, tripleAt(vectorsOf(state, body, 'position'), 4 * p)));
  const after = pins.map(([p]) => plus(origin, tripleAt(pinTarget(state, body, p), 0)));
  if (after.every((target, i) => norm(minus(target, before[i])) < CLOSED_JOINT_GAP)) return;
  const motion = fitHanging(state, before, after);
  carry(state, body, motion);
  carryJoined(state, new Map([[body, motion]]));
}

/** For a body that only joints hold. */
function resumeLoose(state: State, body: BodyState): void {
  const { Anchor, Body } = state.tables;
  const group = planWaiting(state).groups.find(({ members }) => members.has(body));
  if (!group?.links.length || !(has(body, Has.Faded) || rejoin(state, group))) return;
  matchVelocity(state, group);
  const frame = frameOf(state, group.links[0]);
  if (!frame) return;
  Body.frameMotion.set(tripleAt(Anchor.velocity, 3 * frame.slot), 6 * body.slot);
  Body.frameMotion.set(tripleAt(Anchor.angularVelocity, 3 * frame.slot), 6 * body.slot + 3);
  body.topology.resuming = true;
}

/** Call it just before a body stops being faded or disabled. */
export function resume(state: State, body: BodyState): void {
  followTeleports(state);
  catchUp(state, body, true);
  deferredPoses.delete(body);
  refresh(state, body);
  if (isLoose(state, body)) return resumeLoose(state, body);
  const { topology, record } = body;
  if (!topology.skinAnchor) {
    if (allPinsAttached(state, body)) catchUpWithPins(state, body);
  } else if (has(body, Has.Faded)) state.kernels.resetSolverState(record.address);
  else
    for (const { members } of reshapeWithJoined(state, [body], () => snapToSkin(state, body, true)))
      stop(state, members);
  if (carrierOf(state, body)) moveWithFrame(state, body);
  teleportPins(state, body, () => true);
  topology.resuming = topology.skinAnchor !== undefined || allPinsAttached(state, body);
}

/** The anchor that a body comes back on, if it is all that holds the body, and all the things that come back with it. */
function resumedWith(state: State, body: BodyState): [EntityRecord | undefined, Iterable<EntityRecord>] {
  if (!isLoose(state, body))
    return [frameAnchorOf(body), [body, ...groupsBelow(state, body).flatMap(({ members }) => [...members])]];
  const group = groupsOf(linksOf(state), (entity) => isLoose(state, entity)).find(({ members }) =>
    members.has(body),
  );
  const frame = group?.links[0] && frameOf(state, group.links[0]);
  const isAlone = group?.links.every((link) => frameOf(state, link) === frame);
  return [isAlone ? frame : undefined, group?.members ?? []];
}

/**
 * In a body's first tick back, it does not feel the change in its anchor's velocity since `frameMotion` was taken. Only
 * now is that known: the last tick's velocity may have been a jump's.
 */
export function matchResumedBodies(state: State): void {
  const { Anchor, Body } = state.tables;
  for (const body of state.entities.query(TICKING_BODIES)) {
    if (!body.topology.resuming) continue;
    body.topology.resuming = false;
    const [frame, things] = resumedWith(state, body);
    if (!frame || hasMass(frame)) continue;
    const [velocity, spin] = [Anchor.velocity, Anchor.angularVelocity].map((rates, i) => {
      const now = tripleAt(rates, 3 * frame.slot);
      const change = minus(now, tripleAt(Body.frameMotion, 6 * body.slot + 3 * i));
      Body.frameMotion.set(now, 6 * body.slot + 3 * i);
      return change;
    });
    addVelocities(state, things, tripleAt(Anchor.previousPosition, 3 * frame.slot), velocity, spin);
    for (const thing of things) if (has(thing, Has.Body)) (thing as BodyState).topology.resuming = false;
  }
}
