/** Readies bodies for a tick, and looks them over after it. A body that has gone non-finite is put back. */
import { steerPins } from '../integrate/riders.js';
import type { BodyState, State } from '../state.js';
import { refresh } from './cook.js';
import { markStart } from './origin.js';
import { wake } from './stale.js';

/** Measures a body. If it is unsound, stops it where it began its last tick, which was checked then. */
export function checkBody(state: State, body: BodyState): void {
  const { record } = body;
  if (state.kernels.measure(record.address)) return;
  const { u8 } = state.heap;
  const bytes = 16 * record.particleCount;
  u8.copyWithin(record.position, record.start, record.start + bytes);
  u8.fill(0, record.velocity, record.velocity + bytes);
  u8.fill(0, record.force, record.force + bytes);
  state.kernels.measure(record.address);
  const middle = (axis: number): number => (record.lower(axis) + record.upper(axis)) / 2;
  state.faults.set(body, [
    record.originX + middle(0),
    record.originY + middle(1),
    record.originZ + middle(2),
  ]);
  wake(state, body);
}

export function prepareBodies(state: State): void {
  const { Body } = state.tables;
  for (const body of state.bodies) {
    if (!Body.enabled[body.slot]) continue;
    refresh(state, body);
    steerPins(state, body);
    if (Body.asleep[body.slot] && state.kernels.hasForce(body.record.address)) wake(state, body);
    if (!Body.asleep[body.slot] || body.redraw) checkBody(state, body);
  }
}

export function markStarts(state: State): void {
  for (const body of state.awake) markStart(state, body);
}

export function checkBodies(state: State): void {
  for (const body of state.awake) checkBody(state, body);
}
