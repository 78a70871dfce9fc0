/** Finds or makes the handle of an entity that a restore or an event names. */
import type { EntityRecord } from '../../components/entity.js';
import type { Kind } from '../../components/registry.js';
import type { State } from '../../systems/runtime/state.js';
import { AnchorHandle } from './anchor.js';
import { AttachmentHandle } from './attachment.js';
import { BodyHandle } from './body.js';
import { ColliderHandle } from './collider.js';
import { reviveHandle } from './handle.js';
import { WindHandle } from './wind.js';

const HANDLES = {
  body: BodyHandle,
  anchor: AnchorHandle,
  collider: ColliderHandle,
  wind: WindHandle,
  attachment: AttachmentHandle,
} as const;

/** Gives an entity its old handle if the game still holds that, and otherwise a new one. */
export function giveHandle(state: State, entity: EntityRecord): object {
  if (!reviveHandle(state, entity)) new HANDLES[entity.kind](state, entity as never, entity.kind);
  return entity.handle as object;
}

/** For an entity that has been removed, it is a handle that is not `alive`. */
export function handleOf(state: State, kind: Kind, serial: number): object {
  const entity = state.entities.bySerial.get(serial);
  if (entity?.kind === kind) return entity.handle as object;
  return giveHandle(state, { kind, serial, id: 0, slot: 0, components: 0, revision: 0 });
}
