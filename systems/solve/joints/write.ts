/** Copies the awake joints to the kernels. */
import { rotateInPlace } from '../../../components/math/quaternion.js';
import { has, Has, isDynamic } from '../../../components/tags.js';
import { REEL_WIDTH } from '../../../components/winch.js';
import { JointEndRecord, JointRecord } from '../../../kernels/generated/records.js';
import type { BodyState, ColliderState, Joint, JointEnd } from '../../runtime/records.js';
import type { State } from '../../runtime/state.js';
import { remainderOf, travelOf } from '../winch/reel.js';
import { weighColliders } from './added-mass.js';

/** A frame's point, from its position and along the world's axes, at the given rotation. The result is `scratch.vector`. */
export function armOf(
  { scratch: { vector } }: State,
  { entity, place }: JointEnd,
  rotations: Float64Array,
): Float64Array {
  for (let k = 0; k < 3; k++) vector[k] = place[k];
  rotateInPlace(vector, rotations, 4 * entity.slot);
  return vector;
}

/** `origin` is the row of `Transform.position` that the joint is measured from. */
function writeEnd(state: State, record: JointEndRecord, end: JointEnd, origin: number): void {
  const { Anchor, Transform } = state.tables;
  const { f32, u32 } = state.heap;
  const { entity } = end;
  const at = 3 * entity.slot;
  const isBody = has(entity, Has.Body);
  record.body = isBody ? (entity as BodyState).record.address : 0;
  record.collider = isDynamic(entity) ? (entity as ColliderState).record.address : 0;
  record.jointCount = isDynamic(entity) ? (entity as ColliderState).jointCount : 1;
  const from = isBody ? Transform.position : Anchor.previousPosition;
  for (let k = 0; k < 4; k++) {
    u32[record.particlesAt + k] = end.particles[k];
    f32[record.placeAt + k] = end.place[k];
    f32[record.startAt + k] = k < 3 ? from[at + k] - Transform.position[origin + k] : 0;
    f32[record.travelAt + k] = 0;
  }
  if (isBody || isDynamic(entity)) return;
  const { pose } = state.scratch;
  pose.set(armOf(state, end, Anchor.previousRotation));
  const arm = armOf(state, end, Transform.rotation);
  for (let k = 0; k < 3; k++) {
    f32[record.startAt + k] = from[at + k] - Transform.position[origin + k] + pose[k];
    f32[record.travelAt + k] = Transform.position[at + k] - from[at + k] + (arm[k] - pose[k]);
  }
}

function writeJoint(state: State, { ends, attachment, address }: Joint, endsAddress: number): void {
  const { record, end } = state.joints;
  const { length, stiffness, breakForce, reel } = state.tables.Attachment;
  record.address = address;
  record.length = record.travel = 0;
  record.isPin = Number(!attachment);
  record.stiffness = record.breakForce = Infinity;
  if (attachment) {
    record.length = length[attachment.slot] - remainderOf(reel, REEL_WIDTH * attachment.slot);
    record.travel = travelOf(reel, REEL_WIDTH * attachment.slot);
    record.stiffness = stiffness[attachment.slot];
    if (!state.scheduling.settling) record.breakForce = breakForce[attachment.slot];
  }
  record.a = end.address = endsAddress;
  writeEnd(state, end, ends[0], 3 * ends[0].entity.slot);
  record.b = end.address = endsAddress + JointEndRecord.BYTES;
  writeEnd(state, end, ends[1], 3 * ends[0].entity.slot);
  const collider = ends[1].entity as ColliderState;
  const isNear =
    has(ends[0].entity, Has.Body) && (ends[0].entity as BodyState).nearColliders.includes(collider);
  end.shape = isNear ? collider.record.address : 0;
}

/** The bodies' batches, and the dynamic colliders' records, must be current. */
export function writeJoints(state: State): void {
  const { heap, islands, joints, kernels } = state;
  for (const { record } of islands.awake) record.jointCount = 0;
  weighColliders(state);
  if (joints.list.length === 0) return;
  for (const joint of joints.list) if (joint.island) joint.address = joint.island.record.jointCount++;
  for (const { record } of islands.awake) {
    if (record.jointCount === 0) continue;
    record.joints = heap.reserve(record.joints, record.jointCount * JointRecord.BYTES, record.address);
    record.jointEnds = heap.reserve(
      record.jointEnds,
      2 * record.jointCount * JointEndRecord.BYTES,
      record.address,
    );
  }
  for (const joint of joints.list) {
    if (!joint.island) continue;
    const { record } = joint.island;
    const index = joint.address;
    joint.address = record.joints + index * JointRecord.BYTES;
    writeJoint(state, joint, record.jointEnds + 2 * index * JointEndRecord.BYTES);
  }
  for (const { record } of islands.awake) if (record.jointCount > 0) kernels.prepareJoints(record.address);
}
