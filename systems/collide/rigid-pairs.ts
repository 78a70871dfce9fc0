/** Writes the pairs of a dynamic collider and the colliders that it may touch. */
import { Shape } from '../../components/enums.js';
import { restitutionOf } from '../../components/collider.js';
import { dot, norm } from '../../components/math/vector.js';
import { has, Has, isDynamic } from '../../components/tags.js';
import { RigidPairRecord } from '../../kernels/generated/records.js';
import { JOINT_ON_SURFACE_RANGE } from '../../kernels/tolerances/rigid.js';
import {
  BACKSTOP_ACCELERATION,
  BACKSTOP_DAMPING,
  LEAST_HIT_TRAVEL,
  MAX_BACKSTOP_GAP,
} from '../../kernels/tolerances/heuristics.js';
import { DYNAMIC_COLLIDERS } from '../runtime/queries.js';
import type { ColliderState, JointEnd } from '../runtime/records.js';
import type { State } from '../runtime/state.js';
import { extentOf } from './bounds.js';
import { placePair } from './pair.js';

function distanceOf({ kernels }: State, { entity, place }: JointEnd): number {
  return kernels.distanceToShape((entity as ColliderState).record.address, place[0], place[1], place[2]);
}

/**
 * How far the attachments between two colliders let their surfaces part, in m. It is negative if they hold one inside the
 * other, and infinite if there are none.
 */
function roomBetween(state: State, a: ColliderState, b: ColliderState): number {
  let room = Infinity;
  for (const { ends, attachment } of a.links) {
    if (ends[0].entity !== b && ends[1].entity !== b) continue;
    const length = state.tables.Attachment.length[attachment!.slot];
    room = Math.min(room, length + distanceOf(state, ends[0]) + distanceOf(state, ends[1]));
  }
  return room;
}

/** Fills each dynamic collider's `links`. */
export function listLinks(state: State): void {
  for (const { links } of state.entities.query(DYNAMIC_COLLIDERS)) while (links.length > 0) links.pop();
  for (const joint of state.joints.list) {
    if (!has(joint.ends[0].entity, Has.Collider) || !has(joint.ends[1].entity, Has.Collider)) continue;
    for (const { entity } of joint.ends) if (isDynamic(entity)) (entity as ColliderState).links.push(joint);
  }
}

const slackOf = ({ coupling }: ColliderState): number => (coupling ? norm(coupling.linear.slack) : 0);

/**
 * Whether the body is more than a step ahead of its collider: so the engine has not stopped it where Billow expected a hit. So
 * is one that is well over a step's travel away in any direction, as when its collider is caught on the wrong side of another.
 */
function isPassingThrough({ settings, tables }: State, { coupling, slot }: ColliderState): boolean {
  if (!coupling) return false;
  const step = Math.max(coupling.step, 1 / settings.tickRate);
  const { linear, angular } = coupling;
  const { shift, from } = linear;
  if (dot(shift, from) > dot(from, from) * step + LEAST_HIT_TRAVEL * norm(from)) return true;
  const reach = extentOf(tables, slot);
  const travel = (norm(from) + reach * norm(angular.from)) * step;
  return norm(shift) + reach * norm(angular.shift) > travel + MAX_BACKSTOP_GAP + LEAST_HIT_TRAVEL;
}

/**
 * What stops an engine's body is the engine's to decide, and Billow learns of it a step late. In that step a heavy soft body
 * would drive a light crate through the floor, and a heavy crate a light one through a net. So scenery and the engine's other
 * bodies are a _backstop_: each contact point closes at the speed that the engine gave it and a little more, and resists only
 * what Billow adds beyond that. So the engine comes to bear a steady load, with its own friction.
 */
function makeBackstop(
  state: State,
  collider: ColliderState,
  other: ColliderState,
  pair: RigidPairRecord,
): void {
  const { tickRate } = state.settings;
  const { substeps } = collider.island ?? state.settings;
  const room = Math.max(0, MAX_BACKSTOP_GAP - slackOf(collider) - slackOf(other));
  const passes = isPassingThrough(state, collider) || isPassingThrough(state, other);
  pair.allowance = Math.min(room, BACKSTOP_ACCELERATION / (tickRate * tickRate)) / substeps;
  pair.leastHit = passes ? Infinity : LEAST_HIT_TRAVEL / substeps;
  pair.undamped = passes || isDynamic(other) ? Infinity : substeps / (substeps + BACKSTOP_DAMPING);
}

/** `pair` is a cursor. */
export function writeRigidPairs(state: State, collider: ColliderState, pair: RigidPairRecord): void {
  const { Anchor, Collider } = state.tables;
  const { record, slot, serial, nearColliders } = collider;
  record.rigidPairCount = 0;
  if (nearColliders.length === 0) return;
  if (!record.search) state.kernels.reserveSearch(record.address);
  const bytes = nearColliders.length * RigidPairRecord.BYTES;
  pair.address = record.rigidPairs = state.heap.reserve(record.rigidPairs, bytes, record.address);
  for (const other of nearColliders) {
    if (isDynamic(other) && other.serial < serial) continue;
    const isBackstop = collider.coupling !== undefined && (!isDynamic(other) || other.coupling !== undefined);
    if (isBackstop && !collider.island && collider.first!.groupSize === 1) continue;
    // Contact would fight a joint that holds two colliders inside one another. A collider hinged on the ground still
    // collides.
    const room = roomBetween(state, collider, other);
    if (
      room < (isDynamic(other) ? JOINT_ON_SURFACE_RANGE : -JOINT_ON_SURFACE_RANGE) &&
      other.record.shape !== Shape.plane
    )
      continue;
    pair.allowance = Math.max(0, JOINT_ON_SURFACE_RANGE - room);
    placePair(state, pair, other, Anchor.previousPosition, 3 * slot);
    pair.setAxis(0, 0, 0);
    pair.collider = other.record.address;
    // The kernels keep 0 and 1 for other uses.
    pair.source = other.serial + 2;
    pair.dynamic = Number(isDynamic(other));
    pair.friction = Math.sqrt(Collider.friction[slot] * Collider.friction[other.slot]);
    pair.restitution = Math.max(restitutionOf(Collider, slot), restitutionOf(Collider, other.slot));
    pair.isBackstop = isBackstop;
    if (isBackstop) makeBackstop(state, collider, other, pair);
    pair.address += RigidPairRecord.BYTES;
    record.rigidPairCount++;
  }
}
