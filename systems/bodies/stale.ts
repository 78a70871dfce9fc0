/** Notes that something has happened to a body. */
import { Stale } from '../state.js';
import type { BodyState, State } from '../state.js';

export function wake(state: State, body: BodyState): void {
  state.tables.Body.asleep[body.slot] = 0;
  state.tables.Body.stillTime[body.slot] = 0;
  body.redraw = true;
}

/** Wakes a body whose components have changed, and has its record cooked again before it is next used. */
export function invalidate(state: State, body: BodyState, level: number): void {
  body.stale = Math.max(body.stale, level);
  body.revision++;
  if (level === Stale.surface) body.topologyRevision++;
  wake(state, body);
}
