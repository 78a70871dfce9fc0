/**
 * Corrections that model nothing physical. Each file says what it makes up for, and so does `dampCarriedSolids` in
 * kernels/assembly/heuristics. `tear-filters.ts` has no step of its own: tearing calls it.
 */
import { defineSystem } from '../runtime/system.js';
import { seedBuckling } from './buckling.js';
import { addSubstepsForColliders } from './collider-substeps.js';
import { addSubstepsForLoads } from './load-substeps.js';
import { dampSettlingBodies } from './settling.js';
import { adjustTethers } from './tethers.js';

export const heuristics = defineSystem('heuristics', {
  before: { addSubstepsForLoads, addSubstepsForColliders, adjustTethers },
  substep: ['dampCarriedSolids'],
  after: { dampSettlingBodies, seedBuckling },
});
