/** Adds world entities, and cleans up after them however they are removed. */
import { observe, onRemove } from 'bitecs';
import { clearRow, KINDS } from '../components/tables.js';
import type { Kind } from '../components/tables.js';
import type { Thing } from '../components/things.js';
import { releaseElements } from './bodies/elements.js';
import { unpinParticles } from './bodies/pins.js';
import { createEntity, tellWorld } from './host-world.js';
import { dropSkin } from './integrate/skin.js';
import type { BodyState, State, WindState } from './state.js';

/** Adds an entity with zeroed rows, and lists it. `complete` adds what its kind needs. Call it inside `quietly`. */
// Spread `thing` last: V8 gives each object that begins with a spread a shape of its own, which slows every loop over them.
export function addThing<T extends Thing>(state: State, kind: Kind, complete: (thing: Thing) => T): T {
  const { entity, slot } = createEntity(state.world);
  for (const name of KINDS[kind]) clearRow(state.tables, name, slot);
  const thing = complete({ kind, entity, slot, serial: state.nextSerial++, revision: 0 });
  state.things.set(thing.serial, thing);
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
  const watch = (component: object, list: () => readonly Thing[]): (() => void) =>
    observe(state.world, onRemove(component), (entity: number) => {
      // The id may go to one of the game's entities at once, so nothing may be left to do to it.
      state.leaving.delete(entity);
      const thing = list().find((candidate) => candidate.entity === entity && !state.doomed.has(candidate));
      state.arriving.delete(entity);
      if (thing) state.doomed.add(thing);
      if (thing && !state.ticking) buryDoomed(state);
    });
  const undos = [
    watch(Body, () => state.bodies),
    watch(Anchor, () => state.anchors),
    watch(WindZone, () => state.winds),
  ];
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

function bury(state: State): void {
  const gone = new Set(state.doomed);
  state.doomed.clear();
  const stays = (thing: Thing): boolean => !gone.has(thing);
  const lostAnchor = !state.anchors.every(stays);
  const bodies = state.bodies.filter((body) => gone.has(body));
  const winds = state.winds.filter((wind) => gone.has(wind));
  for (const collider of state.colliders) if (gone.has(collider)) state.heap.free(collider.record.address);
  state.bodies = state.bodies.filter(stays);
  state.anchors = state.anchors.filter(stays);
  state.colliders = state.colliders.filter(stays);
  state.winds = state.winds.filter(stays);
  state.swept = [];
  for (const thing of gone) state.things.delete(thing.serial);
  for (const body of bodies) releaseBody(state, body);
  for (const wind of winds) releaseWind(state, wind);
  for (const body of lostAnchor ? state.bodies : []) {
    if (gone.has(body.topology.skinAnchor as Thing)) dropSkin(state, body);
    const loose = [...body.topology.riders].filter(([, rider]) => gone.has(rider.anchor));
    if (loose.length > 0)
      unpinParticles(
        state,
        body,
        loose.map(([particle]) => particle),
      );
  }
}

function releaseBody(state: State, body: BodyState): void {
  releaseElements(state, body);
  state.heap.free(body.record.address);
  state.retiredRevision = Math.max(state.retiredRevision, body.topologyRevision);
  state.tears.delete(body);
  state.faults.delete(body);
}

function releaseWind(state: State, wind: WindState): void {
  state.heap.free(wind.record.address);
}
