/** Detects faults: positions or velocities that are not finite. A faulty body goes back to the start of its tick. */
import { matchSlid } from '../bodies/sliding.js';
import { wake } from '../bodies/stale.js';
import type { BodyState } from '../runtime/records.js';
import type { State } from '../runtime/state.js';
import { Program } from '../runtime/threads/pool.js';

/** Measures a body. If it is not finite, puts it at rest at the start positions of its last tick, which were checked. */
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
  matchSlid(state, body);
  state.kernels.resetSolverState(record.address);
  state.kernels.measure(record.address);
  const middle = (axis: number): number => (record.bounds.lower(axis) + record.bounds.upper(axis)) / 2;
  state.events.faults.set(body, [
    record.particles.originX + middle(0),
    record.particles.originY + middle(1),
    record.particles.originZ + middle(2),
  ]);
  wake(state, body);
}

/** Runs a measuring program on the queued bodies, and recovers those that are not finite. */
export function checkQueued(state: State, program: number, bodies: readonly BodyState[]): void {
  state.pool.run(program);
  for (const body of bodies) if (!body.record.bounds.finite) recover(state, body);
}

export function recoverFaults(state: State): void {
  for (const { record } of state.islands.awakeBodies) {
    if (!record.bounds.measuredEarly) state.pool.add(record.address, 1);
    record.bounds.measuredEarly = false;
  }
  checkQueued(state, Program.measure, state.islands.awakeBodies);
}
