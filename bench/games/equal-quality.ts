/** Finds the settings at which Jolt plays a game as well as Billow. */
import type { Faults } from './faults.js';

export interface JoltSetting {
  /** In each collision step. */
  substeps: number;
  /** The collision steps in a tick. */
  steps: number;
  /** How far particles keep from colliders, in m. It is the cloth's thickness unless given. */
  radius?: number;
}

/** In a whole tick. */
export const MOST_SUBSTEPS = 128;
const STEPS = [1, 2, 4];
/** Jolt tests only particles, so it takes a wide radius to keep the edges between them out. */
const RADII = [undefined, 0.025];
/** Less than this inside a collider is out of it, in m. */
const UNSEEN_DEPTH = 1e-3;

/** Whether cloth stays out of the colliders, and stretches no more than in `bar`. */
export const isAsGood = (faults: Faults, bar: Faults): boolean =>
  !faults.tunnelled && faults.depth < UNSEEN_DEPTH && faults.stretch <= bar.stretch;

/** A binary search. Returns nothing if the most substeps are not enough. */
export function fewestSubsteps(isEnough: (substeps: number) => boolean, most: number): number | undefined {
  if (!isEnough(most)) return undefined;
  let [tooFew, enough] = [0, most];
  while (enough - tooFew > 1) {
    const middle = (tooFew + enough) >> 1;
    if (isEnough(middle)) enough = middle;
    else tooFew = middle;
  }
  return enough;
}

/** For each count of steps and each radius, the fewest substeps that are enough, if any are. */
export function equalSettings(isEnough: (setting: JoltSetting) => boolean): JoltSetting[] {
  return STEPS.flatMap((steps) =>
    RADII.flatMap((radius) => {
      const substeps = fewestSubsteps(
        (substeps) => isEnough({ substeps, steps, radius }),
        MOST_SUBSTEPS / steps,
      );
      return substeps ? [{ substeps, steps, radius }] : [];
    }),
  );
}

export function describeSetting({ substeps, steps, radius }: JoltSetting): string {
  const count = `${steps > 1 ? `${steps} steps of ` : ''}${substeps} substep${substeps > 1 ? 's' : ''}`;
  return radius ? `${count}, radius ${1000 * radius} mm` : count;
}
