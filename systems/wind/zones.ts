/** Adds wind zones, and computes each one's velocity for the tick. */
import type { Triple } from '../../components/math/vector.js';
import { COMPONENTS } from '../../components/registry.js';
import { kernelFields } from '../../components/schema.js';
import { copyToKernel } from '../../components/storage/tables.js';
import { WindRecord } from '../../kernels/generated/records.js';
import { addWorldEntity } from '../runtime/host-world.js';
import { WIND_ZONES } from '../runtime/queries.js';
import type { WindState } from '../runtime/records.js';
import { guardCallback, timeOf } from '../runtime/state.js';
import type { State } from '../runtime/state.js';
import { envelope, isOver, writeFronts } from './gusts.js';
import { writeShelters } from './regions.js';

const WIND_PARAMS = kernelFields(COMPONENTS.WindZone);

/** Adds a zone with zeroed settings. */
export function addWindZone(state: State): WindState {
  const record = new WindRecord(state.heap, state.heap.allocate(WindRecord.BYTES));
  return addWorldEntity(state, 'wind', (identity) => ({
    record,
    script: { velocity: undefined, gusts: [], nextGust: 0 },
    stale: true,
    ...identity,
  }));
}

/** One component of the zone's velocity, with the gusts that blow everywhere at once. */
function gusting(wind: WindState, steady: number, axis: number, time: number): number {
  let velocity = steady;
  for (const gust of wind.script.gusts)
    if (gust.slowness === 0) velocity += gust.velocity[axis] * envelope(gust, time);
  return velocity;
}

/** Writes all of a zone's record but its velocity. */
function writeRecord(state: State, wind: WindState): void {
  const { record, slot } = wind;
  const zone = state.tables.WindZone;
  const at = 3 * slot;
  record.setReach(zone.reach[at], zone.reach[at + 1], zone.reach[at + 2]);
  record.centerX = zone.center[at];
  record.centerY = zone.center[at + 1];
  record.centerZ = zone.center[at + 2];
  record.driftX = zone.drift[at];
  record.driftY = zone.drift[at + 1];
  record.driftZ = zone.drift[at + 2];
  record.time = timeOf(state);
  if (wind.stale) copyToKernel(record, WIND_PARAMS, zone, slot);
  wind.stale = false;
}

function listShelters(state: State): void {
  const { shelters } = state.air;
  while (shelters.length > 0) shelters.pop();
  for (const wind of state.entities.query(WIND_ZONES))
    if (state.tables.WindZone.shelter[wind.slot] > 0) shelters.push(wind);
}

/** The wind that the next tick will use at a point. It changes no component. */
export function windAt(state: State, wind: WindState, point: Triple): Triple {
  const time = timeOf(state);
  const steady = wind.script.velocity?.(time) ?? state.tables.WindZone.velocity.subarray(3 * wind.slot);
  wind.record.setVelocity(...([0, 1, 2].map((k) => gusting(wind, steady[k], k, time)) as Triple));
  listShelters(state);
  for (const zone of [wind, ...state.air.shelters]) writeRecord(state, zone);
  const box = [...point, ...point];
  wind.record.frontCount = wind.record.shelterCount = 0;
  writeFronts(state, wind, box, point);
  writeShelters(state, wind, box);
  state.kernels.windAt(wind.record.address, ...point);
  return [wind.record.result(0), wind.record.result(1), wind.record.result(2)];
}

/** Calls the game's functions of time. One that throws keeps its last velocity. */
export function runWindScripts(state: State): void {
  const time = timeOf(state);
  for (const { script, slot } of state.entities.query(WIND_ZONES)) {
    const { velocity } = script;
    if (!velocity) continue;
    guardCallback(state, () => {
      const value = velocity(time);
      state.tables.WindZone.velocity.set(value, 3 * slot);
    });
  }
}

export function updateWinds(state: State): void {
  const time = timeOf(state);
  const { velocity, blowing, drift } = state.tables.WindZone;
  const { air } = state;
  if (air.blasts.length > 0) air.blasts = air.blasts.filter(({ start, duration }) => time < start + duration);
  listShelters(state);
  for (const wind of state.entities.query(WIND_ZONES)) {
    const { script } = wind;
    if (script.gusts.length > 0) script.gusts = script.gusts.filter((gust) => !isOver(state, gust));
    const at = 3 * wind.slot;
    for (let k = 0; k < 3; k++) blowing[at + k] = gusting(wind, velocity[at + k], k, time);
    wind.record.setVelocity(blowing[at], blowing[at + 1], blowing[at + 2]);
    writeRecord(state, wind);
    for (let k = at; k < at + 3; k++) drift[k] += blowing[k] / state.settings.tickRate;
  }
}
