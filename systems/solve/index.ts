/** Solve: the XPBD constraints inside each body, and the tearing of springs that are overloaded. */
import { defineSystem } from '../runtime/system.js';
import { cookBatches } from './batches.js';
import { endStrokes } from './tear/cut.js';
import { tearBodies } from './tear/tear.js';

export const solve = defineSystem('solve', {
  before: { cookBatches },
  substep: ['solve'],
  after: { tearBodies, endStrokes },
});
