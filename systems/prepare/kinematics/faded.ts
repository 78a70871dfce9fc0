/** A body whose `blend` is 0 is faded out: it is not simulated, but lies on its skin, or is carried by its pins' anchor. */
import type { EntityRecord } from '../../../components/entity.js';
import { turnBetween } from '../../../components/math/quaternion.js';
import { has, Has } from '../../../components/tags.js';
import { moveRigidly, saveStartPositions, setOrigin } from '../../bodies/origin.js';
import { checkBody } from '../../finalize/faults.js';
import { FADED_BODIES } from '../../runtime/queries.js';
import type { BodyState } from '../../runtime/records.js';
import type { State } from '../../runtime/state.js';
import { refresh } from '../cook.js';
import { hasMoved } from './anchors.js';
import { findLoosePieces } from './loose.js';
import { pointCount, writePoses } from './skin.js';
import { carrierOf } from './waiting-motion.js';

/** A binding leaves a faded body's skin, and its wearer's colliders, unposed until something asks where they are. */
export interface DeferredPose {
  pose(): void;
  /** Whether that has been called since the last frame or tick. */
  isCurrent: boolean;
}

/** No result depends on when a pose is caught up with, so a snapshot does not hold these. A restore drops them. */
export const deferredPoses: WeakMap<EntityRecord, DeferredPose> = new WeakMap();

function place(state: State, body: BodyState, anchor: EntityRecord | undefined): void {
  const { Anchor, Body, Transform } = state.tables;
  refresh(state, body);
  const { position, rotation } = Transform;
  const at = 3 * (anchor?.slot ?? 0);
  if (anchor && body.topology.skinAnchor) {
    findLoosePieces(state, body);
    // The origin goes with the anchor, and what has come off stays behind.
    const { skin, particles } = body.record;
    for (let i = 0; skin.hasLoose && i < 4 * particles.count; i++)
      if (i % 4 < 3 && state.heap.u8[skin.loose + (i >> 2)])
        state.heap.f32[(particles.position >>> 2) + i] +=
          position[3 * body.slot + (i % 4)] - position[at + (i % 4)];
    setOrigin(state, body, position[at], position[at + 1], position[at + 2]);
    writePoses(state, body, anchor);
    state.kernels.placeOnSkin(body.record.address, pointCount(body));
  } else if (anchor) {
    const turn = [0, 0, 0, 1];
    turnBetween(turn, Anchor.previousRotation, rotation, 4 * anchor.slot);
    moveRigidly(state, body, Anchor.previousPosition.slice(at, at + 3), position.slice(at, at + 3), turn);
  }
  checkBody(state, body);
  saveStartPositions(state, body);
  Body.asleep[body.slot] = 1;
  body.drawing.dirty = true;
}

/** Call it before the pose of a body or a collider is read. With `always`, an earlier call in this frame does not count. */
export function catchUp(state: State, entity: EntityRecord, always: boolean = false): void {
  const deferred = deferredPoses.get(entity);
  if (!deferred || (deferred.isCurrent && !always)) return;
  deferred.isCurrent = true;
  if (!has(entity, Has.Faded)) {
    if (state.tables.Collider.resting[entity.slot] && !state.status.ticking) deferred.pose();
    return;
  }
  deferred.pose();
  const anchor = carrierOf(state, entity as BodyState);
  // A teleport that is still to be followed will carry the body from where it is.
  if (anchor && !state.tables.Anchor.teleported[anchor.slot]) place(state, entity as BodyState, anchor);
}

/** To every other system, a faded body is asleep. A change to it or its skin wakes it, until the next tick. */
export function moveFadedBodies(state: State): void {
  const { asleep } = state.tables.Body;
  for (const body of state.entities.query(FADED_BODIES)) {
    const anchor = carrierOf(state, body);
    const deferred = deferredPoses.get(body);
    if (deferred) deferred.isCurrent = false;
    if (!asleep[body.slot] || (!deferred && anchor && hasMoved(state, anchor))) place(state, body, anchor);
  }
}
