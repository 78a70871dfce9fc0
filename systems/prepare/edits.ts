/** Applies the removals of particles, springs and tetrahedra that the game has made through bitECS. */
import { has, Has } from '../../components/tags.js';
import { keepCells, removeSprings } from '../bodies/elements.js';
import { isLeftOut } from '../bodies/families.js';
import { BODIES } from '../runtime/queries.js';
import type { State } from '../runtime/state.js';

/** Also removes the cells and springs that depended on what was removed. */
export function applyElementEdits(state: State): void {
  const { elements } = state;
  const { edited } = elements;
  if (edited.size === 0) return;
  for (const body of state.entities.query(BODIES).filter(({ id }) => edited.has(id >>> 0))) {
    const { firstParticle, tetrahedra, springs } = body.topology;
    // Each segment of a rope goes with its spring.
    const [list, cells] = has(body, Has.Rope)
      ? [springs, elements.springs]
      : [tetrahedra, elements.tetrahedra];
    const entities = list.view().slice();
    removeSprings(state, body, (spring) => !elements.springs.has(spring) && !isLeftOut(state, body, spring));
    keepCells(
      state,
      body,
      (corners, cell) =>
        corners.every((particle) => elements.particles.has(firstParticle + particle)) &&
        (entities.length === 0 || cells.has(entities[cell])),
    );
  }
  edited.clear();
}
