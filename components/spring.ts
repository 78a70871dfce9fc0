/** A distance constraint between two particles of a body, in `simulation.elements`. */
import { Particle } from './particle.js';
import type { Column } from './schema.js';

export const Spring = {
  body: Particle.body,
  /** Two particles, counted from the body's first. */
  ends: { type: Uint32Array, width: 2 },
  /** In m. */
  restLength: { type: Float32Array, width: 1 },
  /** Its stiffness divided by that of its family in the material: no unit in cloth, m in a solid. */
  weight: { type: Float32Array, width: 1 },
  /** A `Family`. */
  family: { type: Uint8Array, width: 1 },
  /** What the solver last found, in N and in m. See `storeSpringState`. */
  tension: { type: Float32Array, width: 1 },
  extension: { type: Float32Array, width: 1 },
} as const satisfies Record<string, Column>;
