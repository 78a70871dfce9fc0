/** A part of a soft body, in `simulation.elements`. */
import { Particle } from './particle.js';
import type { Column } from './schema.js';

export const Tetrahedron = {
  body: Particle.body,
  /** Four particles, counted from the body's first, in the order that gives a positive rest volume. */
  corners: { type: Uint32Array, width: 4 },
  /** Its dent: the inverse of the FᵀF at which it rests, less the identity, as xx, yy, zz, xy, xz and yz in the mesh's axes. */
  dent: { type: Float32Array, width: 6 },
} as const satisfies Record<string, Column>;
