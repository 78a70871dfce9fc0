/**
 * The whole tick. The steps before it ready the kernels' records; the systems then run once a substep, an island at
 * a time; and the steps after it act on what they found. Each step is timed as part of the system that it serves.
 */
import type { Kernels } from '../kernels/generated/exports.js';
import { checkBodies, markStarts, prepareBodies } from './bodies/check.js';
import { cookIslands } from './bodies/cook.js';
import { settleEdits } from './bodies/elements.js';
import { followBodies } from './bodies/origin.js';
import { findNeighbours } from './broad-phase.js';
import { startBuckles } from './buckle.js';
import { writeColliders } from './collide/colliders.js';
import { landFreeColliders, launchFreeColliders } from './collide/free.js';
import { reportImpulses } from './collide/impulses.js';
import { pairColliders } from './collide/pairs.js';
import { raiseSubsteps } from './collide/substeps.js';
import { moveAnchors } from './integrate/anchors.js';
import { spareDraught, spareMotion } from './integrate/inertia.js';
import { followTeleports, landPins } from './integrate/riders.js';
import { landOnSkins, sweepSkins } from './integrate/skin.js';
import { formIslands } from './islands.js';
import { allowForLoads } from './self-collide/loads.js';
import { settleBodies } from './settle.js';
import { linkBodies } from './self-collide/links.js';
import { disturb, timeStillness } from './sleep.js';
import type { Stage, State, SubstepKernel } from './state.js';
import { tearBodies } from './tear/tear.js';
import type { Programs } from './threads/pool.js';
import { sampleWind, updateWinds } from './wind/zones.js';

/** The systems in order, each with the kernels that it runs every substep. */
const SYSTEMS = {
  forces: ['applyForces'],
  wind: ['applyWind'],
  integrate: ['integrate'],
  solve: ['solve'],
  collide: ['collide'],
  selfCollide: [
    'selfCollide',
    'collideAfterSelfCollide',
    'propagateSupport',
    'updateVelocities',
    'clampSeparationVelocities',
    'dampCarriedSolids',
  ],
  /** Runs once a `step()` or `advance()`: see render-sync.ts. */
  renderSync: [],
} as const satisfies Record<string, readonly (keyof Kernels)[]>;

/** `ticksLeft` counts this tick and those that the same call has still to run. */
export type Step = readonly [system: keyof typeof SYSTEMS, run: (state: State, ticksLeft: number) => void];

export const BEFORE_SUBSTEPS: readonly Step[] = [
  ['solve', settleEdits],
  ['integrate', followTeleports],
  ['integrate', moveAnchors],
  ['wind', updateWinds],
  ['integrate', sweepSkins],
  ['integrate', spareMotion],
  ['integrate', prepareBodies],
  ['collide', findNeighbours],
  ['integrate', disturb],
  ['integrate', formIslands],
  ['selfCollide', allowForLoads],
  ['integrate', markStarts],
  ['collide', writeColliders],
  ['collide', raiseSubsteps],
  ['solve', cookIslands],
  ['collide', launchFreeColliders],
  ['collide', pairColliders],
  ['selfCollide', linkBodies],
  ['wind', sampleWind],
  ['wind', spareDraught],
];

export const AFTER_SUBSTEPS: readonly Step[] = [
  ['collide', reportImpulses],
  ['collide', landFreeColliders],
  ['integrate', landOnSkins],
  ['integrate', landPins],
  ['integrate', checkBodies],
  ['integrate', settleBodies],
  ['integrate', startBuckles],
  ['integrate', timeStillness],
  ['integrate', followBodies],
  ['solve', tearBodies],
];

/** The kernels that threads can share out, in the order of `Program`. */
export const PROGRAMS: Programs = [
  [...Object.values(SYSTEMS).flat(), 'finishIsland'],
  ['measure', 'saveFiniteStart'],
  ['measure'],
  ['interpolatePositions', 'computeNormalsAndBounds'],
];

export function builtInStages(kernels: Kernels): Stage[] {
  return Object.entries<readonly (keyof Kernels)[]>(SYSTEMS).map(([name, names]) => ({
    name,
    kernels: names.map((kernel) => kernels[kernel] as SubstepKernel),
  }));
}
