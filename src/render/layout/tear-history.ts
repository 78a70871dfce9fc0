/** Relates a body's current cells and particles to those it had before any tear. */
import type { Body } from '../../types/body.js';

export { originsOf } from '../../body-source.js';

/** For each input cell, its index among the body's current cells, or -1. */
export function slotsOf(body: Body, count: number): Int32Array {
  const slots = new Int32Array(count).fill(-1);
  const sources = body.sources();
  for (let slot = 0; slot < sources.length; slot++) slots[sources[slot]] = slot;
  return slots;
}
