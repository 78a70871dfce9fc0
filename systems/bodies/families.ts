/** A spring family of no stiffness is left out of the world, and comes back when it is given some. */
import { has, Has } from '../../components/tags.js';
import { isAsBuilt } from '../../components/topology.js';
import type { BodyState } from '../runtime/records.js';
import type { State } from '../runtime/state.js';

export function isLeftOut({ elements }: State, { topology }: BodyState, spring: number): boolean {
  return ((topology.leftOut >> elements.Spring.family[spring]) & 1) === 1;
}

/** Adds a listed spring to the world, or removes it if its family is left out. */
export function syncSpringEntity(state: State, body: BodyState, spring: number): void {
  if (isLeftOut(state, body, spring)) state.elements.springs.remove(spring);
  else state.elements.springs.add(spring, body.id);
}

/** Adds or removes the spring entities of each family whose stiffness has changed to or from 0. */
export function leaveOutFamilies(state: State, body: BodyState): void {
  const { topology, slot } = body;
  const { structural, shear, bending } = state.tables.Material;
  const leftOut = +(structural[slot] === 0) | (+(shear[slot] === 0) << 1) | (+(bending[slot] === 0) << 2);
  if (!has(body, Has.Cloth) || leftOut === topology.leftOut) return;
  const changed = leftOut ^ topology.leftOut;
  topology.leftOut = leftOut;
  if (isAsBuilt(topology)) topology.builtRevision++;
  topology.revision++;
  for (const spring of topology.springs.view().slice()) {
    if ((changed >> state.elements.Spring.family[spring]) & 1) syncSpringEntity(state, body, spring);
  }
}

/** The body's spring entities. */
export function springsOf(state: State, body: BodyState): Uint32Array {
  return body.topology.springs.view().filter((spring) => !isLeftOut(state, body, spring));
}
