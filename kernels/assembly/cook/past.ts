/**
 * After a tear or a cut, the costliest stages copy what is far from it out of the last cooked topology. Each gives the same
 * bits as it would from nothing, so a snapshot needs no past, and replays exactly.
 */
import { BodyRecord } from '../layout/body';
import { CookedTopology } from '../layout/cooked-topology';
import { List } from '../memory';

/** Null if there is none. */
// @inline
export function pastOf(body: BodyRecord): CookedTopology {
  return changetype<CookedTopology>(body.topology.past);
}

/** Whether the crack has left a triangle of cloth as it was. Triangles keep their places. There must be a past. */
// @inline
export function isTriangleKept(unchanged: List<bool>, triangles: List<u32>, t: u32): bool {
  const kept = changetype<List<u8>>(unchanged);
  return (kept[triangles[3 * t]] & kept[triangles[3 * t + 1]] & kept[triangles[3 * t + 2]]) !== 0;
}
