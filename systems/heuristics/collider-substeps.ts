/**
 * Gives an island more substeps while a collider is too fast for it. Contact moves only the particles that it touches,
 * so a collider that crossed a cell in one substep would punch a hole before the threads could bring the rest along.
 */
import { Shape } from '../../components/enums.js';
import { isDynamic } from '../../components/tags.js';
import { COLLIDER_TRAVEL_FRACTION, MIN_COLLIDER_TRAVEL } from '../../kernels/tolerances/heuristics.js';
import { approachSpeed, drivesCorner } from '../collide/approach.js';
import { mayHit } from '../collide/pairs.js';
import type { BodyState, ColliderState } from '../runtime/records.js';
import type { State } from '../runtime/state.js';

/** In substeps a second. */
function rateFor(state: State, body: BodyState, collider: ColliderState, substeps: number): number {
  const { settings } = state;
  const { restArea, triangleCount } = body.record.surface;
  if (collider.record.shape === Shape.plane || !(restArea > 0)) return 0;
  const cell = Math.sqrt((2 * restArea) / triangleCount);
  // However large its shape is, a corner that cannot yield bears on one cell.
  const girth =
    !isDynamic(collider) && drivesCorner(state, body, collider)
      ? cell
      : 4 * cell + 2 * Math.PI * Math.min(collider.record.extent, Math.sqrt(restArea) / 2);
  const travel = Math.max(MIN_COLLIDER_TRAVEL, COLLIDER_TRAVEL_FRACTION * Math.sqrt(girth * cell));
  return approachSpeed(state, body, collider, travel * settings.tickRate * substeps) / travel;
}

/** Each change cooks the island's batches again, so the count goes up in steps: 1, 1.5, 2, 3, 4, 6… times the setting. */
export function steppedUp({ settings }: State, substeps: number, needed: number): number {
  if (!(needed > substeps)) return substeps;
  let count = substeps;
  while (2 * count < needed && count < settings.maxSubsteps) count *= 2;
  return 1.5 * count >= needed ? Math.ceil(1.5 * count) : 2 * count;
}

export function addSubstepsForColliders(state: State): void {
  const { tickRate } = state.settings;
  for (const island of state.islands.awake) {
    const { substeps } = island;
    let needed = 0;
    for (const body of island.bodies) {
      for (const collider of body.nearColliders) {
        const count = rateFor(state, body, collider, substeps) / tickRate;
        if (count > Math.max(needed, substeps) && mayHit(state, island, body, collider)) needed = count;
      }
    }
    island.record.impact = needed > substeps;
    island.substeps = steppedUp(state, substeps, needed);
  }
}
