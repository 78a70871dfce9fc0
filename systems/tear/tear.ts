/** Tears the bodies that this tick has stretched too far. */
import { refresh } from '../bodies/cook.js';
import type { State } from '../state.js';
import { crackBody } from './crack.js';

export function tearBodies(state: State): void {
  const { kernels } = state;
  for (const body of state.awake) {
    const { record } = body;
    if (record.tearRatio === 0) continue;
    refresh(state, body);
    if (kernels.isOverloaded(record.address))
      crackBody(state, body, (source, room) => kernels.tearBody(record.address, source, room));
  }
  // A tear may move the columns of every body, and listeners and later steps read the records.
  for (const body of state.awake) refresh(state, body);
}
