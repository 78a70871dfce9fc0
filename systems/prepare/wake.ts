/** Wakes the bodies and the dynamic colliders whose surroundings have changed. */
import type { EntityRecord } from '../../components/entity.js';
import { Region } from '../../components/enums.js';
import { findRoot } from '../../components/math/union-find.js';
import { has, Has, isDynamic } from '../../components/tags.js';
import { COUPLED_STILL_TIME, STILL_RANGE, TIME_TO_SLEEP } from '../../kernels/tolerances/finalize.js';
import { wake } from '../bodies/stale.js';
import { topSpeed } from '../collide/bounds.js';
import { DYNAMIC_COLLIDERS, TICKING_BODIES, WIND_ZONES } from '../runtime/queries.js';
import type { BodyState, ColliderState } from '../runtime/records.js';
import type { State } from '../runtime/state.js';
import { reaches } from '../wind/regions.js';
import { blowsOn } from '../wind/sample.js';
import { isStirred } from '../wind/stirring.js';
import { hostOf } from './islands.js';

function mix(hash: number, entity: EntityRecord): number {
  return Math.imul(Math.imul(hash ^ entity.serial, 0x9e3779b1) ^ entity.revision, 0x85ebca6b);
}

function mixSupports(hash: number, collider: ColliderState): number {
  let mixed = mix(hash, collider);
  for (const support of collider.nearColliders) mixed = mix(mixed, support);
  return mixed;
}

/** A dynamic collider's group sleeps with the bodies near it, so a change in the group or its supports must wake them. */
function mixCollider(hash: number, collider: ColliderState): number {
  if (!isDynamic(collider)) return mix(hash, collider);
  const { groupSize, groupHash } = collider.first!;
  return groupSize > 1 ? mix(hash ^ groupHash, collider) : mixSupports(hash, collider);
}

/** Whether it is a dynamic collider in a group that moves. */
function isMoving(entity: EntityRecord): boolean {
  return isDynamic(entity) && (entity as ColliderState).first!.groupMoves;
}

/** Sums up each group on its first member, and counts there how long the group has been still, if it has no host. */
function watchGroups(state: State): void {
  const { settings, tables } = state;
  const { stillTime, surroundings } = tables.Collider;
  const dynamics = state.entities.query(DYNAMIC_COLLIDERS);
  for (const collider of dynamics) {
    const first = collider.first!;
    if (first === collider) first.groupMoves = false;
    // A steered collider's speed only takes it to its target, in one tick.
    const time = collider.steered
      ? 1 / settings.tickRate
      : collider.coupling
        ? COUPLED_STILL_TIME
        : TIME_TO_SLEEP;
    first.groupMoves ||= topSpeed(tables, collider.slot) * time >= STILL_RANGE;
    first.groupHash = mixSupports(first === collider ? 0 : first.groupHash, collider);
  }
  const gravityHash = settings.gravity.reduce((hash, part) => Math.imul(hash ^ (part * 1e6), 0x9e3779b1), 0);
  for (const collider of dynamics) {
    const { slot, groupSize, groupHash, groupMoves, nearColliders, steered } = collider;
    const mayRest = settings.sleeping && nearColliders.length > 0 && groupSize > 0 && !groupMoves && !steered;
    const isStill = mayRest && (groupHash ^ gravityHash) === surroundings[slot] && !hostOf(state, collider);
    stillTime[slot] = isStill ? stillTime[slot] + 1 / settings.tickRate : 0;
    surroundings[slot] = mayRest ? groupHash ^ gravityHash : 0;
  }
}

/**
 * Mixes each joint into the hash of the bodies at its ends. A joint with no body uses the oldest body that it reaches.
 */
function hashJoints(state: State, bodies: readonly BodyState[]): void {
  for (const { ends, attachment, node } of state.joints.list) {
    const root = findRoot(state.islands.parents, node);
    if (root >= bodies.length) continue;
    const body = has(ends[0].entity, Has.Body) ? (ends[0].entity as BodyState) : bodies[root];
    if (attachment) body.jointHash = mix(body.jointHash, attachment);
    for (const { entity } of ends) {
      if (!has(entity, Has.Body)) body.jointHash = mixCollider(body.jointHash, entity as ColliderState);
      else if (entity !== body) (entity as BodyState).jointHash = mix((entity as BodyState).jointHash, body);
      if (isMoving(entity)) wake(state, body);
    }
  }
}

/** Mixes into a hash all that is near a body: bodies, colliders, and the wind zones that do not fill the world. */
export function surroundingsOf(state: State, body: BodyState, seed: number): number {
  const { region } = state.tables.WindZone;
  let hash = seed;
  for (const other of body.nearBodies) hash = mix(hash, other);
  for (const collider of body.nearColliders) hash = mixCollider(hash, collider);
  for (const wind of state.entities.query(WIND_ZONES))
    if (region[wind.slot] !== Region.everywhere && blowsOn(state, wind, body)) hash = mix(hash, wind);
  for (const shelter of state.air.shelters) if (reaches(state, shelter, body.box)) hash = mix(hash, shelter);
  return hash;
}

/** Wakes a body if anything near it or joined to it has been added, removed, moved or changed since the last tick, or if the wind stirs it. */
export function wakeOnChanges(state: State): void {
  const { surroundings } = state.tables.Body;
  const bodies = state.entities.query(TICKING_BODIES);
  watchGroups(state);
  hashJoints(state, bodies);
  for (const body of bodies) {
    const hash = surroundingsOf(state, body, body.jointHash);
    body.jointHash = 0;
    if (isStirred(state, body) || body.nearColliders.some(isMoving) || hash !== surroundings[body.slot])
      wake(state, body);
    surroundings[body.slot] = hash;
  }
}
