/** Adds world entities, and cleans up after them however they are removed. */
import { observe, onRemove } from 'bitecs';
import { clearRow, KINDS } from '../components/tables.js';
import type { Kind } from '../components/tables.js';
import type { Thing } from '../components/things.js';
import { releaseElements } from './bodies/elements.js';
import { unpinParticles } from './bodies/pins.js';
import { createEntity, tellWorld } from './host-world.js';
import { dropSkin } from './integrate/skin.js';
import type { BodyState, ColliderState, State, WindState } from './state.js';

/** Adds an entity with zeroed rows, and lists it. `complete` adds what its kind needs. Call it inside `quietly`. */
// Spread `thing` last: V8 gives each object that begins with a spread a shape of its own, which slows every loop over them.
export function addThing<T extends Thing>(state: State, kind: Kind, complete: (thing: Thing) => T): T {
  const { entity, slot } = createEntity(state.world);
  for (const name of KINDS[kind]) clearRow(state.tables, name, slot);
  const thing = complete({ kind, entity, slot, serial: state.nextSerial++, revision: 0 });
  state.things.set(thing.serial, thing);
  state.byEntity.set(entity, thing);
  state.arriving.set(
    entity,
    KINDS[kind].map((name) => state.tables[name]),
  );
  return thing;
}

/** Makes a change that the game's code must not see half made: its observers hear of it afterwards. */
export function quietly<T>(state: State, change: () => T): T {
  if (state.quiet) return change();
  state.quiet = true;
  try {
    return change();
  } finally {
    state.quiet = false;
    tellWorld(state);
  }
}

/** Call once, so that the game's `removeEntity` does what `remove()` does. Returns the undo. */
export function watchRemovals(state: State): () => void {
  const { Body, Anchor, WindZone } = state.tables;
  const undos = [Body, Anchor, WindZone].map((component) =>
    observe(state.world, onRemove(component), (entity: number) => {
      // The id may go to one of the game's entities at once, so nothing may be left to do to it.
      state.leaving.delete(entity);
      state.arriving.delete(entity);
      const thing = state.byEntity.get(entity);
      if (!thing || state.doomed.has(thing)) return;
      state.doomed.add(thing);
      if (!state.ticking) buryDoomed(state);
    }),
  );
  return () => undos.forEach((undo) => undo());
}

/** Whether a thing is still there, and not just waiting for the tick to end. */
export function isLive(state: State, thing: Thing): boolean {
  return state.things.get(thing.serial) === thing && !state.doomed.has(thing);
}

/** Inside a tick they stay in the world until it ends. */
export function removeThings(state: State, things: readonly Thing[]): void {
  for (const thing of things) {
    state.doomed.add(thing);
    state.leaving.add(thing.entity);
    state.arriving.delete(thing.entity);
  }
  if (!state.ticking) buryDoomed(state);
}

export function buryDoomed(state: State): void {
  while (state.doomed.size > 0) quietly(state, () => bury(state));
}

/** Takes a thing out of a list that is in order of serial, if it is there. */
function unlist(list: Thing[], thing: Thing): void {
  let low = 0;
  for (let high = list.length; low < high;) {
    const middle = (low + high) >>> 1;
    if (list[middle].serial < thing.serial) low = middle + 1;
    else high = middle;
  }
  if (list[low] === thing) list.splice(low, 1);
}

function bury(state: State): void {
  // Newest first, so that emptying a list moves nothing.
  const gone = new Set([...state.doomed].sort((a, b) => b.serial - a.serial));
  state.doomed.clear();
  state.swept = [];
  let lostAnchor = false;
  for (const thing of gone) {
    for (const list of [state.bodies, state.anchors, state.colliders, state.winds]) unlist(list, thing);
    state.things.delete(thing.serial);
    if (state.byEntity.get(thing.entity) === thing) state.byEntity.delete(thing.entity);
    lostAnchor ||= thing.kind === 'anchor' || thing.kind === 'collider';
    if (thing.kind === 'body') releaseBody(state, thing as BodyState);
    else if (thing.kind !== 'anchor') state.heap.free((thing as ColliderState | WindState).record.address);
  }
  for (const body of lostAnchor ? state.bodies : []) {
    const { skinAnchor, riders } = body.topology;
    if (skinAnchor && gone.has(skinAnchor)) dropSkin(state, body);
    if (riders.size === 0) continue;
    const loose = [...riders].flatMap(([particle, { anchor }]) => (gone.has(anchor) ? [particle] : []));
    if (loose.length > 0) unpinParticles(state, body, loose);
  }
}

function releaseBody(state: State, body: BodyState): void {
  releaseElements(state, body);
  state.heap.free(body.record.address);
  state.retiredRevision = Math.max(state.retiredRevision, body.topologyRevision);
  state.tears.delete(body);
  state.faults.delete(body);
}
