/** Moves anchors, and the colliders that the game steers, towards their targets. */
import type { Tables } from '../../components/tables.js';
import type { Thing } from '../../components/things.js';
import { ColliderRecord } from '../../kernels/generated/records.js';
import { addThing } from '../lifecycle.js';
import { blendRotations, copyRow, sameRow, turnBetween } from '../pose.js';
import type { ColliderState, State } from '../state.js';
import { normAt } from '../triples.js';

/** Adds an anchor with a zeroed pose. */
export function addAnchorEntity(state: State): Thing {
  return addThing(state, 'anchor', (anchor) => {
    state.anchors.push(anchor);
    return anchor;
  });
}

/** Adds a collider with a zeroed pose and settings. */
export function addColliderEntity(state: State): ColliderState {
  return addThing(state, 'collider', (thing) => {
    const record = new ColliderRecord(state.heap, state.heap.allocate(ColliderRecord.BYTES));
    const collider: ColliderState = {
      box: new Float64Array(6),
      mesh: undefined,
      record,
      cooked: { numbers: undefined, mesh: undefined },
      used: false,
      steered: false,
      nearColliders: [],
      island: undefined,
      ...thing,
    };
    state.anchors.push(collider);
    state.colliders.push(collider);
    return collider;
  });
}

/** Whether this anchor is a collider that moves by its own mass. */
export function isFree({ tables }: State, anchor: Thing): boolean {
  return 'box' in anchor && tables.Collider.mass[anchor.slot] > 0;
}

/** No part of a collider is farther from its position, in m. A plane counts as 0. */
export function extentOf({ Collider }: Tables, slot: number): number {
  let squared = 0;
  for (let k = 3 * slot; k < 3 * slot + 3; k++)
    squared += Math.max(Collider.lower[k] * Collider.lower[k], Collider.upper[k] * Collider.upper[k]);
  return Math.sqrt(squared);
}

/** No part of a collider is faster, in m/s. */
export function topSpeed(tables: Tables, slot: number): number {
  const { velocity, angularVelocity } = tables.Anchor;
  return normAt(velocity, 3 * slot) + normAt(angularVelocity, 3 * slot) * extentOf(tables, slot);
}

/** Sets the pose that an anchor is swept to. With no rotation, the one it was heading for stays. */
export function aim(
  { tables }: State,
  { slot }: Thing,
  position: number[],
  rotation: number[] | undefined,
): void {
  const { Anchor, Transform } = tables;
  if (!Anchor.moving[slot]) copyRow(Anchor.targetRotation, Transform.rotation, slot, 4);
  Anchor.targetPosition.set(position, 3 * slot);
  if (rotation) Anchor.targetRotation.set(rotation, 4 * slot);
  Anchor.moving[slot] = 1;
  Anchor.tracking[slot] = 0;
}

/** How many ticks away an anchor's target is. A tracked one is also the time that `advance()` leaves over away. */
export function ticksAway({ tables, clock }: State, { slot }: Thing, ticksLeft: number): number {
  return ticksLeft + (tables.Anchor.tracking[slot] && clock.lag > 0 ? 1 - clock.lag : 0);
}

/** Whether an anchor is within rounding of its target, which one that keeps stopping short would never reach. */
function hasArrived({ tables: { Anchor, Transform } }: State, { slot }: Thing): boolean {
  let gap = 0;
  for (let k = 0; k < 3; k++) {
    gap += Math.abs(Anchor.targetPosition[3 * slot + k] - Transform.position[3 * slot + k]);
    gap += Math.abs(
      Math.abs(Anchor.targetRotation[4 * slot + k]) - Math.abs(Transform.rotation[4 * slot + k]),
    );
  }
  return gap < 1e-7;
}

/** Puts an anchor somewhere at once. Its pins follow before the next tick or drawing. */
export function jump(
  { tables }: State,
  anchor: Thing,
  position: ArrayLike<number>,
  rotation: ArrayLike<number> | undefined,
): void {
  const { Anchor, Transform } = tables;
  const { slot } = anchor;
  if (!Anchor.teleported[slot]) {
    copyRow(Anchor.departurePosition, Transform.position, slot, 3);
    copyRow(Anchor.departureRotation, Transform.rotation, slot, 4);
  }
  Transform.position.set(position, 3 * slot);
  if (rotation) Transform.rotation.set(rotation, 4 * slot);
  copyRow(Anchor.previousPosition, Transform.position, slot, 3);
  copyRow(Anchor.previousRotation, Transform.rotation, slot, 4);
  Anchor.teleported[slot] = 1;
  Anchor.moving[slot] = 0;
  anchor.revision++;
}

/** Puts a free collider where it would fall to in this tick, for the broad phase. Contact then finds its true pose. */
function predict({ tables, settings }: State, slot: number): void {
  const tick = 1 / settings.tickRate;
  for (let k = 0; k < 3; k++) {
    const gain = settings.gravity[k] * tables.Collider.gravityScale[slot] * tick;
    tables.Transform.position[3 * slot + k] += (tables.Anchor.velocity[3 * slot + k] + gain) * tick;
  }
}

/** Covers an even share of the way to each target; `ticksLeft` counts this tick and those left in the call. */
export function moveAnchors(state: State, ticksLeft: number): void {
  const { Anchor, Transform } = state.tables;
  const { tickRate } = state.settings;
  const turn = [0, 0, 0, 1];
  for (const collider of state.colliders) collider.steered = Anchor.moving[collider.slot] === 1;
  for (const anchor of state.anchors) {
    const { slot } = anchor;
    copyRow(Anchor.previousPosition, Transform.position, slot, 3);
    copyRow(Anchor.previousRotation, Transform.rotation, slot, 4);
    if (Anchor.moving[slot]) {
      const away = hasArrived(state, anchor) ? ticksLeft : ticksAway(state, anchor, ticksLeft);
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
    } else if (isFree(state, anchor)) {
      predict(state, slot);
      continue;
    }
    turnBetween(turn, Anchor.previousRotation, Transform.rotation, 4 * slot);
    // The angle is 2 asin |v| for the turn's vector part v. This is within 0.3% of it up to a quarter turn a tick.
    const anglePerSine = 6 / (2 + turn[3]);
    for (let k = 0; k < 3; k++) {
      Anchor.velocity[3 * slot + k] =
        (Transform.position[3 * slot + k] - Anchor.previousPosition[3 * slot + k]) * tickRate;
      Anchor.angularVelocity[3 * slot + k] = turn[k] * anglePerSine * tickRate;
    }
    const still =
      sameRow(Transform.position, Anchor.previousPosition, slot, 3) &&
      sameRow(Transform.rotation, Anchor.previousRotation, slot, 4);
    if (!still) anchor.revision++;
  }
}
