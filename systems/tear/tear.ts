/** Tears the bodies that this tick has stretched too far. */
import { refresh } from '../bodies/cook.js';
import type { BodyState, State } from '../state.js';
import { crackBody } from './crack.js';

/**
 * The tick of a tear cooks the surface again, and the next one the batches. Torn cloth tears on in every other tick
 * only, so that no tick pays for both.
 */
function isPausing({ clock }: State, { record }: BodyState): boolean {
  return clock.ticks % 2 === 1 && record.topology.corners === 3 && record.topology.torn;
}

/** Apart from the loop below, where its closure would cost every body an allocation in every tick. */
function tear(state: State, body: BodyState): void {
  crackBody(state, body, (source, room) => state.kernels.tearBody(body.record.address, source, room));
}

export function tearBodies(state: State): void {
  const { kernels } = state;
  for (const body of state.awake) {
    const { record } = body;
    if (record.params.tearRatio === 0) continue;
    refresh(state, body);
    if (record.topology.torn) kernels.dampRecoil(record.address);
    if (isPausing(state, body)) continue;
    if (kernels.isOverloaded(record.address)) tear(state, body);
  }
  // A tear may move the columns of every body, and listeners and later steps read the records.
  for (const body of state.awake) refresh(state, body);
}
