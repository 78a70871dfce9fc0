/** The components that a game reads. Two things in them are worked out only when it does: ranges and tensions. */
import type { World } from 'bitecs';
import { readTensions } from '../systems/bodies/solver-state.js';
import { refresh } from '../systems/prepare/cook.js';
import { BODIES } from '../systems/runtime/queries.js';
import type { BodyState } from '../systems/runtime/records.js';
import type { State } from '../systems/runtime/state.js';
import type { Components } from './types/components.js';

/** Gives a component a field that `write` fills in, body by body, when it is read after a change. */
function derive<T extends Uint32Array | Float32Array>(
  { reference }: State,
  component: object,
  name: string,
  Type: new (length: number) => T,
  lengthOf: (state: State) => number,
  write: (state: State, body: BodyState, values: T) => void,
): void {
  let values = new Type(0);
  let revision = -1;
  const get = (): T => {
    const { state } = reference;
    if (!state) return values;
    const current = state.elements.changes + state.elements.exposed!.revision;
    if (current === revision) return values;
    revision = current;
    if (values.length < lengthOf(state)) values = new Type(lengthOf(state));
    for (const body of state.entities.query(BODIES)) write(state, body, values);
    return values;
  };
  Object.defineProperty(component, name, { get });
}

/** Makes the elements entities, if they are not yet, and returns their world. */
export function exposeElements(state: State): World {
  const { elements, tables } = state;
  if (elements.exposed) return elements.exposed.world;
  const { world } = elements.expose();
  const slots = (now: State): number => now.tables.Body.kind.length;
  for (const name of ['firstParticle', 'particleCount'] as const)
    derive(
      state,
      tables.Body,
      name,
      Uint32Array,
      slots,
      (_, body, out) => (out[body.slot] = body.topology[name]),
    );
  const springs = (now: State): number => now.elements.springs.component.body.length;
  derive(state, elements.springs.component, 'tension', Float32Array, springs, readTensions);
  if (!state.status.ticking) for (const body of state.entities.query(BODIES)) refresh(state, body);
  return world;
}

export function componentsOf(state: State): Components {
  const { particles, springs, tetrahedra } = state.elements;
  exposeElements(state);
  return Object.freeze({
    Particle: particles.component,
    Spring: springs.component,
    Tetrahedron: tetrahedra.component,
    ...state.tables,
  }) as unknown as Components;
}
