/** Solve: the XPBD constraints inside each body, the joints between entities, and the tearing of springs that are overloaded. */
import { defineSystem } from '../runtime/system.js';
import { cookBatches } from './batches.js';
import { endStrokes } from './tear/cut.js';
import { listJoints } from './joints/list.js';
import { reportJoints } from './joints/report.js';
import { writeJoints } from './joints/write.js';
import { tearBodies } from './tear/tear.js';
import { windWinches } from './winch/index.js';

export const solve = defineSystem('solve', {
  before: { windWinches, listJoints, cookBatches, writeJoints },
  substep: ['solve'],
  after: { reportJoints, tearBodies, endStrokes },
});
