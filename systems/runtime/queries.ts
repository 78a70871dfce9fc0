/** The sets of entities that systems work on. `state.entities.query(BODIES)` lists one, oldest first. */
import type { EntityRecord } from '../../components/entity.js';
import { defineQuery } from '../../components/storage/entities.js';
import { Has } from '../../components/tags.js';
import type { AttachmentState, BodyState, ColliderState, WindState } from './records.js';

export const ALL_ENTITIES = defineQuery<EntityRecord>(0);

export const BODIES = defineQuery<BodyState>(Has.Body);
export const ENABLED_BODIES = defineQuery<BodyState>(Has.Body | Has.Enabled);
export const DORMANT_BODIES = defineQuery<BodyState>(Has.Dormant);
/** Those that a tick visits, and the enabled ones among them. */
export const VISITED_BODIES = defineQuery<BodyState>(Has.Body, Has.Dormant);
export const TICKING_BODIES = defineQuery<BodyState>(Has.Body | Has.Enabled, Has.Dormant);
export const ROPES = defineQuery<BodyState>(Has.Rope);
export const FADED_BODIES = defineQuery<BodyState>(Has.Faded);
/** Those that are simulated, and those that are faded out. */
export const PRESENT_BODIES = defineQuery<BodyState>(Has.Body, Has.Disabled);
/** Like the next, it leaves out disabled bodies. */
export const SKINNED_BODIES = defineQuery<BodyState>(Has.Skinned | Has.Enabled);
export const TEARABLE_BODIES = defineQuery<BodyState>(Has.Tearable | Has.Enabled);

/** An anchor is any frame that pins can be attached to, which includes the colliders. */
export const ACTIVE_ANCHORS = defineQuery<EntityRecord>(Has.Anchor | Has.Active);
export const PLAIN_ANCHORS = defineQuery<EntityRecord>(Has.Anchor, Has.Collider);

export const COLLIDERS = defineQuery<ColliderState>(Has.Collider);
export const ACTIVE_COLLIDERS = defineQuery<ColliderState>(Has.Collider | Has.Active);
export const DYNAMIC_COLLIDERS = defineQuery<ColliderState>(Has.Collider | Has.Dynamic);

export const WIND_ZONES = defineQuery<WindState>(Has.WindZone);

export const ATTACHMENTS = defineQuery<AttachmentState>(Has.Attachment);
