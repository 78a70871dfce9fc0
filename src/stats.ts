import { has, Has } from '../components/tags.js';
import { BODIES, COLLIDERS, WIND_ZONES } from '../systems/runtime/queries.js';
import type { BodyState } from '../systems/runtime/records.js';
import type { State } from '../systems/runtime/state.js';
import type { Stats } from './types/simulation.js';

export function statsOf({ entities, elements, tables, heap, scheduling }: State): Stats {
  const bodies = entities.query(BODIES);
  const total = (count: (body: BodyState) => number): number =>
    bodies.reduce((sum, body) => sum + count(body), 0);
  return {
    bodies: bodies.length,
    awakeBodies: total((body) => +has(body, Has.Enabled) * (1 - tables.Body.asleep[body.slot])),
    particles: total(({ topology }) => topology.particleCount),
    springs: elements.springs.count,
    tetrahedra: total(({ topology }) => topology.tetrahedra.length),
    colliders: entities.query(COLLIDERS).length,
    winds: entities.query(WIND_ZONES).length,
    memory: heap.u8.length,
    systems: { ...scheduling.timings },
  };
}
