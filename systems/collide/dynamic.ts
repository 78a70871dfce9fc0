/** Copies dynamic colliders to the kernels before the substeps, and reads their poses back afterwards. */
import { ABSURD } from '../../components/enums.js';
import { copyRow } from '../../components/storage/tables.js';
import { isDynamic } from '../../components/tags.js';
import { PairRecord, ProximityCacheRecord } from '../../kernels/generated/records.js';
import { BODIES, DYNAMIC_COLLIDERS } from '../runtime/queries.js';
import type { ColliderState, Island } from '../runtime/records.js';
import type { State } from '../runtime/state.js';
import { placePair, writePair } from './pair.js';

/** The gap kept between a dynamic collider's sharp corner and the collider that it rests on, in m. */
const CORNER_GAP = 5e-4;

function writeDynamic(state: State, collider: ColliderState, pair: PairRecord, substeps: number): void {
  const { heap, settings } = state;
  const { Anchor, Collider } = state.tables;
  const { record, slot, nearColliders, steered } = collider;
  const { velocity, angularVelocity } = Anchor;
  const at = 3 * slot;
  const mass = Collider.mass[slot];
  const gravityScale = steered ? 0 : Collider.gravityScale[slot];
  record.inverseMass = 1 / mass;
  const { f32 } = heap;
  for (let k = 0; k < 3; k++) {
    f32[record.inverseInertiaAt + k] = 1 / (mass * f32[record.gyrationAt + k]);
    f32[record.gravityAt + k] = gravityScale * settings.gravity[k];
    f32[record.velocityAt + k] = velocity[at + k];
    f32[record.angularVelocityAt + k] = angularVelocity[at + k];
    f32[record.rollingTorqueAt + k] = Collider.rollingTorque[at + k];
  }
  record.setDisplacement(0, 0, 0);
  f32.copyWithin(record.endRotationAt, record.startRotationAt, record.startRotationAt + 4);

  const count = (record.rigidPairCount = nearColliders.length);
  state.kernels.reserveRigidContacts(record.address, Number(collider.island !== undefined));
  const bytes = count * (PairRecord.BYTES + ProximityCacheRecord.BYTES);
  pair.address = record.rigidPairs = heap.reserve(record.rigidPairs, bytes, record.address);
  heap.u8.fill(0, record.rigidPairs, record.rigidPairs + bytes);
  for (let i = 0; i < count; i++, pair.address += PairRecord.BYTES) {
    writePair(state, pair, nearColliders[i], Collider.friction, slot, substeps);
    placePair(state, pair, nearColliders[i], Anchor.previousPosition, at);
    pair.thickness = CORNER_GAP;
    pair.proximityCaches = record.rigidPairs + count * PairRecord.BYTES + i * ProximityCacheRecord.BYTES;
  }
}

function stop({ tables }: State, { slot }: ColliderState): void {
  const { Anchor, Transform } = tables;
  copyRow(Transform.position, Anchor.previousPosition, slot, 3);
  Anchor.velocity.fill(0, 3 * slot, 3 * slot + 3);
  Anchor.angularVelocity.fill(0, 3 * slot, 3 * slot + 3);
}

function assign(state: State, collider: ColliderState, island: Island | undefined): void {
  if (!isDynamic(collider) || collider.island) return;
  collider.island = island;
  if (!island) {
    collider.used = false;
    return stop(state, collider);
  }
  const { heap } = state;
  const { record } = island;
  record.dynamics = heap.reserve(record.dynamics, 4 * ++record.dynamicCount, record.address);
  heap.u32[(record.dynamics >>> 2) + record.dynamicCount - 1] = collider.record.address;
}

/** Assigns each dynamic collider to the island of the bodies near it, or of its joints. It sleeps when they do. */
export function writeDynamicColliders(state: State): void {
  const { settings } = state;
  const { pair } = state.scratch;
  for (const { record } of state.islands.awake) record.dynamicCount = 0;
  for (const { nearColliders, island } of state.entities.query(BODIES))
    for (const collider of nearColliders) assign(state, collider, island);
  for (const { ends, island } of state.joints.list)
    for (const { entity } of ends) assign(state, entity as ColliderState, island);
  for (const collider of state.entities.query(DYNAMIC_COLLIDERS)) {
    if (collider.used) writeDynamic(state, collider, pair, collider.island?.substeps ?? settings.substeps);
  }
}

/** Integrates the dynamic colliders that are in no island, and replaces every predicted pose with the simulated one. */
export function readDynamicColliders(state: State): void {
  const { Anchor, Collider, Transform } = state.tables;
  const { substeps, tickRate } = state.settings;
  for (const collider of state.entities.query(DYNAMIC_COLLIDERS)) {
    const { record, slot, island, steered } = collider;
    if (!collider.used || (steered && !island)) continue;
    if (!island) state.kernels.stepDynamicAlone(record.address, substeps, tickRate);
    let total = Math.abs(record.endRotation(3));
    for (let k = 0; k < 3; k++)
      total +=
        Math.abs(record.displacement(k)) + Math.abs(record.velocity(k)) + Math.abs(record.angularVelocity(k));
    if (!(total < ABSURD)) {
      Collider.rollingTorque.fill(0, 3 * slot, 3 * slot + 3);
      stop(state, collider);
      continue;
    }
    for (let k = 0, at = 3 * slot; k < 3; k++, at++) {
      Transform.position[at] = Anchor.previousPosition[at] + record.displacement(k);
      Anchor.velocity[at] = record.velocity(k);
      Anchor.angularVelocity[at] = record.angularVelocity(k);
      Collider.rollingTorque[at] = record.rollingTorque(k);
    }
    for (let k = 0; k < 4; k++) Transform.rotation[4 * slot + k] = record.endRotation(k);
  }
}
