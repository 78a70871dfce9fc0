/** Samples the air's velocity at the particles, once a tick. The `applyWind` kernel turns it into force. */
import { Region } from '../../components/enums.js';
import { WIND_ZONES } from '../runtime/queries.js';
import type { BodyState, WindState } from '../runtime/records.js';
import type { State } from '../runtime/state.js';

/** Whether the zone has wind in this tick, and the body is there to feel it. */
export function blowsOn({ tables }: State, { slot }: WindState, { box, record }: BodyState): boolean {
  const { blowing, region, center, reach } = tables.WindZone;
  const at = 3 * slot;
  if (record.params.drag + record.params.skinDrag === 0) return false;
  if (blowing[at] === 0 && blowing[at + 1] === 0 && blowing[at + 2] === 0) return false;
  for (let k = 0; k < 3 && region[slot] !== Region.everywhere; k++) {
    if (box[k] > center[at + k] + reach[at + k] || box[3 + k] < center[at + k] - reach[at + k]) return false;
  }
  return true;
}

export function sampleWind(state: State): void {
  const zones = state.entities.query(WIND_ZONES);
  for (const body of state.islands.awakeBodies) {
    body.record.air.windy = false;
    for (const wind of zones) {
      if (blowsOn(state, wind, body)) state.kernels.sampleWind(body.record.address, wind.record.address);
    }
  }
}

/** Moves the air with a body's frame, by the share of the frame's motion that `inertia` hides from the body. */
export function addFrameAirVelocity({ islands, kernels }: State): void {
  for (const { record } of islands.awakeBodies)
    if (record.frame.share > 0) kernels.addFrameAirVelocity(record.address);
}
