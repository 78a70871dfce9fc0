/** A point mass of a body, in `simulation.elements`. A body's particles have consecutive ids. */
import type { Column } from './schema.js';

export const Particle = {
  /** The body's entity id. It is 0 in a row that is no element. */
  body: { type: Uint32Array, width: 1 },
  /** In m from the body's origin, which follows the body because 32-bit floats lose precision far from zero. */
  position: { type: Float32Array, width: 4 },
  /** In m/s. */
  velocity: { type: Float32Array, width: 4 },
  /** In N, accumulated until the next integration. */
  force: { type: Float32Array, width: 4 },
  /** In m from the centre of the mesh, in the mesh's own space. */
  rest: { type: Float32Array, width: 4 },
  /** In kg: its part of the cells around it. */
  mass: { type: Float32Array, width: 1 },
  /** In 1/kg; 0 if it is pinned or in no cell. */
  inverseMass: { type: Float32Array, width: 1 },
  /** The particle of the untorn mesh that it is, or was split from. */
  source: { type: Uint32Array, width: 1 },
  /** The mass that the solver adds under a load, over its true mass. */
  addedMass: { type: Float32Array, width: 1 },
  /** How far along its rope it is from its own place in the material, in m, while the rope slides round something. */
  slid: { type: Float32Array, width: 1 },
  pinned: { type: Uint8Array, width: 1 },
} as const satisfies Record<string, Column>;
