/** Makes the simulation what a checked snapshot says, keeping every entity that is still there. */
import type { EntityRecord } from '../../components/entity.js';
import { has, Has, updateTags } from '../../components/tags.js';
import { addBody } from '../../systems/bodies/build.js';
import { rouseAll } from '../../systems/bodies/dormancy.js';
import { addColliderEntity } from '../../systems/collide/colliders.js';
import { setDeformation } from '../../systems/collide/deformation.js';
import { writePastContacts } from '../../systems/collide/past-contacts.js';
import { activate, addAnchorEntity } from '../../systems/prepare/kinematics/anchors.js';
import { deferNotifications } from '../../systems/runtime/host-world.js';
import { removeEntities } from '../../systems/loop/lifecycle.js';
import { ATTACHMENTS } from '../../systems/runtime/queries.js';
import type { BodyState, ColliderState, WindState } from '../../systems/runtime/records.js';
import type { State } from '../../systems/runtime/state.js';
import { addAttachmentEntity, linkAttachment } from '../../systems/solve/joints/attachments.js';
import { addWindZone } from '../../systems/wind/zones.js';
import { writeColliderSettings } from '../definitions/collider.js';
import { giveHandle } from '../handles/of-entity.js';
import { restoreBody } from './bodies.js';
import { restoreWind } from './others.js';
import { EVENTS } from './plan.js';
import type { Plan } from './plan.js';
import { copyRows } from './rows.js';
import type { Saved } from './saved.js';
import { restoreStrokes } from './strokes.js';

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
    Object.assign(state.clock, plan.clock);
    state.scheduling.pushed.length = 0;
    const entities = matchEntities(state, plan);
    plan.entities.forEach((saved, place) => {
      const entity = entities[place];
      if (saved.collider) writeColliderSettings(state, entity as ColliderState, saved.collider);
      if (saved.kind === 'collider') {
        setDeformation(state, entity as ColliderState, saved.deformation);
        writePastContacts(state, entity as ColliderState, saved.pastContacts);
        (entity as ColliderState).coupling = saved.coupling;
      }
      if (saved.wind) restoreWind(entity as WindState, saved.wind);
      copyRows(state.tables, entity.slot, plan.tables, saved);
      updateTags(state.entities, state.tables, entity);
      if (has(entity, Has.Anchor)) activate(state, entity);
      if (has(entity, Has.Collider)) state.scheduling.pushed.push(entity.slot);
      if (saved.body) {
        restoreBody(state, entity as BodyState, saved.body, entities);
        // Building a body's elements wakes it.
        copyRows(state.tables, entity.slot, plan.tables, saved);
      }
      entity.revision = saved.revision;
    });
    state.joints.byTarget.clear();
    for (const attachment of state.entities.query(ATTACHMENTS)) linkAttachment(state, attachment);
    state.elements.changes++;
    state.air.blasts = plan.blasts;
    restoreStrokes(state, plan.strokes, entities);
    state.events.queued = plan.queued;
    state.events.severed = plan.severed;
    for (const name of EVENTS) {
      state.events[name].clear();
      for (const [place, point] of plan.events[name])
        state.events[name].set(entities[place] as BodyState, point);
    }
  });
}
