/** Reads the joints' forces, gives the colliders at their ends the impulses, and breaks attachments. */
import { normAt } from '../../../components/math/vector.js';
import { has, Has } from '../../../components/tags.js';
import { accumulate } from '../../collide/impulses.js';
import { markForRemoval } from '../../runtime/host-world.js';
import type { BodyState, Joint, JointEnd } from '../../runtime/records.js';
import type { State } from '../../runtime/state.js';
import { adaptColliderMasses, addLoad } from './added-mass.js';
import { positionOf } from './attachments.js';
import { armOf } from './write.js';

/** `scratch.pose` holds the impulse on the first end, from index 1. `sign` is −1 for the second. */
function reportToCollider(state: State, end: JointEnd, sign: number): void {
  if (!has(end.entity, Has.Collider)) return;
  const { pose } = state.scratch;
  const arm = armOf(state, end, state.tables.Anchor.previousRotation);
  for (let k = 1; k < 4; k++) pose[k] *= sign;
  for (let k = 0; k < 3; k++) {
    const i = (k + 1) % 3;
    const j = (k + 2) % 3;
    pose[4 + k] = arm[i] * pose[1 + j] - arm[j] * pose[1 + i];
  }
  accumulate(state, end.entity.slot, pose, 0);
}

function report(state: State, { ends, attachment, island, address }: Joint): void {
  const { record } = state.joints;
  const { pull } = state.tables.Attachment;
  const { pose } = state.scratch;
  const { tickRate } = state.settings;
  if (!island && !attachment) return;
  record.address = address;
  const isPin = !attachment && has(ends[0].entity, Has.Body);
  const pinPull = isPin ? ((ends[0].entity as BodyState).topology.pinPull ??= [0, 0, 0]) : undefined;
  for (let k = 0; k < 3; k++) {
    let force = attachment ? pull[3 * attachment.slot + k] : 0;
    if (island) force = state.heap.f32[record.forceAt + k];
    // A pull that causes a fault can overflow the kernels' sums.
    if (!Number.isFinite(force)) force = 0;
    if (attachment) pull[3 * attachment.slot + k] = force;
    if (pinPull) pinPull[k] += force;
    pose[1 + k] = force / tickRate;
  }
  for (const end of ends) addLoad(end, normAt(pose, 1) * tickRate);
  reportToCollider(state, ends[0], 1);
  reportToCollider(state, ends[1], -1);
  if (!island || !attachment || !record.broken) return;
  state.events.breaks.set(attachment, positionOf(state, ends[0]));
  markForRemoval(state, [attachment]);
}

/** A sleeping attachment keeps reporting the force of its last awake tick. */
export function reportJoints(state: State): void {
  for (const { topology } of state.islands.awakeBodies) topology.pinPull?.fill(0);
  for (const joint of state.joints.list) report(state, joint);
  adaptColliderMasses(state);
}
