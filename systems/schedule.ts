/** The order of the whole tick. Each line starts with its owner, whose folder is beside this file. */
import { collide } from './collide/index.js';
import { finalize } from './finalize/index.js';
import { forces } from './forces/index.js';
import { heuristics } from './heuristics/index.js';
import { integrate } from './integrate/index.js';
import { prepare } from './prepare/index.js';
import { skipDroppedTime } from './prepare/kinematics/dropped-time.js';
import { renderSync } from './render-sync/index.js';
import type { State } from './runtime/state.js';
import type { Pass, Step } from './runtime/system.js';
import { selfCollide } from './self-collide/index.js';
import { solve } from './solve/index.js';
import { deferDroppedWinding } from './solve/winch/index.js';
import { wind } from './wind/index.js';

/** Before the `ticks` of an `advance()` that was `given` more seconds than it has `kept`. */
export function dropTime(state: State, ticks: number, given: number, kept: number): void {
  skipDroppedTime(state, ticks, (given - kept) * state.settings.tickRate);
  deferDroppedWinding(state, 1 - kept / given);
}

export const BEFORE_SUBSTEPS: readonly Step[] = [
  // What the game has changed or moved.
  wind.before.runWindScripts,
  prepare.before.applyElementEdits,
  prepare.before.followTeleports,
  prepare.before.keepInReach,
  solve.before.windWinches,
  prepare.before.beginWaiting,
  collide.before.deformMeshes,
  prepare.before.moveAnchors,
  prepare.before.matchResumedBodies,
  prepare.before.predictColliders,
  wind.before.updateWinds,
  prepare.before.sweepSkins,
  prepare.before.moveFadedBodies,
  prepare.before.moveWaiting,
  prepare.before.watchDormantBodies,
  integrate.before.applyInertiaScale,
  prepare.before.prepareBodies,
  // What may touch, what is awake, and how many substeps each island takes.
  prepare.before.findNeighbours,
  solve.before.listJoints,
  prepare.before.joinNeighbours,
  prepare.before.wakeOnChanges,
  prepare.before.formIslands,
  prepare.before.prepareWokenBodies,
  collide.before.writeColliders,
  heuristics.before.addSubstepsForColliders,
  heuristics.before.addSubstepsForRopes,
  prepare.before.setSubstepCounts,
  // What the kernels read during the substeps.
  solve.before.cookBatches,
  heuristics.before.updateYield,
  collide.before.writeDynamicColliders,
  solve.before.writeJoints,
  collide.before.pairColliders,
  selfCollide.before.addContactPairs,
  wind.before.sampleWind,
  wind.before.addFrameAirVelocity,
  prepare.before.retireSleepers,
];

/** One substep of one island, in stages. A game's system added `after` a stage runs after all that stage's passes. */
export const SUBSTEP: Readonly<Record<string, readonly Pass[]>> = {
  forces: [forces.substep.applyForces],
  wind: [wind.substep.applyWind],
  integrate: [integrate.substep.integrate],
  solve: [solve.substep.solve],
  collide: [collide.substep.collide],
  selfCollide: [
    selfCollide.substep.selfCollide,
    collide.substep.collideAfterSelfCollide,
    selfCollide.substep.propagateSupport,
    // Every correction has now been made. This is no stage of its own, since the seven stages' names are public.
    integrate.substep.updateVelocities,
    selfCollide.substep.clampSeparationVelocities,
  ],
};

/** After an island's last substep, on the same thread: measures and draws its bodies while they are in the cache. */
export const END_OF_ISLAND = 'finishIsland';

export const AFTER_SUBSTEPS: readonly Step[] = [
  finalize.after.wakePushedBodies,
  collide.after.reportImpulses,
  collide.after.readDynamicColliders,
  finalize.after.reportContacts,
  integrate.after.snapPinsToSkins,
  integrate.after.snapAttachedPins,
  finalize.after.recoverFaults,
  solve.after.reportJoints,
  prepare.after.endWaiting,
  selfCollide.after.noteJams,
  heuristics.after.seedBuckling,
  finalize.after.updateSleepTimers,
  finalize.after.recenterOrigins,
  solve.after.tearBodies,
  solve.after.endStrokes,
  finalize.after.deactivateAnchors,
];

/** The steps that `settle()` leaves out, since its anchors stand still. */
export const SKIPPED_WHILE_SETTLING: readonly Step[] = [
  collide.before.deformMeshes,
  prepare.before.moveAnchors,
  prepare.before.moveFadedBodies,
  integrate.before.applyInertiaScale,
  finalize.after.deactivateAnchors,
];

/** Once a `step()` or `advance()`, after its ticks. It may have had none, so the game's changes are applied again. */
export const END_OF_FRAME: readonly Step[] = [
  prepare.before.applyElementEdits,
  prepare.before.followTeleports,
  renderSync.after.drawBodies,
];
