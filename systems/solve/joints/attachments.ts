/** Adds attachments, and finds their ends. */
import type { EntityRecord } from '../../../components/entity.js';
import { rotate } from '../../../components/math/quaternion.js';
import type { Triple } from '../../../components/math/vector.js';
import { has, Has } from '../../../components/tags.js';
import type { AttachedPin } from '../../../components/topology.js';
import { rouse } from '../../bodies/dormancy.js';
import { cornerOf, locatePlace } from '../../bodies/places.js';
import { addWorldEntity } from '../../runtime/host-world.js';
import type { AttachmentState, BodyState, JointEnd } from '../../runtime/records.js';
import type { State } from '../../runtime/state.js';

/** Adds an attachment with zeroed rows. */
export function addAttachmentEntity(state: State): AttachmentState {
  return addWorldEntity(state, 'attachment', (identity) => ({ cellHints: new Int32Array(2), ...identity }));
}

export function createEnd(entity: EntityRecord): JointEnd {
  return { entity, particles: new Uint32Array(4), place: new Float64Array(4) };
}

export function targetOf({ entities, tables }: State, { slot }: AttachmentState, side: number): EntityRecord {
  return entities.bySerial.get(tables.Attachment.targets[2 * slot + side]) as EntityRecord;
}

/** Call it once an attachment's ends are written, so that the removal of either finds it. */
export function linkAttachment(state: State, attachment: AttachmentState): void {
  const { byTarget } = state.joints;
  for (let side = 0; side < 2; side++) {
    const target = targetOf(state, attachment, side);
    byTarget.set(target.serial, (byTarget.get(target.serial) ?? new Set()).add(attachment));
    rouse(state, target as BodyState);
  }
}

/** Lists the particles of a body's cell. The body's record must be current. */
export function listCorners(state: State, end: JointEnd, cell: number): void {
  const body = end.entity as BodyState;
  for (let k = 0; k < 4; k++)
    end.particles[k] = cornerOf(state, body, cell, k % body.topology.mesh.cellStride);
}

/** Fills in one end of an attachment. Returns false if it lay in a cell that has been removed. */
export function readEnd(state: State, attachment: AttachmentState, side: number, end: JointEnd): boolean {
  const { cells, places } = state.tables.Attachment;
  const at = 2 * attachment.slot + side;
  end.entity = targetOf(state, attachment, side);
  for (let k = 0; k < 4; k++) end.place[k] = places[4 * at + k];
  if (!has(end.entity, Has.Body)) return true;
  const cell = locatePlace(state, end.entity as BodyState, cells[at], end.place, attachment.cellHints[side]);
  attachment.cellHints[side] = cell;
  if (cell >= 0) listCorners(state, end, cell);
  return cell >= 0;
}

/** Fills in the ends of the joint that a pin on a collider with a mass is. */
export function writePinEnds(
  a: JointEnd,
  b: JointEnd,
  body: BodyState,
  particle: number,
  pin: AttachedPin,
): void {
  a.entity = body;
  b.entity = pin.anchor;
  for (let k = 0; k < 4; k++) {
    a.particles[k] = particle;
    a.place[k] = Number(k === 0);
    b.place[k] = k < 3 ? pin.offset[k] : 0;
  }
}

/** Where an end is now, in world m. */
export function positionOf(
  { tables: { Transform }, elements }: State,
  { entity, particles, place }: JointEnd,
): Triple {
  const point: Triple = [0, 0, 0];
  if (has(entity, Has.Body)) {
    const { firstParticle } = (entity as BodyState).topology;
    const { position } = elements.Particle;
    for (let i = 0; i < 4; i++)
      for (let k = 0; k < 3; k++) point[k] += place[i] * position[4 * (firstParticle + particles[i]) + k];
  } else {
    rotate(point, Transform.rotation, 4 * entity.slot, place[0], place[1], place[2]);
  }
  for (let k = 0; k < 3; k++) point[k] += Transform.position[3 * entity.slot + k];
  return point;
}
