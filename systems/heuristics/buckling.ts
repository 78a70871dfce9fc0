/**
 * Makes up for the lack of imperfections: a sheet that is exactly flat and upright would balance on its edge for ever,
 * since nothing picks a side for it to buckle to. Rounding picks one, except in an axis-aligned plane.
 */
import { has, Has } from '../../components/tags.js';
import { BUCKLING_NUDGE_SPEED } from '../../kernels/tolerances/heuristics.js';
import type { BodyState } from '../runtime/records.js';
import type { State } from '../runtime/state.js';

/** The ripple's waves across the sheet's width and up its height. */
const WAVES = [0.4, 1.4, 0.4];

function ripple({ elements }: State, { record, topology }: BodyState, axis: number): void {
  const { position, velocity, inverseMass } = elements.Particle;
  for (let p = topology.firstParticle; p < topology.firstParticle + topology.particleCount; p++) {
    if (inverseMass[p] === 0) continue;
    let turns = 0;
    for (let k = 0; k < 3; k++) {
      const size = record.bounds.upper(k) - record.bounds.lower(k);
      if (size > 0) turns += (WAVES[k] * (position[4 * p + k] - record.bounds.lower(k))) / size;
    }
    velocity[4 * p + axis] += BUCKLING_NUDGE_SPEED * (4 * Math.abs(turns - Math.round(turns)) - 1);
  }
}

/** Gives such a sheet a faint ripple once it nears something to stand on. The bodies must have been measured. */
export function seedBuckling(state: State): void {
  const { gravity } = state.settings;
  if (gravity[0] === 0 && gravity[1] === 0 && gravity[2] === 0) return;
  for (const body of state.islands.awakeBodies) {
    const { record } = body;
    if (!has(body, Has.Cloth) || body.nearColliders.length + body.nearBodies.length === 0) continue;
    if (state.tables.Body.gravityScale[body.slot] === 0) continue;
    for (let axis = 0; axis < 3; axis++) {
      if (gravity[axis] === 0 && record.bounds.lower(axis) === record.bounds.upper(axis))
        ripple(state, body, axis);
    }
  }
}
