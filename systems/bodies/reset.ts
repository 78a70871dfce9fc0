/** Puts a body back as it was made. */
import { sameBits } from '../../components/math/points.js';
import { Stale } from '../../components/schema.js';
import { isAsBuilt } from '../../components/topology.js';
import { snapToSkin } from '../prepare/kinematics/skin.js';
import type { BodyState } from '../runtime/records.js';
import type { State } from '../runtime/state.js';
import { buildElements, placeAtStart } from './build.js';
import { matchEasedScale } from './easing.js';
import { forgetIncisions, keepingComponents } from './elements.js';
import { linkStatesOf } from './traced-threads.js';

/** A body that still has the elements it was built with keeps them, and what was cooked from them. Its record must be current. */
export function resetBody(state: State, body: BodyState): void {
  const { topology, record, cooking } = body;
  forgetIncisions(state, body);
  // It starts again at the size of its mesh.
  state.tables.Body.easedScale.fill(1, 3 * body.slot, 3 * body.slot + 3);
  state.tables.Body.easedStiffness.fill(0, 2 * body.slot, 2 * body.slot + 2);
  if (!isAsBuilt(topology) || topology.winding) {
    topology.winding = undefined;
    keepingComponents(state, body, () => buildElements(state, body));
    record.contact.pairCount = 0;
    snapToSkin(state, body, true);
    return matchEasedScale(state, body);
  }
  const { firstParticle: first, particleCount: count, springs, tetrahedra } = topology;
  const { Particle, Spring, Tetrahedron } = state.elements;
  const stale = Math.max(cooking.stale, Stale.params);
  const pinned = Particle.pinned.slice(first, first + count);
  Particle.slid.fill(0, first, first + count);
  state.kernels.resetSolverState(record.address);
  // A new body's springs start at exactly their rest length. They are consecutive entities.
  Spring.extension.fill(0, springs.view()[0], springs.view()[0] + springs.length);
  linkStatesOf(state, body).fill(0);
  if (tetrahedra.length > 0) {
    for (const row of tetrahedra.view()) Tetrahedron.dent.fill(0, 6 * row, 6 * row + 6);
    cooking.deferred = Math.max(cooking.deferred, Stale.batches);
  }
  Particle.force.fill(0, 4 * first, 4 * (first + count));
  Particle.pinned.fill(0, first, first + count);
  topology.attachedPins.clear();
  placeAtStart(state, body);
  snapToSkin(state, body, true);
  matchEasedScale(state, body);
  // Cooking the pins also stops the particles that are in no cell.
  const same =
    record.particles.absentCount === 0 && sameBits(pinned, Particle.pinned.subarray(first, first + count));
  cooking.stale = same ? stale : Math.max(stale, Stale.pins);
}
