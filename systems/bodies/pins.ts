/** Pins and unpins particles. */
import type { Thing } from '../../components/things.js';
import { rotate } from '../pose.js';
import { Stale } from '../state.js';
import type { BodyState, State, Triple } from '../state.js';
import { invalidate } from './stale.js';

/** Holds particles where they are: in the world, or in the anchor's frame. */
export function pinParticles(
  state: State,
  body: BodyState,
  particles: Iterable<number>,
  anchor: Thing | undefined,
): void {
  const { Particle } = state.elements;
  const { position, rotation } = state.tables.Transform;
  const { firstParticle, riders } = body.topology;
  for (const particle of particles) {
    const entity = firstParticle + particle;
    Particle.pinned[entity] = 1;
    Particle.velocity.fill(0, 4 * entity, 4 * entity + 4);
    riders.delete(particle);
    if (!anchor) continue;
    const offset = [0, 1, 2].map(
      (k) => position[3 * body.slot + k] - position[3 * anchor.slot + k] + Particle.position[4 * entity + k],
    ) as Triple;
    rotate(offset, rotation, 4 * anchor.slot, ...offset, -1);
    riders.set(particle, { anchor, offset });
  }
  invalidate(state, body, Stale.weights);
}

/** Lets particles go, at the speed they have. */
export function unpinParticles(state: State, body: BodyState, particles: Iterable<number>): void {
  for (const particle of particles) {
    state.elements.Particle.pinned[body.topology.firstParticle + particle] = 0;
    body.topology.riders.delete(particle);
  }
  invalidate(state, body, Stale.weights);
}
