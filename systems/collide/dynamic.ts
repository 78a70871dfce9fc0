/** Copies dynamic colliders to the kernels before the substeps, and reads their poses back afterwards. */
import type { Channel } from '../../components/coupling.js';
import { ABSURD } from '../../components/enums.js';
import { copyRow } from '../../components/storage/tables.js';
import { RigidPairRecord } from '../../kernels/generated/records.js';
import { OVERLAP_RECOVERY_SPEED } from '../../kernels/tolerances/collide.js';
import { TIME_TO_SLEEP } from '../../kernels/tolerances/finalize.js';
import { hostOf } from '../prepare/islands.js';
import { DYNAMIC_COLLIDERS } from '../runtime/queries.js';
import type { ColliderState, Island } from '../runtime/records.js';
import type { State } from '../runtime/state.js';
import { reportRigidImpulse } from './impulses.js';
import { listLinks, writeRigidPairs } from './rigid-pairs.js';

/** Along axis k, at the start of the tick. */
const engineVelocity = ({ from, shift }: Channel, k: number, tickRate: number): number =>
  from[k] + shift[k] * tickRate;

function writeDynamic({ heap: { f32 }, settings, tables }: State, collider: ColliderState): void {
  const { Anchor, Collider } = tables;
  const { record, slot, steered, island, coupling } = collider;
  const { velocity, angularVelocity } = Anchor;
  const first = collider.first!;
  const at = 3 * slot;
  const mass = Collider.mass[slot] * (coupling?.linear.scale ?? 1);
  const gravityScale = steered ? 0 : Collider.gravityScale[slot];
  record.inverseMass = 1 / mass;
  const rate = settings.tickRate * (island ?? settings).substeps;
  record.recovery = OVERLAP_RECOVERY_SPEED / rate;
  for (let k = 0; k < 3; k++) {
    if (coupling) {
      f32[record.gyrationAt + k] = (coupling.gyration[k] * coupling.angular.scale) / coupling.linear.scale;
      f32[record.engineShiftAt + k] = engineVelocity(coupling.linear, k, settings.tickRate) / rate;
      f32[record.engineTurnAt + k] = engineVelocity(coupling.angular, k, settings.tickRate) / rate;
    }
    f32[record.inverseInertiaAt + k] = 1 / (mass * f32[record.gyrationAt + k]);
    f32[record.gravityAt + k] = coupling ? coupling.linear.applied[k] : gravityScale * settings.gravity[k];
    f32[record.angularAccelerationAt + k] = coupling ? coupling.angular.applied[k] : 0;
    f32[record.velocityAt + k] = velocity[at + k];
    f32[record.angularVelocityAt + k] = angularVelocity[at + k];
    f32[record.rollingTorqueAt + k] = Collider.rollingTorque[at + k];
    f32[record.displacementAt + k] =
      f32[record.rigidImpulseAt + k] =
      f32[record.rigidAngularImpulseAt + k] =
        0;
  }
  f32.fill(0, record.withheldShiftAt, record.withheldSpinAt + 4);
  record.hitRestitution = 0;
  f32.copyWithin(record.endRotationAt, record.startRotationAt, record.startRotationAt + 4);
  record.isFirst = collider === first;
  record.next = record.isFirst ? 0 : first.record.next;
  if (!record.isFirst) first.record.next = record.address;
}

function stop({ tables }: State, { slot }: ColliderState): void {
  const { Anchor, Transform } = tables;
  copyRow(Transform.position, Anchor.previousPosition, slot, 3);
  Anchor.velocity.fill(0, 3 * slot, 3 * slot + 3);
  Anchor.angularVelocity.fill(0, 3 * slot, 3 * slot + 3);
}

function addToIsland({ heap }: State, { record }: Island, collider: ColliderState): void {
  record.dynamics = heap.reserve(record.dynamics, 4 * ++record.dynamicCount, record.address);
  heap.u32[(record.dynamics >>> 2) + record.dynamicCount - 1] = collider.record.address;
}

/** Assigns each group to the island of its host, with which it sleeps. A group with no host sleeps by itself. */
export function writeDynamicColliders(state: State): void {
  for (const { record } of state.islands.awake) record.dynamicCount = 0;
  const dynamics = state.entities.query(DYNAMIC_COLLIDERS);
  if (dynamics.length === 0) return;
  const pair = new RigidPairRecord(state.heap, 0);
  listLinks(state);
  for (const collider of dynamics) {
    const host = hostOf(state, collider);
    const island = (collider.island = host?.island);
    collider.used = host
      ? island !== undefined
      : state.tables.Collider.stillTime[collider.first!.slot] < TIME_TO_SLEEP;
    if (!collider.used) {
      stop(state, collider);
      continue;
    }
    if (island) addToIsland(state, island, collider);
    writeDynamic(state, collider);
    writeRigidPairs(state, collider, pair);
  }
}

/** Integrates the groups that are in no island, and replaces every predicted pose with the simulated one. */
export function readDynamicColliders(state: State): void {
  const { Anchor, Collider, Transform } = state.tables;
  const { substeps, tickRate } = state.settings;
  for (const collider of state.entities.query(DYNAMIC_COLLIDERS)) {
    const { record, slot, island, steered, groupSize } = collider;
    if (!collider.used || (steered && !island && groupSize === 1)) continue;
    if (!island && record.isFirst) state.kernels.stepGroup(record.address, substeps, tickRate);
    let total = Math.abs(record.endRotation(3));
    for (let k = 0; k < 3; k++)
      total +=
        Math.abs(record.displacement(k)) + Math.abs(record.velocity(k)) + Math.abs(record.angularVelocity(k));
    if (!(total < ABSURD)) {
      Collider.rollingTorque.fill(0, 3 * slot, 3 * slot + 3);
      stop(state, collider);
      continue;
    }
    if (Collider.mirror[slot]) reportRigidImpulse(state, collider);
    for (let k = 0, at = 3 * slot; k < 3; k++, at++) {
      Transform.position[at] = Anchor.previousPosition[at] + record.displacement(k);
      Anchor.velocity[at] = record.velocity(k);
      Anchor.angularVelocity[at] = record.angularVelocity(k);
      Collider.rollingTorque[at] = record.rollingTorque(k);
    }
    for (let k = 0; k < 4; k++) Transform.rotation[4 * slot + k] = record.endRotation(k);
  }
}
