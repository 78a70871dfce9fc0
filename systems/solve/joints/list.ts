/** Lists the joints of a tick: the attachments, and the pins on dynamic colliders. */
import { WORLD } from '../../../components/entity.js';
import type { EntityRecord } from '../../../components/entity.js';
import { rotate } from '../../../components/math/quaternion.js';
import { minus, tripleAt } from '../../../components/math/vector.js';
import { has, Has, isDynamic } from '../../../components/tags.js';
import type { AttachedPin } from '../../../components/topology.js';
import { pausedFrameOf } from '../../prepare/kinematics/waiting-motion.js';
import { markForRemoval } from '../../runtime/host-world.js';
import { ATTACHMENTS, DYNAMIC_COLLIDERS, TICKING_BODIES } from '../../runtime/queries.js';
import type { AttachmentState, BodyState, ColliderState, Joint, Link } from '../../runtime/records.js';
import type { State } from '../../runtime/state.js';
import { createEnd, positionOf, readEnd, targetOf, writePinEnds } from './attachments.js';

function addJoint({ joints, entities }: State, owner: EntityRecord, attachment?: AttachmentState): Joint {
  const joint: Joint = joints.spare.pop() ?? {
    ends: [createEnd(owner), createEnd(owner)],
    attachment,
    node: 0,
    island: undefined,
    address: 0,
  };
  joint.attachment = attachment;
  joint.island = undefined;
  joint.node = entities.query(TICKING_BODIES).length + joints.list.length;
  joints.list.push(joint);
  return joint;
}

/** Whether it is faded or disabled, or waits with a body that is. */
const isOut = (entity: EntityRecord): boolean =>
  has(entity, Has.Body) ? !has(entity, Has.Enabled) : has(entity, Has.Waiting);

function listAttachment(state: State, attachment: AttachmentState): void {
  if (isOut(targetOf(state, attachment, 0)) || isOut(targetOf(state, attachment, 1))) return;
  const { ends } = addJoint(state, attachment, attachment);
  if (readEnd(state, attachment, 0, ends[0]) && readEnd(state, attachment, 1, ends[1])) return;
  state.joints.list.pop();
  markForRemoval(state, [attachment]);
}

function listPins(state: State, body: BodyState): void {
  const { attachedPins } = body.topology;
  for (const particle of attachedPins.keys()) {
    const pin = attachedPins.get(particle) as AttachedPin;
    if (!isDynamic(pin.anchor)) continue;
    const { ends } = addJoint(state, body);
    writePinEnds(ends[0], ends[1], body, particle, pin);
  }
}

/** Attaches a simulated thing to the point of a faded or disabled body, which is fixed in the frame that the body moves with. */
function listHold(state: State, { own, other, attachment }: Link): void {
  const { position, rotation } = state.tables.Transform;
  const frame = pausedFrameOf(state, own.entity as BodyState) ?? WORLD;
  const [held, fixed] = addJoint(state, other.entity, attachment).ends;
  held.entity = other.entity;
  held.particles.set(other.particles);
  held.place.set(other.place);
  fixed.entity = isDynamic(frame) ? WORLD : frame;
  const { slot } = fixed.entity;
  rotate(fixed.place, rotation, 4 * slot, ...minus(positionOf(state, own), tripleAt(position, 3 * slot)), -1);
  fixed.place[3] = 0;
}

/** The enabled bodies' records must be current. */
export function listJoints(state: State): void {
  const { entities, joints } = state;
  for (let joint = joints.list.pop(); joint; joint = joints.list.pop()) joints.spare.push(joint);
  for (const attachment of entities.query(ATTACHMENTS)) listAttachment(state, attachment);
  for (const link of state.waiting.holds) listHold(state, link);
  const dynamics = entities.query(DYNAMIC_COLLIDERS);
  for (const collider of dynamics) collider.jointCount = 0;
  if (dynamics.length > 0)
    for (const body of entities.query(TICKING_BODIES))
      if (body.topology.attachedPins.size > 0) listPins(state, body);
  for (const { ends } of joints.list) {
    for (const { entity } of ends) {
      if (!isDynamic(entity)) continue;
      (entity as ColliderState).jointCount++;
    }
  }
  // Spare joints would keep removed entities, and their memory, alive.
  while (joints.spare.length > 0) joints.spare.pop();
}
