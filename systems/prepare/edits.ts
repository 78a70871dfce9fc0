/** Applies the removals of particles, springs and tetrahedra that the game has made through bitECS. */
import { hasComponent } from 'bitecs';
import { has, Has } from '../../components/tags.js';
import { keepCells, removeSprings } from '../bodies/elements.js';
import { isLeftOut } from '../bodies/families.js';
import { BODIES } from '../runtime/queries.js';
import type { State } from '../runtime/state.js';

/** Also removes the cells and springs that depended on what was removed. */
export function applyElementEdits(state: State): void {
  const { edited, world, Particle, Spring, Tetrahedron } = state.elements;
  if (edited.size === 0) return;
  for (const body of state.entities.query(BODIES).filter(({ id }) => edited.has(id >>> 0))) {
    const { firstParticle, tetrahedra, springs } = body.topology;
    // Each segment of a rope goes with its spring.
    const [list, Cell] = has(body, Has.Rope) ? [springs, Spring] : [tetrahedra, Tetrahedron];
    const entities = list.view().slice();
    removeSprings(
      state,
      body,
      (spring) => !hasComponent(world, spring, Spring) && !isLeftOut(state, body, spring),
    );
    keepCells(
      state,
      body,
      (corners, cell) =>
        corners.every((particle) => hasComponent(world, firstParticle + particle, Particle)) &&
        (entities.length === 0 || hasComponent(world, entities[cell], Cell)),
    );
  }
  edited.clear();
}
