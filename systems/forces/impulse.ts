/** Applies a game's impulses to a body. */
import { cross, minus, plus, tripleAt } from '../../components/math/vector.js';
import type { Triple } from '../../components/math/vector.js';
import { Stale } from '../../components/schema.js';
import { vectorsOf } from '../bodies/columns.js';
import { massesOf, meanOf, spinOf } from '../bodies/rigid-motion.js';
import { invalidate } from '../bodies/stale.js';
import { checkBody } from '../finalize/faults.js';
import type { BodyState } from '../runtime/records.js';
import type { State } from '../runtime/state.js';

function finishImpulse(state: State, body: BodyState): void {
  // Taking a snapshot checks for faults. Check here too, so that taking one cannot change the result.
  if (!state.status.ticking) checkBody(state, body);
  invalidate(state, body, Stale.nothing);
}

/** Shares an impulse among the free particles by mass, fading to nothing at the edge of the ball if there is one. */
export function applyImpulse(
  state: State,
  body: BodyState,
  impulse: Triple,
  ball: { point: Triple; radius: number } | undefined,
): void {
  const { firstParticle, particleCount } = body.topology;
  const { position, velocity, inverseMass } = state.elements.Particle;
  const origin = state.tables.Transform.position.subarray(3 * body.slot);
  const weightOf = (entity: number): number => {
    if (inverseMass[entity] === 0) return 0;
    if (!ball) return 1;
    let squared = 0;
    for (let k = 0; k < 3; k++) {
      const gap = origin[k] + position[4 * entity + k] - ball.point[k];
      squared += gap * gap;
    }
    return Math.max(0, 1 - squared / (ball.radius * ball.radius));
  };
  const weights = Float64Array.from({ length: particleCount }, (_, p) => weightOf(firstParticle + p));
  const mass = weights.reduce(
    (sum, weight, p) => (weight > 0 ? sum + weight / inverseMass[firstParticle + p] : sum),
    0,
  );
  if (mass === 0) return;
  weights.forEach((weight, p) => {
    for (let k = 0; k < 3; k++) velocity[4 * (firstParticle + p) + k] += (impulse[k] * weight) / mass;
  });
  finishImpulse(state, body);
}

/** Adds the rigid spin of the free particles, about their centre of mass, that has this angular momentum. */
export function applyAngularImpulse(state: State, body: BodyState, impulse: Triple): void {
  const masses = massesOf(state, body, true);
  const positions = vectorsOf(state, body, 'position');
  const velocities = vectorsOf(state, body, 'velocity');
  const center = meanOf(positions, masses);
  const spin = spinOf(state, body, masses, center, impulse);
  masses.forEach((mass, p) => {
    const change = cross(spin, minus(tripleAt(positions, 4 * p), center));
    if (mass > 0) velocities.set(plus(tripleAt(velocities, 4 * p), change), 4 * p);
  });
  finishImpulse(state, body);
}
