/** Tears the bodies that this tick has stretched too far. */
import { has, Has } from '../../../components/tags.js';
import { dampRecoil, isTearPaused } from '../../heuristics/tear-filters.js';
import { refresh } from '../../prepare/cook.js';
import { TEARABLE_BODIES } from '../../runtime/queries.js';
import type { State } from '../../runtime/state.js';
import { crackBody } from './crack.js';
import { tearRope } from './rope.js';

export function tearBodies(state: State): void {
  const { kernels } = state;
  const bodies = state.entities.query(TEARABLE_BODIES);
  // This reads the batches, whose addresses a tear in any body may make stale.
  for (const body of bodies) if (body.island) dampRecoil(state, body);
  for (const body of bodies) {
    if (!body.island) continue;
    refresh(state, body);
    const { particleCount } = body.topology;
    if (has(body, Has.Rope)) tearRope(state, body);
    else if (kernels.isOverloaded(body.record.address, +isTearPaused(state, body)))
      crackBody(state, body, kernels.tearBody);
    state.tables.Body.justTore[body.slot] = Number(body.topology.particleCount > particleCount);
  }
  // A tear may move the columns of every body, and listeners and later steps read the records.
  for (const body of state.islands.awakeBodies) refresh(state, body);
}
