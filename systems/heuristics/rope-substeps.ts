/**
 * Gives an island more substeps while a thin or fine rope bears a load on something. Between its links and its contacts, a
 * particle goes a h² one way and back (kernels/assembly/solve/mass/). That must be short beside a link, or the rope kinks.
 * Where it can meet another rope, it must be short beside their radii too, or one passes through the other.
 */
import { SETTINGS } from '../../components/settings.js';
import { has, Has } from '../../components/tags.js';
import { ROPE_TRAVEL_PER_LINK, ROPE_TRAVEL_PER_RADIUS } from '../../kernels/tolerances/heuristics.js';
import { MIN_ROPE_TRAVEL, ROPE_TRAVEL_ACCELERATION } from '../../kernels/tolerances/solve.js';
import { baseSubsteps } from '../prepare/substeps.js';
import type { BodyState } from '../runtime/records.js';
import type { State } from '../runtime/state.js';

const isRope = (body: BodyState): boolean => has(body, Has.Rope);

function isLoaded({ elements }: State, { topology }: BodyState): boolean {
  const { firstParticle: first, particleCount } = topology;
  for (let p = first; p < first + particleCount; p++) if (elements.Particle.addedMass[p] > 0) return true;
  return false;
}

/** A setting below the default scales it down too. */
function substepsFor(state: State, rope: BodyState): number {
  const { contact, params } = rope.record;
  let travel = ROPE_TRAVEL_PER_LINK * contact.spacing;
  if (rope.nearBodies.some(isRope)) travel = Math.min(travel, ROPE_TRAVEL_PER_RADIUS * params.thickness);
  const fraction = Math.min(1, baseSubsteps(state, rope) / SETTINGS.substeps.default);
  const rate = Math.sqrt(ROPE_TRAVEL_ACCELERATION / Math.max(travel, MIN_ROPE_TRAVEL));
  return Math.ceil((fraction * rate) / state.settings.tickRate);
}

export function addSubstepsForRopes(state: State): void {
  for (const island of state.islands.awake) {
    for (const body of island.bodies) {
      if (!isRope(body) || body.record.skin.enabled) continue;
      const needed = substepsFor(state, body);
      if (needed > island.substeps && isLoaded(state, body)) island.substeps = needed;
    }
  }
}
