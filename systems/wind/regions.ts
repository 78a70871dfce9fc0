/** How the zones' regions lie to a body, and which of them shelter it. */
import { Region } from '../../components/enums.js';
import { AXES, norm } from '../../components/math/vector.js';
import type { Triple } from '../../components/math/vector.js';
import type { BodyState, WindState } from '../runtime/records.js';
import type { State } from '../runtime/state.js';
import type { Box } from './gusts.js';

/** Whether the box round a zone's region overlaps another. */
export function reaches({ tables }: State, { slot }: WindState, box: Box): boolean {
  const { region, center, reach } = tables.WindZone;
  for (let k = 0, at = 3 * slot; k < 3 && region[slot] !== Region.everywhere; k++, at++)
    if (box[k] > center[at] + reach[at] || box[3 + k] < center[at] - reach[at]) return false;
  return true;
}

/** Whether all of a body is past the falloff, inside a zone's region. */
function encloses({ tables }: State, { slot }: WindState, body: BodyState): boolean {
  const { region, center, reach, falloff } = tables.WindZone;
  const { bounds } = body.record;
  const farthest = AXES.map((k) => {
    const offset = tables.Transform.position[3 * body.slot + k] - center[3 * slot + k];
    return Math.max(offset + bounds.upper(k), -offset - bounds.lower(k));
  }) as Triple;
  const extents = region[slot] === Region.ball ? [norm(farthest)] : farthest;
  return (
    region[slot] === Region.everywhere ||
    extents.every((extent, k) => extent + falloff[slot] <= reach[3 * slot + k])
  );
}

/** A bound on the fraction of a zone's wind that the shelters let through to any part of a body. */
export function exposure(state: State, wind: WindState, body: BodyState): number {
  let fraction = 1;
  for (const other of state.air.shelters)
    if (other !== wind && encloses(state, other, body))
      fraction *= 1 - state.tables.WindZone.shelter[other.slot];
  return fraction;
}

/** Lists in a zone's record the other zones that shelter any of a box. */
export function writeShelters(state: State, wind: WindState, box: Box): void {
  const { record } = wind;
  for (const other of state.air.shelters) {
    if (other === wind || !reaches(state, other, box)) continue;
    record.shelters = state.heap.reserve(record.shelters, 4 * ++record.shelterCount, record.address);
    state.heap.u32[(record.shelters >>> 2) + record.shelterCount - 1] = other.record.address;
  }
}
