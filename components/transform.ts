/** The world pose of a body, anchor or collider. */
import { stateField } from './schema.js';
import type { Component } from './schema.js';

export const Transform = {
  /** In m. For a body, the origin that its particles are measured from. */
  position: stateField(3),
  /** A unit quaternion; the identity for a body. */
  rotation: stateField(4),
} satisfies Component;
