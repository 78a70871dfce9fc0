/** A body that has been still for a while is not simulated until something near it, or about it, changes. */
import { has, Has } from '../../components/tags.js';
import { BULKY_STILL_RANGE, STILL_RANGE, TIME_TO_SLEEP } from '../../kernels/tolerances/finalize.js';
import { saveStartPositions } from '../bodies/origin.js';
import { wake } from '../bodies/stale.js';
import { BODIES } from '../runtime/queries.js';
import type { BodyState } from '../runtime/records.js';
import type { State } from '../runtime/state.js';

/** Makes room for the positions at which a body became still. Its record must be current. */
export function reserveRested({ heap }: State, { record }: BodyState): void {
  record.sleep.positions = heap.reserve(record.sleep.positions, 16 * record.particles.count, record.address);
}

/** Whether it is a soft body or a balloon. */
function isBulky(body: BodyState): boolean {
  return has(body, Has.SoftBody) || (body.record.params.pressure > 0 && body.record.surface.closed);
}

export function stillRange(body: BodyState): number {
  return isBulky(body) ? BULKY_STILL_RANGE : STILL_RANGE;
}

export function maySleep({ settings, tables }: State, body: BodyState): boolean {
  return settings.sleeping && tables.Body.stillTime[body.slot] >= TIME_TO_SLEEP;
}

export function putToSleep(state: State, body: BodyState): void {
  const { record } = body;
  state.tables.Body.asleep[body.slot] = 1;
  state.heap.u8.fill(0, record.particles.velocity, record.particles.velocity + 16 * record.particles.count);
  state.kernels.measure(record.address);
  saveStartPositions(state, body);
  body.drawing.dirty = true;
}

/** Counts how long each awake body has been still. */
export function updateSleepTimers(state: State): void {
  if (!state.settings.sleeping) return;
  const { heap, kernels } = state;
  const { stillTime } = state.tables.Body;
  const tick = 1 / state.settings.tickRate;
  for (const body of state.islands.awakeBodies) {
    const { record, slot } = body;
    // V8 may box a float that a conditional expression passes to a setter, but not a constant.
    if (isBulky(body)) record.sleep.range = BULKY_STILL_RANGE;
    else record.sleep.range = STILL_RANGE;
    const isStill = kernels.isStill(record.address, +(stillTime[slot] > 0)) === 1;
    if (isStill && stillTime[slot] === 0) {
      reserveRested(state, body);
      heap.u8.copyWithin(
        record.sleep.positions,
        record.particles.position,
        record.particles.position + 16 * record.particles.count,
      );
    }
    stillTime[slot] = isStill ? stillTime[slot] + tick : Math.min(0, stillTime[slot]);
  }
}

/**
 * Wakes the sleeping bodies that a game's system has applied a force to. The force may well go on, so such a body stays
 * awake until its sleep timer is reset by another change.
 */
export function wakePushedBodies(state: State): void {
  if (!state.scheduling.lockstep) return;
  const { Body } = state.tables;
  for (const body of state.entities.query(BODIES)) {
    const { record, slot } = body;
    if (body.island || !state.kernels.hasForce(record.address)) continue;
    // A force that is not finite stays, for the next tick to report.
    const force = state.heap.f32.subarray(
      record.particles.force >>> 2,
      (record.particles.force >>> 2) + 4 * record.particles.count,
    );
    if (force.every(Number.isFinite)) force.fill(0);
    wake(state, body);
    Body.stillTime[slot] = -Number.MAX_VALUE;
  }
}
