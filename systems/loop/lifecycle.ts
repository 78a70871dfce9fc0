/** Removes entities and frees what they held, whether a handle or the game's `removeEntity` asked for it. */
import { observe, onRemove } from 'bitecs';
import type { EntityRecord } from '../../components/entity.js';
import { has, Has } from '../../components/tags.js';
import { releaseTopology } from '../bodies/cooked-topology.js';
import { dependentsOf } from '../bodies/dependents.js';
import { rouse, rouseWithin } from '../bodies/dormancy.js';
import { releaseElements } from '../bodies/elements.js';
import { unpinParticles } from '../bodies/pins.js';
import { touchingPairs } from '../finalize/contact-reports.js';
import { dropSkin } from '../prepare/kinematics/skin.js';
import { deferNotifications, markForRemoval } from '../runtime/host-world.js';
import type { AttachmentState, BodyState, ColliderState, WindState } from '../runtime/records.js';
import type { State } from '../runtime/state.js';

/** Call once, so that the game's `removeEntity` does what `remove()` does. Returns the function that undoes it. */
export function watchRemovals(state: State): () => void {
  const { Body, Anchor, WindZone, Attachment } = state.tables;
  const { world, toDestroy, toAnnounce, pendingRemoval } = state.host;
  const undos = [Body, Anchor, WindZone, Attachment].map((component) =>
    observe(world, onRemove(component), (id: number) => {
      // bitECS may reuse the id for one of the game's entities at once, so nothing may stay queued for it.
      toDestroy.delete(id);
      toAnnounce.delete(id);
      const entity = state.entities.byId.get(id);
      if (!entity || pendingRemoval.has(entity)) return;
      pendingRemoval.add(entity);
      if (!state.status.ticking) flushRemovals(state);
    }),
  );
  return () => undos.forEach((undo) => undo());
}

/** Whether an entity exists and is not pending removal. */
export function isLive({ entities, host }: State, entity: EntityRecord): boolean {
  return entities.bySerial.get(entity.serial) === entity && !host.pendingRemoval.has(entity);
}

/** During a tick, the removal is deferred until the tick ends. */
export function removeEntities(state: State, entities: readonly EntityRecord[]): void {
  markForRemoval(state, entities);
  if (!state.status.ticking) flushRemovals(state);
}

/** Completes the pending removals, and any that observers add meanwhile. */
export function flushRemovals(state: State): void {
  while (state.host.pendingRemoval.size > 0) deferNotifications(state, () => removePending(state));
}

function removePending(state: State): void {
  const { pendingRemoval } = state.host;
  // Newest first, so that emptying a query's list shifts nothing.
  const removed = new Set([...pendingRemoval].sort((a, b) => b.serial - a.serial));
  pendingRemoval.clear();
  state.broadPhase.sorted = [];
  const dependents = dependentsOf(
    state,
    [...removed].filter((entity) => has(entity, Has.Anchor)),
  );
  for (const contact of touchingPairs(state, removed, dependents)) state.events.severed.push(contact);
  for (const entity of removed) {
    rouse(state, entity as BodyState);
    if (has(entity, Has.Collider)) rouseWithin(state, (entity as ColliderState).box);
    state.entities.remove(entity);
    state.dormancy.tree.delete(entity as BodyState);
    state.broadPhase.statics.delete(entity as ColliderState);
    if (has(entity, Has.Collider)) state.restoreRegistry.geometries.retire(entity as ColliderState);
    if (has(entity, Has.Body)) releaseBody(state, entity as BodyState);
    else if (has(entity, Has.Collider | Has.WindZone))
      state.heap.free((entity as ColliderState | WindState).record.address);
  }
  for (const body of dependents) if (!removed.has(body)) detach(state, body, removed);
  for (const entity of removed) unlink(state, entity);
}

/** Takes a removed attachment off its ends, and removes the attachments that end on a removed entity. */
function unlink(state: State, entity: EntityRecord): void {
  const { byTarget } = state.joints;
  for (let side = 0; side < 2 && has(entity, Has.Attachment); side++)
    byTarget.get(state.tables.Attachment.targets[2 * entity.slot + side])?.delete(entity as AttachmentState);
  markForRemoval(
    state,
    [...(byTarget.get(entity.serial) ?? [])].filter((attachment) => isLive(state, attachment)),
  );
  byTarget.delete(entity.serial);
}

/** Releases a body's skin and pins from anchors that have been removed. */
function detach(state: State, body: BodyState, removed: ReadonlySet<EntityRecord>): void {
  const { skinAnchor, attachedPins } = body.topology;
  if (skinAnchor && removed.has(skinAnchor)) dropSkin(state, body);
  if (attachedPins.size === 0) return;
  const loose = [...attachedPins].flatMap(([particle, { anchor }]) =>
    removed.has(anchor) ? [particle] : [],
  );
  if (loose.length > 0) unpinParticles(state, body, loose);
}

function releaseBody(state: State, body: BodyState): void {
  const { restoreRegistry, events } = state;
  releaseElements(state, body);
  releaseTopology(state, body);
  state.heap.free(body.record.address);
  restoreRegistry.retiredRevision = Math.max(restoreRegistry.retiredRevision, body.topology.revision);
  events.tears.delete(body);
  events.faults.delete(body);
}
