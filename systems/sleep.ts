/** A body that has been still for a while is not simulated until something near it, or about it, changes. */
import type { Thing } from '../components/things.js';
import { markStart } from './bodies/origin.js';
import { wake } from './bodies/stale.js';
import { isBulky } from './settle.js';
import { isFree, topSpeed } from './integrate/anchors.js';
import type { BodyState, State } from './state.js';
import { blowsOn, isChanging } from './wind/zones.js';

/** A body is still while no particle strays farther than this, in m. Squeezed layers tremble, but go nowhere. */
const STILL_RANGE = 0.002;
/** Rounding alone keeps slivers and taut skin moving more than that. */
const BULKY_STILL_RANGE = 0.006;
/** In s. Longer than the pause at the end of a slow swing. */
const TIME_TO_SLEEP = 1;

function mix(hash: number, thing: Thing): number {
  return Math.imul(Math.imul(hash ^ thing.serial, 0x9e3779b1) ^ thing.revision, 0x85ebca6b);
}

/** Wakes the bodies round which something has come, gone, moved or changed since the last tick. */
export function disturb(state: State): void {
  const { Body } = state.tables;
  for (const body of state.bodies) {
    if (!Body.enabled[body.slot]) continue;
    let hash = 0;
    let restless = false;
    for (const other of body.nearBodies) hash = mix(hash, other);
    for (const collider of body.nearColliders) {
      hash = mix(hash, collider);
      // A free collider sleeps with the bodies near it, so they watch over it.
      for (const support of collider.nearColliders) hash = mix(hash, support);
      restless ||=
        isFree(state, collider) && topSpeed(state.tables, collider.slot) >= STILL_RANGE / TIME_TO_SLEEP;
    }
    for (const wind of state.winds) {
      if (!blowsOn(state, wind, body)) continue;
      hash = mix(hash, wind);
      restless ||= isChanging(state, wind);
    }
    if (restless || hash !== Body.surroundings[body.slot]) wake(state, body);
    Body.surroundings[body.slot] = hash;
  }
}

export function maySleep({ settings, tables }: State, body: BodyState): boolean {
  return settings.sleeping && tables.Body.stillTime[body.slot] >= TIME_TO_SLEEP;
}

export function putToSleep(state: State, body: BodyState): void {
  const { record } = body;
  state.tables.Body.asleep[body.slot] = 1;
  state.heap.u8.fill(0, record.particles.velocity, record.particles.velocity + 16 * record.particles.count);
  state.kernels.measure(record.address);
  markStart(state, body);
  body.redraw = true;
}

/** Counts how long each awake body has been still. */
export function timeStillness(state: State): void {
  if (!state.settings.sleeping) return;
  const { heap, kernels } = state;
  const { stillTime } = state.tables.Body;
  const tick = 1 / state.settings.tickRate;
  for (const { record, slot } of state.awake) {
    // Constants pass to a setter as they are, where a choice between two may be boxed.
    if (isBulky(record)) record.sleep.range = BULKY_STILL_RANGE;
    else record.sleep.range = STILL_RANGE;
    const isStill = kernels.isStill(record.address, +(stillTime[slot] > 0)) === 1;
    if (isStill && stillTime[slot] === 0)
      heap.u8.copyWithin(
        record.sleep.positions,
        record.particles.position,
        record.particles.position + 16 * record.particles.count,
      );
    stillTime[slot] = isStill ? stillTime[slot] + tick : Math.min(0, stillTime[slot]);
  }
}

/**
 * Wakes the sleepers that a game's system has pushed during the substeps. It will go on pushing, and the body could
 * only find out by waking again, so it stays awake until something else disturbs it.
 */
export function noticeForces(state: State): void {
  const { Body } = state.tables;
  for (const body of state.bodies) {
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
