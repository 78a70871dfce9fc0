/** Sets a body's positions for the game. */
import { SelfCollision } from '../../components/enums.js';
import type { Triple } from '../../components/math/vector.js';
import { Stale } from '../../components/schema.js';
import type { BodyState } from '../runtime/records.js';
import type { State } from '../runtime/state.js';
import { matchEasedScale } from './easing.js';
import { saveStartPositions, setOrigin } from './origin.js';
import { matchSlid } from './sliding.js';
import { invalidate } from './stale.js';

/** Places every particle, at rest. `xyz` is in the world. */
export function placeParticles(state: State, body: BodyState, xyz: ArrayLike<number>): void {
  const { firstParticle, particleCount } = body.topology;
  const { position, velocity, mass } = state.elements.Particle;
  const origin: Triple = [0, 0, 0];
  for (let i = 0; i < xyz.length; i++) {
    origin[i % 3] +=
      (xyz[i] * mass[firstParticle + Math.floor(i / 3)]) / (body.record.particles.totalMass || 1);
  }
  setOrigin(state, body, ...origin);
  for (let p = 0; p < particleCount; p++) {
    for (let k = 0; k < 3; k++) position[4 * (firstParticle + p) + k] = xyz[3 * p + k] - origin[k];
  }
  velocity.fill(0, 4 * firstParticle, 4 * (firstParticle + particleCount));
  matchEasedScale(state, body);
  matchSlid(state, body);
  state.kernels.resetSolverState(body.record.address);
  // A game that has not asked for self-collision may well place cloth through itself.
  const { selfCollision, mayBeTangled } = state.tables.Body;
  if (selfCollision[body.slot] === SelfCollision.auto) mayBeTangled[body.slot] = 1;
  saveStartPositions(state, body);
  invalidate(state, body, Stale.nothing);
}
