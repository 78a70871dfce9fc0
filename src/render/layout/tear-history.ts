/** Relates a body's current cells and particles to those it had before any tear. */
import { sequence } from '../../../components/math/points.js';
import type { Body } from '../../types/body.js';

/** For each input cell, its index among the body's current cells, or -1. */
export function slotsOf(body: Body, count: number): Int32Array {
  const slots = new Int32Array(count).fill(-1);
  const sources = body.sources();
  for (let slot = 0; slot < sources.length; slot++) slots[sources[slot]] = slot;
  return slots;
}

/** For each current particle, the one that it was before any tear. */
export function originsOf(body: Body): Uint32Array {
  return sequence(body.particleCount).map((particle) => body.particleOf(body.vertexOf(particle)));
}
