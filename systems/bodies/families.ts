/** A spring family of no stiffness is left out of the world, and comes back when it is given some. */
import type { BodyState, State } from '../state.js';

export function isLeftOut({ elements }: State, { topology }: BodyState, spring: number): boolean {
  return ((topology.leftOut >> elements.Spring.family[spring]) & 1) === 1;
}

/** Makes a listed spring an entity, or not, as its family asks. */
export function enrol(state: State, body: BodyState, spring: number): void {
  if (isLeftOut(state, body, spring)) state.elements.remove(spring, 1);
  else state.elements.add(spring, state.elements.Spring, body.entity);
}

/** Brings the entities into line with the fabric. */
export function leaveOutFamilies(state: State, body: BodyState): void {
  const { topology, slot } = body;
  const { structural, shear, bending } = state.tables.Material;
  const leftOut = +(structural[slot] === 0) | (+(shear[slot] === 0) << 1) | (+(bending[slot] === 0) << 2);
  if (topology.mesh.corners === 4 || leftOut === topology.leftOut) return;
  const changed = leftOut ^ topology.leftOut;
  topology.leftOut = leftOut;
  body.topologyRevision++;
  for (const spring of topology.springs.view().slice()) {
    if ((changed >> state.elements.Spring.family[spring]) & 1) enrol(state, body, spring);
  }
}

/** The body's spring entities. */
export function springsOf(state: State, body: BodyState): Uint32Array {
  return body.topology.springs.view().filter((spring) => !isLeftOut(state, body, spring));
}
