/** Turns the schedule into what runs it: stages of bound kernels, the pool's programs and the profile's keys. */
import type { Kernels } from '../../kernels/generated/exports.js';
import { renderSync } from '../render-sync/index.js';
import { AFTER_SUBSTEPS, BEFORE_SUBSTEPS, END_OF_FRAME, END_OF_ISLAND, SUBSTEP } from '../schedule.js';
import type { Stage } from '../runtime/state.js';
import type { Pass } from '../runtime/system.js';
import type { Programs, SubstepKernel } from '../runtime/threads/pool.js';

const PASSES = Object.values(SUBSTEP).flat();

/** The owner of every step and pass. */
export const OWNERS = [
  ...new Set([...BEFORE_SUBSTEPS, ...PASSES, ...AFTER_SUBSTEPS, ...END_OF_FRAME].map(({ owner }) => owner)),
];

/** The kernels that threads can share out, in the order of `Program`. */
export const PROGRAMS: Programs = [
  [...PASSES.map(({ kernel }) => kernel), END_OF_ISLAND],
  ['measure', 'saveFiniteStart'],
  ['measure'],
  ['interpolatePositions', 'computeNormalsAndBounds'],
];

/** The seven of `simulation.systems`. The last has no kernels: it marks the end of the substep. */
export function builtInStages(kernels: Kernels): Stage[] {
  return Object.entries<readonly Pass[]>({ ...SUBSTEP, [renderSync.name]: [] }).map(([name, passes]) => ({
    name,
    kernels: passes.map(({ owner, kernel }) => ({ owner, run: kernels[kernel] as SubstepKernel })),
  }));
}
