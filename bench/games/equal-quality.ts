/** Finds the fewest substeps at which a peer plays a game as well as Billow. */
import type { Faults } from './faults.js';

export const MOST_SUBSTEPS = 64;
/** Less than this inside a collider is out of it, in m. */
const UNSEEN_DEPTH = 1e-3;

/** Whether cloth stays out of the colliders, and stretches no more than in `bar`. */
export const isAsGood = (faults: Faults, bar: Faults): boolean =>
  !faults.tunnelled && faults.depth < UNSEEN_DEPTH && faults.stretch <= bar.stretch;

/** A binary search. Returns nothing if the most substeps are not enough. */
export function fewestSubsteps(isEnough: (substeps: number) => boolean): number | undefined {
  if (!isEnough(MOST_SUBSTEPS)) return undefined;
  let [tooFew, enough] = [0, MOST_SUBSTEPS];
  while (enough - tooFew > 1) {
    const middle = (tooFew + enough) >> 1;
    if (isEnough(middle)) enough = middle;
    else tooFew = middle;
  }
  return enough;
}
