/** Puts pins exactly on their targets after the substeps, which only integrate them there to within rounding. */
import { pinTarget } from '../prepare/kinematics/attached-pins.js';
import { SKINNED_BODIES } from '../runtime/queries.js';
import type { State } from '../runtime/state.js';

export function snapAttachedPins(state: State): void {
  const { position, pinned } = state.elements.Particle;
  for (const body of state.islands.awakeBodies) {
    const { attachedPins, firstParticle } = body.topology;
    if (attachedPins.size === 0) continue;
    for (const particle of attachedPins.keys()) {
      if (!pinned[firstParticle + particle]) continue;
      const place = pinTarget(state, body, particle);
      for (let k = 0; k < 3; k++) position[4 * (firstParticle + particle) + k] = place[k];
    }
  }
}

export function snapPinsToSkins({ entities, kernels }: State): void {
  for (const { island, record } of entities.query(SKINNED_BODIES))
    if (island) kernels.snapPinsToSkin(record.address);
}
