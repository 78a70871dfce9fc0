/** A cell of a soft body and its volume constraint, in `simulation.elements`. */
import { Particle } from './particle.js';
import type { Column } from './schema.js';

export const Tetrahedron = {
  body: Particle.body,
  /** Four particles, counted from the body's first, in the order that gives a positive rest volume. */
  corners: { type: Uint32Array, width: 4 },
} as const satisfies Record<string, Column>;
