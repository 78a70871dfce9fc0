/**
 * After a tear or a cut, the costliest stages copy what is far from it out of the last cooked topology. Each gives the same
 * bits as it would from nothing, so a snapshot needs no past, and replays exactly.
 */
import { BodyRecord } from '../layout/body';
import { CookedTopology } from '../layout/cooked-topology';

/** Null if there is none. */
// @inline
export function pastOf(body: BodyRecord): CookedTopology {
  return changetype<CookedTopology>(body.topology.past);
}
