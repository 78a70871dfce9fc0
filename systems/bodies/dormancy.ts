/** Brings dormant bodies back into the tick. `prepare/dormancy.ts` takes them out of it. */
import { has, Has } from '../../components/tags.js';
import { DORMANT_BODIES } from '../runtime/queries.js';
import type { BodyState } from '../runtime/records.js';
import type { State } from '../runtime/state.js';

/** Has the tick visit a body again, and all the bodies that it touches, directly or through others. They stay asleep. */
export function rouse({ entities, broadPhase, dormancy }: State, body: BodyState): void {
  if (!has(body, Has.Dormant)) return;
  const pending = [body];
  for (let next = pending.pop(); next; next = pending.pop()) {
    if (!has(next, Has.Dormant)) continue;
    entities.setTag(next, Has.Dormant, false);
    for (const other of next.nearBodies) pending.push(other);
  }
  broadPhase.sorted.length = 0;
  dormancy.supportsLast = false;
}

/** Rouses the bodies near a box. */
export function rouseWithin(state: State, box: Float64Array): void {
  const { tree, found } = state.dormancy;
  tree.query(box, found);
  for (let body = found.pop(); body; body = found.pop()) rouse(state, body);
}

export function rouseAll(state: State): void {
  const dormant = state.entities.query(DORMANT_BODIES);
  while (dormant.length > 0) rouse(state, dormant[dormant.length - 1]);
}
