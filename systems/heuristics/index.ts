/** Corrections that model nothing physical. Each file says what it makes up for. */
import { defineSystem } from '../runtime/system.js';
import { seedBuckling } from './buckling.js';
import { addSubstepsForColliders } from './collider-substeps.js';
import { addSubstepsForRopes } from './rope-substeps.js';
import { updateYield } from './yielding.js';

export const heuristics = defineSystem('heuristics', {
  before: { addSubstepsForColliders, addSubstepsForRopes, updateYield },
  after: { seedBuckling },
});
