/** Wakes bodies, and marks their cooked data as stale. */
import { Stale } from '../../components/schema.js';
import type { BodyState } from '../runtime/records.js';
import type { State } from '../runtime/state.js';
import { rouse } from './dormancy.js';

export function wake(state: State, body: BodyState): void {
  state.tables.Body.asleep[body.slot] = 0;
  state.tables.Body.stillTime[body.slot] = 0;
  body.drawing.dirty = true;
  state.elements.changes++;
  rouse(state, body);
}

/** Wakes a body whose components have changed, and has its record cooked again before it is next used. */
export function invalidate(state: State, body: BodyState, level: number): void {
  body.cooking.stale = Math.max(body.cooking.stale, level);
  body.revision++;
  if (level === Stale.surface) body.topology.revision++;
  wake(state, body);
}
