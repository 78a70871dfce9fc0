/** Readies bodies for a tick, and looks them over after it. A body that has gone non-finite is put back. */
import { steerPins } from '../integrate/riders.js';
import type { BodyState, State } from '../state.js';
import { Program } from '../threads/pool.js';
import { refresh } from './cook.js';
import { markStart } from './origin.js';
import { wake } from './stale.js';

/** Measures a body. If it is unsound, stops it where it began its last tick, which was checked then. */
export function checkBody(state: State, body: BodyState): void {
  if (!state.kernels.measure(body.record.address)) recover(state, body);
}

function recover(state: State, body: BodyState): void {
  const { record } = body;
  const { u8 } = state.heap;
  const bytes = 16 * record.particles.count;
  u8.copyWithin(record.particles.position, record.particles.start, record.particles.start + bytes);
  u8.fill(0, record.particles.velocity, record.particles.velocity + bytes);
  u8.fill(0, record.particles.force, record.particles.force + bytes);
  state.kernels.measure(record.address);
  const middle = (axis: number): number => (record.bounds.lower(axis) + record.bounds.upper(axis)) / 2;
  state.faults.set(body, [
    record.particles.originX + middle(0),
    record.particles.originY + middle(1),
    record.particles.originZ + middle(2),
  ]);
  wake(state, body);
}

function checkQueued(state: State, program: number, bodies: readonly BodyState[]): void {
  state.pool.run(program);
  for (const body of bodies)
    if (!body.record.bounds.finite && state.tables.Body.enabled[body.slot]) recover(state, body);
}

export function prepareBodies(state: State): void {
  const { Body } = state.tables;
  for (const body of state.bodies) {
    if (!Body.enabled[body.slot]) continue;
    refresh(state, body);
    steerPins(state, body);
    if (Body.asleep[body.slot] && state.kernels.hasForce(body.record.address)) wake(state, body);
    body.checked = !Body.asleep[body.slot] || body.redraw;
    if (body.checked) state.pool.add(body.record.address, 1);
  }
  checkQueued(state, Program.start, state.bodies);
}

export function markStarts(state: State): void {
  for (const body of state.awake) {
    if (body.checked) continue;
    // One that has only just been woken must not make its way back out of something unsound.
    checkBody(state, body);
    markStart(state, body);
  }
}

export function checkBodies(state: State): void {
  for (const { record } of state.awake) {
    if (!record.bounds.measuredEarly) state.pool.add(record.address, 1);
    record.bounds.measuredEarly = false;
  }
  checkQueued(state, Program.measure, state.awake);
}
