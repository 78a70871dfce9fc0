/** Adds world entities, and cleans up after them however they are removed. */
import { $internal, addComponent, addEntity, getId, observe, onRemove, removeEntity } from 'bitecs';
import type { InternalWorld } from 'bitecs';
import { clearRow } from '../components/tables.js';
import type { TableName } from '../components/tables.js';
import type { Thing } from '../components/things.js';
import { releaseElements } from './bodies/elements.js';
import { unpinParticles } from './bodies/pins.js';
import type { BodyState, State, WindState } from './state.js';

/** Adds an entity with zeroed rows in these tables, and lists it. `complete` adds what its kind needs. */
export function addThing<T extends Thing>(
  state: State,
  tables: TableName[],
  complete: (thing: Thing) => T,
): T {
  const entity = addEntity(state.world);
  const { entityIndex } = (state.world as InternalWorld)[$internal];
  const slot = entityIndex.versioning ? getId(entityIndex, entity) : entity;
  for (const name of tables) clearRow(state.tables, name, slot);
  const thing = complete({ entity, slot, serial: state.nextSerial++, revision: 0 });
  state.things.set(thing.serial, thing);
  for (const name of tables) addComponent(state.world, entity, state.tables[name]);
  return thing;
}

/** Call once, so that the game's `removeEntity` does what `remove()` does. Returns the undo. */
export function watchRemovals(state: State): () => void {
  const { Body, Anchor, WindZone } = state.tables;
  const watch = (component: object, list: () => readonly Thing[]): (() => void) =>
    observe(state.world, onRemove(component), (entity: number) => {
      const thing = list().find((candidate) => candidate.entity === entity && !state.doomed.has(candidate));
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
    state.leaving.push(thing.entity);
  }
  if (!state.ticking) buryDoomed(state);
}

export function buryDoomed(state: State): void {
  if (state.doomed.size === 0) return;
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
    const loose = [...body.topology.riders].filter(([, rider]) => gone.has(rider.anchor));
    if (loose.length > 0)
      unpinParticles(
        state,
        body,
        loose.map(([particle]) => particle),
      );
  }
  for (const entity of state.leaving.splice(0)) removeEntity(state.world, entity);
}

function releaseBody(state: State, body: BodyState): void {
  releaseElements(state, body);
  state.heap.free(body.record.address);
  state.tears.delete(body);
  state.faults.delete(body);
}

function releaseWind(state: State, wind: WindState): void {
  state.heap.free(wind.record.address);
}
