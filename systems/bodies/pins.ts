/** Pins and unpins particles. */
import type { EntityRecord } from '../../components/entity.js';
import { rotate } from '../../components/math/quaternion.js';
import type { Triple } from '../../components/math/vector.js';
import { Stale } from '../../components/schema.js';
import { isDynamic } from '../../components/tags.js';
import type { AttachedPin } from '../../components/topology.js';
import type { BodyState } from '../runtime/records.js';
import type { State } from '../runtime/state.js';
import { forgetDependents } from './dependents.js';
import { invalidate } from './stale.js';

/** Holds particles where they are: in the world, or in the anchor's frame. */
export function pinParticles(
  state: State,
  body: BodyState,
  particles: Iterable<number>,
  anchor: EntityRecord | undefined,
): void {
  const { Particle } = state.elements;
  const { position, rotation } = state.tables.Transform;
  const { firstParticle, attachedPins } = body.topology;
  if (anchor) forgetDependents(state);
  for (const particle of particles) {
    const entity = firstParticle + particle;
    Particle.pinned[entity] = Number(!anchor || !isDynamic(anchor));
    if (Particle.pinned[entity]) Particle.velocity.fill(0, 4 * entity, 4 * entity + 4);
    attachedPins.delete(particle);
    if (!anchor) continue;
    const offset = [0, 1, 2].map(
      (k) => position[3 * body.slot + k] - position[3 * anchor.slot + k] + Particle.position[4 * entity + k],
    ) as Triple;
    rotate(offset, rotation, 4 * anchor.slot, ...offset, -1);
    attachedPins.set(particle, { anchor, offset });
  }
  invalidate(state, body, Stale.pins);
}

/** A pin on a dynamic collider is a free particle with a joint. This follows colliders that gain or lose their mass. */
export function updatePinnedFlags(state: State, body: BodyState): void {
  const { attachedPins, firstParticle } = body.topology;
  if (attachedPins.size === 0) return;
  const { pinned } = state.elements.Particle;
  for (const particle of attachedPins.keys()) {
    const wanted = Number(!isDynamic((attachedPins.get(particle) as AttachedPin).anchor));
    if (pinned[firstParticle + particle] === wanted) continue;
    pinned[firstParticle + particle] = wanted;
    invalidate(state, body, Stale.pins);
  }
}

/** Unpins particles. They keep their velocity. */
export function unpinParticles(state: State, body: BodyState, particles: Iterable<number>): void {
  for (const particle of particles) {
    state.elements.Particle.pinned[body.topology.firstParticle + particle] = 0;
    body.topology.attachedPins.delete(particle);
  }
  invalidate(state, body, Stale.pins);
}
