/** Lists the joints of a tick: the attachments, and the pins on dynamic colliders. */
import type { EntityRecord } from '../../../components/entity.js';
import { has, Has, isDynamic } from '../../../components/tags.js';
import type { AttachedPin } from '../../../components/topology.js';
import { removeEntities } from '../../runtime/lifecycle.js';
import { ATTACHMENTS, DYNAMIC_COLLIDERS, ENABLED_BODIES } from '../../runtime/queries.js';
import type { AttachmentState, BodyState, ColliderState, Joint } from '../../runtime/records.js';
import type { State } from '../../runtime/state.js';
import { createEnd, readEnd, targetOf } from './attachments.js';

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
  joint.node = entities.query(ENABLED_BODIES).length + joints.list.length;
  joints.list.push(joint);
  return joint;
}

const isDisabled = (entity: EntityRecord): boolean => has(entity, Has.Body) && !has(entity, Has.Enabled);

function listAttachment(state: State, attachment: AttachmentState): void {
  if (isDisabled(targetOf(state, attachment, 0)) || isDisabled(targetOf(state, attachment, 1))) {
    state.tables.Attachment.pull.fill(0, 3 * attachment.slot, 3 * attachment.slot + 3);
    return;
  }
  const { ends } = addJoint(state, attachment, attachment);
  if (readEnd(state, attachment, 0, ends[0]) && readEnd(state, attachment, 1, ends[1])) return;
  state.joints.list.pop();
  removeEntities(state, [attachment]);
}

function listPins(state: State, body: BodyState): void {
  const { attachedPins } = body.topology;
  for (const particle of attachedPins.keys()) {
    const { anchor, offset } = attachedPins.get(particle) as AttachedPin;
    if (!isDynamic(anchor)) continue;
    const { ends } = addJoint(state, body);
    ends[0].entity = body;
    ends[1].entity = anchor;
    for (let k = 0; k < 4; k++) {
      ends[0].particles[k] = particle;
      ends[0].place[k] = Number(k === 0);
      ends[1].place[k] = k < 3 ? offset[k] : 0;
    }
  }
}

/** The enabled bodies' records must be current. */
export function listJoints(state: State): void {
  const { entities, joints } = state;
  for (let joint = joints.list.pop(); joint; joint = joints.list.pop()) joints.spare.push(joint);
  for (const attachment of entities.query(ATTACHMENTS)) listAttachment(state, attachment);
  const dynamics = entities.query(DYNAMIC_COLLIDERS);
  for (const collider of dynamics) collider.jointCount = 0;
  if (dynamics.length > 0)
    for (const body of entities.query(ENABLED_BODIES))
      if (body.topology.attachedPins.size > 0) listPins(state, body);
  for (const { ends, node } of joints.list) {
    for (const { entity } of ends) {
      if (!isDynamic(entity)) continue;
      (entity as ColliderState).jointCount++;
      (entity as ColliderState).jointNode = node;
    }
  }
  // Spare joints would keep removed entities, and their memory, alive.
  while (joints.spare.length > 0) joints.spare.pop();
}
