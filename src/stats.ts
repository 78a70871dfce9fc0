import { query } from 'bitecs';
import type { BodyState, State } from '../systems/state.js';
import type { Stats } from './types/simulation.js';

export function statsOf({ bodies, elements, colliders, winds, tables, heap, timings }: State): Stats {
  const total = (count: (body: BodyState) => number): number =>
    bodies.reduce((sum, body) => sum + count(body), 0);
  return {
    bodies: bodies.length,
    awakeBodies: total(({ slot }) => tables.Body.enabled[slot] * (1 - tables.Body.asleep[slot])),
    particles: total(({ topology }) => topology.particleCount),
    springs: query(elements.world, [elements.Spring]).length,
    tetrahedra: total(({ topology }) => topology.tetrahedra.length),
    colliders: colliders.length,
    winds: winds.length,
    memory: heap.u8.length,
    systems: { ...timings },
  };
}
