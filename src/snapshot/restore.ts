/** Makes the simulation what a checked snapshot says, keeping every entity that is still there. */
import type { EntityRecord } from '../../components/entity.js';
import { has, Has, updateTags } from '../../components/tags.js';
import { addBody } from '../../systems/bodies/build.js';
import { forgetDependents } from '../../systems/bodies/dependents.js';
import { rouseAll } from '../../systems/bodies/dormancy.js';
import { addColliderEntity } from '../../systems/collide/colliders.js';
import { activate, addAnchorEntity } from '../../systems/prepare/kinematics/anchors.js';
import { deferredPoses } from '../../systems/prepare/kinematics/faded.js';
import { deferNotifications } from '../../systems/runtime/host-world.js';
import { removeEntities } from '../../systems/loop/lifecycle.js';
import { ATTACHMENTS } from '../../systems/runtime/queries.js';
import type { BodyState } from '../../systems/runtime/records.js';
import type { State } from '../../systems/runtime/state.js';
import { addAttachmentEntity, linkAttachment } from '../../systems/solve/joints/attachments.js';
import { addWindZone } from '../../systems/wind/zones.js';
import { giveHandle } from '../handles/of-entity.js';
import type { Plan } from './plan.js';
import { copyRows } from './rows.js';
import type { Saved } from './saved.js';

const ADDERS = {
  anchor: addAnchorEntity,
  collider: addColliderEntity,
  wind: addWindZone,
  attachment: addAttachmentEntity,
} as const;

/** Adds an entity with its old serial, and its old handle if the game still holds that. */
function recreate(state: State, { kind, serial, body }: Saved): EntityRecord {
  state.entities.nextSerial = serial;
  const entity = body
    ? addBody(state, body.mesh, body.placement)
    : ADDERS[kind as keyof typeof ADDERS](state);
  // A renderer that knew this body must see a revision that it never had before.
  if (body) (entity as BodyState).topology.revision = state.restoreRegistry.retiredRevision;
  giveHandle(state, entity);
  return entity;
}

function matchEntities(state: State, plan: Plan): EntityRecord[] {
  const kept = new Set(plan.entities.map(({ existing }) => existing));
  removeEntities(
    state,
    [...state.entities.bySerial.values()].filter((entity) => !kept.has(entity)),
  );
  // Serials never decrease, so that a new entity cannot be mistaken for one that this restore has removed.
  const nextSerial = Math.max(state.entities.nextSerial, plan.nextSerial);
  const entities = plan.entities.map((saved) => saved.existing ?? recreate(state, saved));
  state.entities.nextSerial = nextSerial;

  return entities;
}

export function restorePlan(state: State, plan: Plan): void {
  deferNotifications(state, () => {
    rouseAll(state);
    state.settings = plan.settings;
    state.scheduling.pushed.length = 0;
    const entities = matchEntities(state, plan);
    plan.entities.forEach((saved, place) => {
      const entity = entities[place];
      deferredPoses.delete(entity);
      // A body is built from its rows, and a collider compares its new settings with its old rows.
      if (!saved.body) saved.restore?.(entity, entities);
      copyRows(state.tables, entity.slot, plan.tables, saved);
      updateTags(state.entities, state.tables, entity);
      if (has(entity, Has.Anchor)) activate(state, entity);
      if (has(entity, Has.Collider)) state.scheduling.pushed.push(entity.slot);
      if (saved.body) {
        saved.restore?.(entity, entities);
        // Building a body's elements wakes it.
        copyRows(state.tables, entity.slot, plan.tables, saved);
      }
      entity.revision = saved.revision;
    });
    forgetDependents(state);
    state.joints.byTarget.clear();
    for (const attachment of state.entities.query(ATTACHMENTS)) linkAttachment(state, attachment);
    state.elements.changes++;
    state.entities.changes++;
    plan.restore(undefined, entities);
  });
}
