/** An attachment between two bodies, anchors or colliders. A setting has the unit of the public option of the same name. */
import { Accept, derived, setting, Stale, stateField } from './schema.js';
import type { Component } from './schema.js';
import { REEL_WIDTH } from './winch.js';

/** Some of these may be infinite, so a snapshot's values get the input check and no other. */
const uncooked = { stale: Stale.nothing, saved: Infinity };

export const Attachment = {
  /** The serial of the entity at each end. If only one is a body, that is the first. */
  targets: derived(2),
  /** On a body: the index, in the input mesh, of the cell that the end lies in. A tear leaves that as it is. */
  cells: derived(2),
  /** Four numbers an end: on a body, the weights of that cell's corners; else a point in the target's frame, in m. */
  places: derived(8),
  length: setting(Accept.number(0, Infinity), uncooked),
  stiffness: setting(Accept.number(0, Infinity), { ...uncooked, default: Infinity }),
  breakForce: setting(Accept.number(0, Infinity), { ...uncooked, default: Infinity }),
  /** The mean force on the first end in the last tick that was simulated, in N. */
  pull: stateField(3, { saved: Number.MAX_VALUE }),
  /** The winch that follows changes of `length`: see `Reel`. */
  reel: stateField(REEL_WIDTH),
} satisfies Component;
