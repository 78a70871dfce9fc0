/** Samples the air's velocity at the particles, once a tick. The `applyWind` kernel turns it into force. */
import { minus } from '../../components/math/vector.js';
import { originOf } from '../bodies/columns.js';
import { WIND_ZONES } from '../runtime/queries.js';
import type { BodyState, WindState } from '../runtime/records.js';
import type { State } from '../runtime/state.js';
import { blastPeak, blastSpeed, frontPeak, writeFronts } from './gusts.js';
import { reaches, writeShelters } from './regions.js';

export const meetsAir = ({ record: { params } }: BodyState): boolean => params.drag + params.skinDrag > 0;

/** Whether the zone has wind in this tick, and the body is there to feel it. */
export function blowsOn(state: State, wind: WindState, body: BodyState): boolean {
  if (!meetsAir(body) || !reaches(state, wind, body.box)) return false;
  const { blowing } = state.tables.WindZone;
  const at = 3 * wind.slot;
  if (blowing[at] !== 0 || blowing[at + 1] !== 0 || blowing[at + 2] !== 0) return true;
  for (const gust of wind.script.gusts) if (frontPeak(state, gust, body.box) > 0) return true;
  return false;
}

export function sampleWind(state: State): void {
  const { air, kernels } = state;
  const zones = state.entities.query(WIND_ZONES);
  for (const body of state.islands.awakeBodies) {
    const { record, box } = body;
    record.air.windy = false;
    for (const wind of zones) {
      if (!blowsOn(state, wind, body)) continue;
      wind.record.frontCount = wind.record.shelterCount = 0;
      if (wind.script.gusts.length > 0) writeFronts(state, wind, box, originOf(state, body));
      writeShelters(state, wind, box);
      kernels.sampleWind(record.address, wind.record.address);
    }
    for (const blast of air.blasts) {
      if (!meetsAir(body) || blastPeak(state, blast, box) === 0) continue;
      const center = minus(blast.center, originOf(state, body));
      kernels.sampleBlast(record.address, ...center, blast.radius, blastSpeed(state, blast));
    }
  }
}

/** Moves the air with a body's frame, by the fraction of the frame's motion that `inertia` hides from the body. */
export function addFrameAirVelocity({ islands, kernels }: State): void {
  for (const body of islands.awakeBodies)
    if (body.record.frame.fraction > 0 && meetsAir(body)) kernels.addFrameAirVelocity(body.record.address);
}
