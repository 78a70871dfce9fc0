/** Checks an attachment's settings and ends, and moves them to and from its component. */
import * as v from 'valibot';
import type { EntityRecord } from '../../components/entity.js';
import { rotated } from '../../components/math/quaternion.js';
import { minus, norm, tripleAt } from '../../components/math/vector.js';
import type { Triple } from '../../components/math/vector.js';
import type { Tables } from '../../components/storage/tables.js';
import { has, Has } from '../../components/tags.js';
import { locatePlace, nearestPlace } from '../../systems/bodies/places.js';
import type { Place } from '../../systems/bodies/places.js';
import { refresh } from '../../systems/prepare/cook.js';
import { followTeleports } from '../../systems/prepare/kinematics/attached-pins.js';
import { rotationAt } from '../../systems/prepare/kinematics/carry.js';
import { catchUp } from '../../systems/prepare/kinematics/faded.js';
import type { BodyState, JointEnd } from '../../systems/runtime/records.js';
import type { State } from '../../systems/runtime/state.js';
import { createEnd, listCorners, positionOf } from '../../systems/solve/joints/attachments.js';
import { Handle, inside } from '../handles/handle.js';
import type { AttachmentOptions } from '../types/attachment.js';
import { fields, merge, optionals, parse, refusal, vec3 } from '../validate.js';
import { checksOf, defaultsOf, readFields, settingsOf, writeFields } from './fields.js';

const SETTINGS = settingsOf('Attachment');
const options = optionals(checksOf<AttachmentOptions>(SETTINGS));
const endDef = fields({ to: v.unknown(), point: vec3 });
const attachmentDef = fields({ ...options, a: endDef, b: endDef });

export const attachmentOptions = fields(options);

/** On a body, `source` and `weights` are its `Place`. */
type End = JointEnd & { source: number; weights?: number[] };

function readTarget(state: State, to: unknown, name: string): EntityRecord {
  const [owner, entity] = to instanceof Handle ? to[inside]('attach') : [];
  if (owner !== state || !has(entity, Has.Body | Has.Anchor))
    throw refusal('attach', name, 'a body, anchor or collider of this simulation', to);
  if (has(entity, Has.Body) && (entity as BodyState).topology.sources.length === 0)
    throw refusal('attach', name, 'a body that has a piece left', to);
  return entity;
}

function placeEnd(state: State, entity: EntityRecord, point: Triple): End {
  catchUp(state, entity);
  const end: End = { source: 0, ...createEnd(entity) };
  if (has(entity, Has.Anchor)) {
    const { position, rotation } = state.tables.Transform;
    const turn = rotationAt(rotation, entity.slot);
    end.place.set(rotated(minus(point, tripleAt(position, 3 * entity.slot)), turn, -1));
    return end;
  }
  refresh(state, entity as BodyState);
  const place = nearestPlace(state, entity as BodyState, point) as Place;
  end.source = place.source;
  end.place.set((end.weights = place.weights));
  listCorners(state, end, locatePlace(state, entity as BodyState, place.source, end.place, -1));
  return end;
}

export function readAttachmentDef(state: State, def: unknown): { ends: End[]; settings: AttachmentOptions } {
  const { a, b, ...given } = parse(attachmentDef, def, 'attach');
  const targets = [readTarget(state, a.to, 'a.to'), readTarget(state, b.to, 'b.to')];
  if (a.to === b.to && has(targets[0], Has.Anchor))
    throw refusal('attach', 'b.to', 'another anchor or collider than a.to', b.to);
  // The ends are measured where things are now, so a pending teleport must be applied first.
  followTeleports(state);
  const ends = [placeEnd(state, targets[0], a.point), placeEnd(state, targets[1], b.point)];
  if (!has(ends[0].entity, Has.Body)) ends.reverse();
  const length = given.length ?? norm(minus(positionOf(state, ends[0]), positionOf(state, ends[1])));
  const settings = merge(defaultsOf<AttachmentOptions>(SETTINGS), { ...given, length });
  return { ends, settings };
}

export function writeAttachmentEnds({ Attachment }: Tables, slot: number, ends: readonly End[]): void {
  ends.forEach(({ entity, source, place, weights }, side) => {
    Attachment.targets[2 * slot + side] = entity.serial;
    Attachment.cells[2 * slot + side] = source;
    Attachment.places.set(weights ?? place, 8 * slot + 4 * side);
  });
}

export function writeAttachmentSettings(tables: Tables, slot: number, settings: AttachmentOptions): void {
  writeFields(tables, slot, SETTINGS, settings);
}

export function readAttachmentSettings(tables: Tables, slot: number): Required<AttachmentOptions> {
  return readFields(tables, slot, SETTINGS);
}
