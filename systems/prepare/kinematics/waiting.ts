/**
 * Decides what the joints of a _paused_ body do: one that is faded or disabled, and so is not simulated.
 *
 * - What hangs only from paused bodies waits with them.
 * - A paused body that itself hangs from something is carried by that.
 * - What is also held by something else is still simulated. A faded body holds it at a fixed point, and a disabled one
 *   lets it go.
 * - What lies on a faded or waiting body counts as hanging from it, but is never held at a fixed point.
 *
 * It all follows from the joints, the rests and the settings, so it is found anew in every tick and no snapshot stores it.
 */
import { WORLD } from '../../../components/entity.js';
import type { EntityRecord } from '../../../components/entity.js';
import { dot, minus, tripleAt } from '../../../components/math/vector.js';
import type { Triple } from '../../../components/math/vector.js';
import { has, Has, hasMass } from '../../../components/tags.js';
import { originOf } from '../../bodies/columns.js';
import { frameAnchorOf } from '../../integrate/inertia.js';
import { ATTACHMENTS, BODIES, DYNAMIC_COLLIDERS, ENABLED_BODIES } from '../../runtime/queries.js';
import type { BodyState, Group, JointEnd, Link, Waiting, WaitingGroup } from '../../runtime/records.js';
import type { State } from '../../runtime/state.js';
import { createEnd, positionOf, targetOf } from '../../solve/joints/attachments.js';
import { groupsOf, isLoose, linksOf, massOf, restLinksOf } from './groups.js';
import type { Links, RestLink } from './groups.js';

export const NOTHING_WAITS: Waiting = { groups: [], holds: [], released: [] };

export const pausesAny = ({ entities }: State): boolean =>
  entities.query(BODIES).length > entities.query(ENABLED_BODIES).length;

export const isPaused = (entity: EntityRecord): boolean => has(entity, Has.Faded | Has.Disabled);

function hasPausedJoint(state: State): boolean {
  const { entities } = state;
  for (const attachment of entities.query(ATTACHMENTS))
    if (isPaused(targetOf(state, attachment, 0)) || isPaused(targetOf(state, attachment, 1))) return true;
  if (entities.query(DYNAMIC_COLLIDERS).length === 0) return false;
  for (const body of entities.query(BODIES))
    if (isPaused(body))
      for (const pin of body.topology.attachedPins.values()) if (hasMass(pin.anchor)) return true;
  return false;
}

/** A collider with a mass and no weight stands for something that the game moves, such as a Havok body. It does not wait with what it is joined to. */
export function isStandIn({ tables }: State, entity: EntityRecord): boolean {
  return hasMass(entity) && tables.Collider.gravityScale[entity.slot] === 0;
}

/** Whether it is simulated, and only joints keep it from falling. */
function canHang(state: State, links: Links, entity: EntityRecord): boolean {
  const isSteered = hasMass(entity) && state.tables.Anchor.moving[entity.slot] === 1;
  // Nothing but waiting would keep a stand-in up that only lies on a body.
  const movesOn = isStandIn(state, entity) && !links.get(entity)?.every(({ rest }) => rest);
  return !isPaused(entity) && !isSteered && !movesOn && isLoose(state, entity);
}

/**
 * For a group that no joint holds: whether its other members hang from its paused bodies, as weights on a rope over a
 * pulley do, or carry them, as a cart does a flag. They hang if they are lighter, or if the joints last bore over half
 * their weight. Rope that lifts more than its own weight is on a pulley, even if the floor bears the rest. With no pull
 * to go by, what is attached hangs, and what a body is pinned to carries it.
 */
function hangsFromPaused(state: State, links: Links, { members }: Group): boolean {
  const gravity = tripleAt(state.settings.gravity, 0);
  const pulls: Triple[] = [];
  let [pausedMass, mass, pinLift] = [0, 0, 0];
  for (const member of members) {
    if (isPaused(member)) {
      pausedMass += massOf(state, member);
      pinLift += dot((member as BodyState).topology.pinPull ?? [0, 0, 0], gravity);
      continue;
    }
    mass += massOf(state, member);
    for (const { other, attachment, rest } of links.get(member) ?? []) {
      if (rest?.serial === member.serial) return true;
      if (!attachment || !isPaused(other.entity)) continue;
      const pull = tripleAt(state.tables.Attachment.pull, 3 * attachment.slot);
      pulls.push(targetOf(state, attachment, 0) === member ? pull : minus([0, 0, 0], pull));
    }
  }
  const lift = pulls.reduce((sum, pull) => sum - dot(pull, gravity), pinLift);
  const isUntried = pulls.length > 0 && pulls.every((pull) => dot(pull, pull) === 0);
  const isRope = [...members].every((member) => !isPaused(member) || has(member, Has.Rope));
  const leastLifted = isRope ? Math.min(pausedMass, mass / 2) : mass / 2;
  return mass <= pausedMass || isUntried || lift > leastLifted * dot(gravity, gravity);
}

/** The groups of paused loose bodies and the things that hang only from paused bodies. */
function findGroups(state: State, links: Links): Group[] {
  const hanging = new Set<EntityRecord>();
  for (const group of groupsOf(links, (entity) => canHang(state, links, entity)))
    if (group.links.length > 0 && group.links.every(({ other }) => isPaused(other.entity)))
      for (const member of group.members) hanging.add(member);
  const waits = (entity: EntityRecord): boolean =>
    hanging.has(entity) || (isPaused(entity) && isLoose(state, entity));
  for (const group of groupsOf(links, waits))
    if (group.links.length === 0 && !hangsFromPaused(state, links, group))
      for (const member of group.members) hanging.delete(member);
  return groupsOf(links, waits);
}

/** A point of what holds a thing that is not loose, and that moves before the substeps do. */
function footOf(state: State, end: JointEnd): JointEnd | undefined {
  if (!has(end.entity, Has.Enabled)) return hasMass(end.entity) ? undefined : end;
  const body = end.entity as BodyState;
  const anchor = frameAnchorOf(body) ?? WORLD;
  const pin = [...body.topology.attachedPins.values()].find((each) => each.anchor === anchor);
  const foot = createEnd(anchor);
  foot.place.set(pin?.offset ?? (anchor === WORLD ? originOf(state, body) : []));
  return hasMass(anchor) ? undefined : foot;
}

/**
 * A faded banner that is strung between ropes keeps them taut, so it cannot ride on their ends: they would drop. It holds
 * them, and follows what they are attached to. Returns its links with those far points as their other ends, or none.
 */
function linksToFeet(state: State, links: Links, group: Group): Link[] {
  const holders = new Set(group.links.map(({ other }) => other.entity));
  if (holders.size < 2 || [...group.members].some((member) => has(member, Has.Disabled))) return [];
  const lines = groupsOf(links, (entity) => !group.members.has(entity) && isLoose(state, entity));
  const feet = group.links.map(({ other }) => {
    const line = lines.find(({ members }) => members.has(other.entity));
    const end = line ? line.links.find((link) => !group.members.has(link.other.entity))?.other : other;
    return end && footOf(state, end);
  });
  return feet.every(Boolean) ? group.links.map((link, i) => ({ ...link, other: feet[i] as JointEnd })) : [];
}

function planFor(state: State, links: Links): Waiting {
  const isSimulated = (entity: EntityRecord): boolean => has(entity, Has.Enabled | Has.Dynamic);
  const groups = findGroups(state, links).map((group): WaitingGroup => {
    const { members, links: all } = group;
    const direct = all.filter(({ other }) => !isSimulated(other.entity));
    const fixed = direct.length > 0 ? direct : linksToFeet(state, links, group);
    const followed = fixed.length > 0 ? fixed : all;
    const starts = followed.map(({ other }) => positionOf(state, other));
    return { members, links: followed, rides: fixed.length === 0, starts };
  });
  const groupOf = new Map(groups.flatMap((group) => [...group.members].map((member) => [member, group])));

  // Stand-ins, and what joins them to paused bodies, would fall if they were let go.
  const dependent = new Set<EntityRecord>();
  for (const group of groupsOf(links, (entity) => canHang(state, links, entity) || isStandIn(state, entity)))
    if (group.links.every(({ other }) => isPaused(other.entity)))
      for (const member of group.members) dependent.add(member);
  const holds: Link[] = [];
  const released: Link[] = [];
  for (const [body, own] of links) {
    if (!isPaused(body) || groupOf.get(body)?.rides) continue;
    for (const link of own) {
      const { entity } = link.other;
      if (!link.rest && isSimulated(entity) && !groupOf.has(entity))
        (has(body, Has.Faded) || dependent.has(entity) ? holds : released).push(link);
    }
  }
  return { groups, holds, released };
}

/** The rests of loads that can wait. One that is tied to something that moves on would keep the body under it from waiting. */
function restsOfFreeLoads(state: State): RestLink[] {
  const rests = restLinksOf(state);
  if (rests.length === 0) return rests;
  const joints = linksOf(state, []);
  const tied = new Set([...joints.keys()].filter((entity) => !isPaused(entity)));
  for (const { members, links } of groupsOf(joints, (entity) => canHang(state, joints, entity)))
    if (links.every(({ other }) => isPaused(other.entity))) for (const member of members) tied.delete(member);
  return rests.filter(({ own }) => !tied.has(own.entity));
}

/** Call it between ticks or at the start of one, while every entity has its usual tags. */
export function planWaiting(state: State): Waiting {
  if (!pausesAny(state)) return NOTHING_WAITS;
  const rests = restsOfFreeLoads(state);
  let counted = rests.filter(({ other }) => isPaused(other.entity));
  if (counted.length === 0 && !hasPausedJoint(state)) return NOTHING_WAITS;
  // A rest counts only once the body under it is known to wait, so a pile is found from the bottom up.
  for (;;) {
    const plan = planFor(state, linksOf(state, counted));
    const more = rests.filter(
      (link) => !counted.includes(link) && plan.groups.some(({ members }) => members.has(link.other.entity)),
    );
    if (more.length === 0) return plan;
    counted = [...counted, ...more];
  }
}
