/** Moves things at once, with no sweep, and takes along what hangs from them by joints. */
import type { EntityRecord } from '../../../components/entity.js';
import { multiplyRotations, rotated } from '../../../components/math/quaternion.js';
import type { Quadruple } from '../../../components/math/quaternion.js';
import { bestRotation } from '../../../components/math/rigid-fit.js';
import {
  AXES,
  cross,
  dot,
  minus,
  norm,
  plus,
  times,
  tripleAt,
  unit,
} from '../../../components/math/vector.js';
import type { Triple } from '../../../components/math/vector.js';
import { copyRow } from '../../../components/storage/tables.js';
import { has, Has } from '../../../components/tags.js';
import { CLOSED_JOINT_GAP, HEADING_WEIGHT, UPRIGHT_WEIGHT } from '../../../kernels/tolerances/prepare.js';
import { moveRigidly } from '../../bodies/origin.js';
import { wake } from '../../bodies/stale.js';
import type { BodyState, Group, Link } from '../../runtime/records.js';
import type { State } from '../../runtime/state.js';
import { positionOf } from '../../solve/joints/attachments.js';
import { refresh } from '../cook.js';
import { groupsOf, isLoose, linksOf, restLinksOf } from './groups.js';

/** A rotation by `turn` about the world point `from`, which moves to `to`. */
export interface Motion {
  from: Triple;
  to: Triple;
  turn: Quadruple;
}

export const NO_TURN: Readonly<Quadruple> = [0, 0, 0, 1];

export const rotationAt = (values: Float64Array, slot: number): Quadruple =>
  [...values.subarray(4 * slot, 4 * slot + 4)] as Quadruple;
export const apply = ({ from, to, turn }: Motion, point: Triple): Triple =>
  plus(to, rotated(minus(point, from), turn));
export const centroid = (points: readonly Triple[]): Triple => times(points.reduce(plus), 1 / points.length);

/** Moves a body, an anchor or a collider at once, and keeps its speed. */
export function carry(state: State, entity: EntityRecord, motion: Motion): void {
  const { position, rotation } = state.tables.Transform;
  const { slot } = entity;
  entity.revision++;
  if (has(entity, Has.Body)) {
    refresh(state, entity as BodyState);
    moveRigidly(state, entity as BodyState, motion.from, motion.to, motion.turn);
    return wake(state, entity as BodyState);
  }
  position.set(apply(motion, tripleAt(position, 3 * slot)), 3 * slot);
  rotation.set(multiplyRotations(motion.turn, rotationAt(rotation, slot)), 4 * slot);
}

/** Moves a group as a rigid whole. Its velocities turn with it. */
export function carryGroup(state: State, { members }: Group, motion: Motion): void {
  const { Anchor, Transform } = state.tables;
  for (const member of members) {
    carry(state, member, motion);
    if (has(member, Has.Body)) continue;
    const { slot } = member;
    copyRow(Anchor.previousPosition, Transform.position, slot, 3);
    copyRow(Anchor.previousRotation, Transform.rotation, slot, 4);
    for (const rates of [Anchor.velocity, Anchor.angularVelocity])
      rates.set(rotated(tripleAt(rates, 3 * slot), motion.turn), 3 * slot);
  }
}

/**
 * The motion of something that hangs from points which go from `before` to `after`. Where the points leave its rotation
 * open, as one point or a row does, it stays upright, and turns about the vertical as `turn` does.
 */
export function fitHanging(
  { settings }: State,
  before: readonly Triple[],
  after: readonly Triple[],
  turn: Readonly<Quadruple> = NO_TURN,
): Motion {
  const [from, to] = [centroid(before), centroid(after)];
  const down = unit(tripleAt(settings.gravity, 0));
  // The twist of `turn` about the vertical: its vector part projected on that axis.
  const axis = norm(down) > 0 ? times(down, dot(down, tripleAt(turn, 0))) : tripleAt(turn, 0);
  const length = Math.sqrt(dot(axis, axis) + turn[3] * turn[3]) || 1;
  const heading: Quadruple = [...times(axis, 1 / length), turn[3] / length];

  const sums = new Float64Array(9);
  function match(a: Triple, b: Triple, weight: number): void {
    for (const i of AXES) for (const j of AXES) sums[3 * i + j] += weight * a[i] * b[j];
  }
  let [spread, levelSpread] = [CLOSED_JOINT_GAP * CLOSED_JOINT_GAP, 0];
  before.forEach((point, i) => {
    const arm = minus(point, from);
    match(arm, minus(after[i], to), 1);
    spread += dot(arm, arm);
    levelSpread += dot(cross(arm, down), cross(arm, down));
  });
  match(down, down, UPRIGHT_WEIGHT * spread);
  // Where the points give the heading, this term would only add a roll that builds up over the cycles of an animation.
  for (const k of levelSpread > UPRIGHT_WEIGHT * spread ? [] : AXES) {
    const direction: Triple = [+(k === 0), +(k === 1), +(k === 2)];
    match(direction, rotated(direction, heading), HEADING_WEIGHT * spread);
  }
  return { from, to, turn: bestRotation(sums) };
}

/** The most that a link's ends may be apart, in m. */
export function lengthOf({ tables }: State, { attachment, rest }: Link): number {
  return attachment ? tables.Attachment.length[attachment.slot] : (rest?.gap ?? 0);
}

/** How far a link's ends are past its length, in m: now, or once its own end has made a motion. */
export function openingOf(state: State, link: Link, motion?: Motion): number {
  const own = positionOf(state, link.own);
  const gap = minus(motion ? apply(motion, own) : own, positionOf(state, link.other));
  return Math.max(0, norm(gap) - lengthOf(state, link));
}

/**
 * Takes a group along with the holders that have moved, unless that would pull it from another holder, or the game has
 * put it there already. So a bar that hangs from two banners goes when the second one has been teleported.
 */
function takeAlong(
  state: State,
  group: Group,
  motion: Motion,
  moved: (holder: EntityRecord) => boolean,
): boolean {
  // What a joint takes along is lifted off whatever else it lies on.
  const isPulled = group.links.some(({ rest, other }) => !rest && moved(other.entity));
  let total = 0;
  for (const link of group.links) {
    if (isPulled && link.rest && !moved(link.other.entity)) continue;
    const growth = openingOf(state, link, motion) - openingOf(state, link) - CLOSED_JOINT_GAP;
    if (growth > 0 && !moved(link.other.entity)) return false;
    total += growth;
  }
  if (total <= 0) carryGroup(state, group, motion);
  return total <= 0;
}

/** The groups of loose things beside those that have moved. A load goes with what it lies on, and never the other way. */
function looseGroups(state: State, hasMoved: (entity: EntityRecord) => boolean): Group[] {
  const isMember = (entity: EntityRecord): boolean => !hasMoved(entity) && isLoose(state, entity);
  const rests = restLinksOf(state);
  let counted = rests.filter(({ other }) => !isMember(other.entity));
  for (;;) {
    const groups = groupsOf(linksOf(state, counted), isMember);
    const held = groups.filter(({ links }) => links.some(({ other }) => hasMoved(other.entity)));
    const more = rests.filter(
      (link) => !counted.includes(link) && held.some(({ members }) => members.has(link.other.entity)),
    );
    if (more.length === 0) return groups;
    counted = [...counted, ...more];
  }
}

/** Takes along each group of loose things that hangs from what has `moved`. */
export function carryJoined(state: State, moved: ReadonlyMap<EntityRecord, Motion>): void {
  for (const group of looseGroups(state, (entity) => moved.has(entity))) {
    const motion = group.links.map(({ other }) => moved.get(other.entity)).find(Boolean);
    if (motion) takeAlong(state, group, motion, (holder) => moved.has(holder));
  }
}

/** Runs `reshape`, which puts these bodies in a new pose at once, and takes along the groups that hang from them. */
export function reshapeWithJoined(
  state: State,
  bodies: readonly EntityRecord[],
  reshape: () => void,
): Group[] {
  const isReshaped = (entity: EntityRecord): boolean => bodies.includes(entity);
  const pointsOf = ({ links }: Group): Triple[] =>
    links.filter(({ other }) => isReshaped(other.entity)).map(({ other }) => positionOf(state, other));
  const groups = looseGroups(state, isReshaped);
  const before = groups.map(pointsOf);
  reshape();
  return groups.filter(
    (group, i) =>
      before[i].length > 0 &&
      takeAlong(state, group, fitHanging(state, before[i], pointsOf(group)), isReshaped),
  );
}
