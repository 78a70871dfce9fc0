/** Changes a body's positions or velocities from outside. */
import { Stale } from '../state.js';
import type { BodyState, State, Triple } from '../state.js';
import { checkBody } from './check.js';
import { markStart, setOrigin } from './origin.js';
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
  markStart(state, body);
  invalidate(state, body, Stale.nothing);
}

/** Shares an impulse among the free particles by mass, fading to nothing at the edge of the ball if there is one. */
export function push(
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
  // A snapshot would find an absurd speed at once, and whether the game takes one must make no difference.
  if (!state.ticking) checkBody(state, body);
  invalidate(state, body, Stale.nothing);
}
