/** A body's particles as plain views and vectors. A view lasts only until the heap next grows. */
import { tripleAt } from '../../components/math/vector.js';
import type { Triple } from '../../components/math/vector.js';
import { has, Has } from '../../components/tags.js';
import type { BodyState } from '../runtime/records.js';
import type { State } from '../runtime/state.js';

/** x, y, z, 0 of each particle. */
export function vectorsOf(
  { elements }: State,
  { topology: { firstParticle, particleCount } }: BodyState,
  name: 'position' | 'velocity' | 'rest',
): Float32Array {
  return elements.Particle[name].subarray(4 * firstParticle, 4 * (firstParticle + particleCount));
}

/** In world m. */
export function originOf({ tables }: State, { slot }: BodyState): Triple {
  return tripleAt(tables.Transform.position, 3 * slot);
}

/** The one number by which cloth or a rope is scaled now. It is 1 for a solid, whose kernels have the three. */
export function uniformScaleOf({ tables }: State, body: BodyState): number {
  return has(body, Has.SoftBody) ? 1 : tables.Body.easedScale[3 * body.slot];
}

/** `count` 32-bit words of the heap. */
export function wordsAt({ heap }: State, address: number, count: number): Uint32Array {
  return heap.u32.subarray(address >>> 2, (address >>> 2) + count);
}

/** The sum of some particles' vectors, each times its weight. */
export function blend(
  vectors: Float32Array,
  particles: ArrayLike<number>,
  weights: ArrayLike<number>,
): Triple {
  const sum: Triple = [0, 0, 0];
  for (let i = 0; i < particles.length; i++)
    for (let k = 0; k < 3; k++) sum[k] += weights[i] * vectors[4 * particles[i] + k];
  return sum;
}
