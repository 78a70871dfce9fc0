/** What the systems need before a tick: kinematics, cooking, the broad phase, islands and substep counts. */
import { defineSystem } from '../runtime/system.js';
import { prepareBodies, prepareWokenBodies } from './bodies.js';
import { findNeighbours } from './broad-phase.js';
import { retireSleepers, watchDormantBodies } from './dormancy.js';
import { applyElementEdits } from './edits.js';
import { formIslands, joinNeighbours } from './islands.js';
import { moveAnchors, predictColliders } from './kinematics/anchors.js';
import { followTeleports } from './kinematics/attached-pins.js';
import { moveFadedBodies } from './kinematics/faded.js';
import { keepInReach } from './kinematics/reach.js';
import { matchResumedBodies } from './kinematics/resume.js';
import { sweepSkins } from './kinematics/skin.js';
import { beginWaiting, endWaiting, moveWaiting } from './kinematics/waiting-motion.js';
import { setSubstepCounts } from './substeps.js';
import { wakeOnChanges } from './wake.js';

export const prepare = defineSystem('prepare', {
  before: {
    applyElementEdits,
    followTeleports,
    keepInReach,
    beginWaiting,
    moveAnchors,
    matchResumedBodies,
    predictColliders,
    sweepSkins,
    moveFadedBodies,
    moveWaiting,
    watchDormantBodies,
    prepareBodies,
    findNeighbours,
    joinNeighbours,
    wakeOnChanges,
    formIslands,
    prepareWokenBodies,
    setSubstepCounts,
    retireSleepers,
  },
  after: { endWaiting },
});
