/** Moves anchors and kinematic colliders towards their targets. */
import type { EntityRecord } from '../../../components/entity.js';
import { blendRotations, turnBetween } from '../../../components/math/quaternion.js';
import { copyRow, sameRow } from '../../../components/storage/tables.js';
import { has, Has, hasMass, isDynamic } from '../../../components/tags.js';
import { POSE_ROUNDING } from '../../../kernels/tolerances/prepare.js';
import { rouseWithin } from '../../bodies/dormancy.js';
import { addWorldEntity } from '../../runtime/host-world.js';
import { ACTIVE_ANCHORS, DYNAMIC_COLLIDERS } from '../../runtime/queries.js';
import type { ColliderState } from '../../runtime/records.js';
import { ticksToFrame, type State } from '../../runtime/state.js';

/** Adds an anchor with a zeroed pose. */
export function addAnchorEntity(state: State): EntityRecord {
  return addWorldEntity(state, 'anchor', (identity) => identity);
}

/** Has the next tick look at an anchor or collider. Call it after any change to its rows. */
export function activate(state: State, anchor: EntityRecord): void {
  if (has(anchor, Has.Active)) return;
  state.entities.setTag(anchor, Has.Active, true);
  if (!has(anchor, Has.Collider)) return;
  state.broadPhase.sorted.length = 0;
  rouseWithin(state, (anchor as ColliderState).box);
}

/** Sets an anchor's kinematic target. With no rotation, the previous target rotation stays. */
export function setTarget(
  state: State,
  anchor: EntityRecord,
  position: number[],
  rotation: number[] | undefined,
): void {
  const { Anchor, Transform } = state.tables;
  const { slot } = anchor;
  const isNew = (target: Float64Array, given: number[] = []): boolean =>
    given.some((value, k) => value !== target[given.length * slot + k]);
  if (isDynamic(anchor) && (isNew(Anchor.targetPosition, position) || isNew(Anchor.targetRotation, rotation)))
    anchor.revision++;
  if (!Anchor.moving[slot]) copyRow(Anchor.targetRotation, Transform.rotation, slot, 4);
  Anchor.targetPosition.set(position, 3 * slot);
  if (rotation) Anchor.targetRotation.set(rotation, 4 * slot);
  Anchor.tracking[slot] = state.tables.Collider.resting[slot] = 0;
  // A renderer passes on the pose of every node in every frame, and most have not moved.
  const isThere =
    sameRow(Anchor.targetPosition, Transform.position, slot, 3) &&
    sameRow(Anchor.targetRotation, Transform.rotation, slot, 4);
  if (isThere && !isDynamic(anchor) && !Anchor.moving[slot]) return;
  Anchor.moving[slot] = 1;
  activate(state, anchor);
}

/**
 * The ticks until an anchor reaches its target. For a tracked one, that includes the time that `advance()` leaves over.
 */
export function ticksToTarget(state: State, anchor: EntityRecord, ticksLeft: number): number {
  return ticksLeft + (state.tables.Anchor.tracking[anchor.slot] ? ticksToFrame(state, anchor) : 0);
}

/**
 * Whether an anchor is within rounding of its target. A tracking anchor always stops short, so it never gets there
 * exactly.
 */
function hasArrived({ tables: { Anchor, Transform } }: State, { slot }: EntityRecord): boolean {
  let gap = 0;
  for (let k = 0; k < 3; k++) {
    gap += Math.abs(Anchor.targetPosition[3 * slot + k] - Transform.position[3 * slot + k]);
    gap += Math.abs(
      Math.abs(Anchor.targetRotation[4 * slot + k]) - Math.abs(Transform.rotation[4 * slot + k]),
    );
  }
  return gap < POSE_ROUNDING;
}

/** Puts an anchor somewhere at once. Its pins follow before the next tick or drawing. */
export function teleportAnchor(
  state: State,
  anchor: EntityRecord,
  position: ArrayLike<number>,
  rotation: ArrayLike<number> | undefined,
): void {
  const { Anchor, Transform } = state.tables;
  const { slot } = anchor;
  activate(state, anchor);
  if (!Anchor.teleported[slot]) {
    copyRow(Anchor.departurePosition, Transform.position, slot, 3);
    copyRow(Anchor.departureRotation, Transform.rotation, slot, 4);
  }
  Transform.position.set(position, 3 * slot);
  if (rotation) Transform.rotation.set(rotation, 4 * slot);
  copyRow(Anchor.previousPosition, Transform.position, slot, 3);
  copyRow(Anchor.previousRotation, Transform.rotation, slot, 4);
  Anchor.teleported[slot] = 1;
  if (isDynamic(anchor)) state.tables.Collider.mayOverreach[slot] = 1;
  Anchor.moving[slot] = 0;
  anchor.revision++;
}

/** Predicts where each dynamic collider that is not steered would fall, for the broad phase. The substeps then find the real pose. */
export function predictColliders({ entities, tables, settings }: State): void {
  const { Anchor, Collider, Transform } = tables;
  const tick = 1 / settings.tickRate;
  for (const { slot, steered } of entities.query(DYNAMIC_COLLIDERS)) {
    if (steered) continue;
    copyRow(Anchor.previousPosition, Transform.position, slot, 3);
    copyRow(Anchor.previousRotation, Transform.rotation, slot, 4);
    for (let k = 0; k < 3; k++) {
      const gain = settings.gravity[k] * Collider.gravityScale[slot] * tick;
      Transform.position[3 * slot + k] += (Anchor.velocity[3 * slot + k] + gain) * tick;
    }
  }
}

/** Whether an anchor has moved or turned in this tick. */
export function hasMoved({ tables: { Anchor, Transform } }: State, { slot }: EntityRecord): boolean {
  return (
    !sameRow(Transform.position, Anchor.previousPosition, slot, 3) ||
    !sameRow(Transform.rotation, Anchor.previousRotation, slot, 4)
  );
}

/** Moves each anchor an equal step towards its target. `ticksLeft` counts this tick and those left in the call. */
export function moveAnchors(state: State, ticksLeft: number): void {
  const { Anchor, Transform } = state.tables;
  const { tickRate } = state.settings;
  const turn = [0, 0, 0, 1];
  for (const collider of state.entities.query(DYNAMIC_COLLIDERS))
    collider.steered = Anchor.moving[collider.slot] === 1;
  for (const anchor of state.entities.query(ACTIVE_ANCHORS)) {
    const { slot } = anchor;
    copyRow(Anchor.previousPosition, Transform.position, slot, 3);
    copyRow(Anchor.previousRotation, Transform.rotation, slot, 4);
    // Its velocity is its own, and is kept while it waits.
    if (hasMass(anchor) && !Anchor.moving[slot]) continue;
    if (Anchor.moving[slot]) {
      let away = hasArrived(state, anchor) ? ticksLeft : ticksToTarget(state, anchor, ticksLeft);
      // An engine's body gets a target for each tick.
      if ((anchor as ColliderState).coupling) away = 1;
      for (let k = 3 * slot; k < 3 * slot + 3; k++) {
        const target = Anchor.targetPosition[k];
        Transform.position[k] = target + (Transform.position[k] - target) * (1 - 1 / away);
      }
      if (away === 1) copyRow(Transform.rotation, Anchor.targetRotation, slot, 4);
      else if (!sameRow(Transform.rotation, Anchor.targetRotation, slot, 4)) {
        blendRotations(
          Transform.rotation,
          4 * slot,
          Anchor.previousRotation,
          Anchor.targetRotation,
          4 * slot,
          1 / away,
        );
      }
      if (away === 1) Anchor.moving[slot] = 0;
    }
    turnBetween(turn, Anchor.previousRotation, Transform.rotation, 4 * slot);
    // The angle is 2 asin |v| for the turn's vector part v. This is within 0.3% of it up to a quarter turn a tick.
    const anglePerSine = 6 / (2 + turn[3]);
    for (let k = 0; k < 3; k++) {
      Anchor.velocity[3 * slot + k] =
        (Transform.position[3 * slot + k] - Anchor.previousPosition[3 * slot + k]) * tickRate;
      Anchor.angularVelocity[3 * slot + k] = turn[k] * anglePerSine * tickRate;
    }
    // A dynamic one that is held at a target gives a little in every tick. A new target is a change, and so is speed.
    if (hasMoved(state, anchor) && !isDynamic(anchor)) anchor.revision++;
  }
}
