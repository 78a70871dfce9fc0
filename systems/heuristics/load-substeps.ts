/**
 * Makes up for the solver's softness at high mass ratios, by adding substeps while a heavy soft body may rest on pinned
 * cloth. In a substep h, cloth of mass m yields F h² / m under a force F, so a net with a hundredth of a ball's mass
 * would open and let it through.
 */
import { has, Has } from '../../components/tags.js';
import type { BodyState } from '../runtime/records.js';
import type { State } from '../runtime/state.js';

/** How far the cloth under a body may give way in a substep, as a share of the body's size. */
const GIVE = 0.02;
/** A body may land on a corner: this share of its size squared. */
const FOOTPRINT = 0.25;
/** The most by which substeps are multiplied. */
const MAX_FACTOR = 8;

/** The longest substep in which `cloth` can stop `solid` within the solid's own size, in s. */
function longestStep({ settings }: State, cloth: BodyState, { record }: BodyState): number {
  let size = 0;
  for (let k = 0; k < 3; k++) size += (record.bounds.upper(k) - record.bounds.lower(k)) / 3;
  const [x, y, z] = settings.gravity;
  const braking = Math.sqrt(x * x + y * y + z * z) + (record.bounds.speed * record.bounds.speed) / (2 * size);
  const bearing =
    cloth.record.params.density * Math.min(cloth.record.surface.restArea, FOOTPRINT * size * size);
  return Math.sqrt((GIVE * size * bearing) / (record.particles.totalMass * braking));
}

export function addSubstepsForLoads(state: State): void {
  const { substeps, tickRate } = state.settings;
  for (const cloth of state.islands.awakeBodies) {
    const { island, record } = cloth;
    if (!island || !has(cloth, Has.Cloth) || record.particles.pinCount === 0) continue;
    for (const other of cloth.nearBodies) {
      if (!has(other, Has.SoftBody) || other.record.particles.pinCount > 0) continue;
      const step = longestStep(state, cloth, other);
      // Each change cooks the island's batches again, so the factor moves in doublings.
      let factor = 1;
      while (factor < MAX_FACTOR && step * tickRate * substeps * factor < 1) factor *= 2;
      island.substeps = Math.max(island.substeps, substeps * factor);
    }
  }
}
