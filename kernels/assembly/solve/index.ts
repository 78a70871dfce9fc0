/**
 * The constraint solve: XPBD with small steps (Macklin et al. 2019), one sweep a substep unless more are asked for. What
 * is solved last is met best, so the stiffest constraints come last.
 */
import { cancelSpin } from '../heuristics/spin';
import { applyFrameAcceleration } from '../integrate/frame';
import { BodyRecord, isCloth, isInflated, isSolid, multiplierCount } from '../layout/body';
import { IslandRecord } from '../layout/island';
import { skip } from '../memory';
import { saveHeavyPositions, scaleHeavyMoves } from './added-inertia';
import { solveChainBending } from './chain-bending';
import { refineChains, solveChains } from './chains';
import { solveHinges } from './hinges';
import { beginJoints, endJoints } from './joints/index';
import { saveJoinedPositions, scaleJoinedMoves, unweighChains, weighChains } from './joints/lent-mass';
import { solvePressure } from './pressure';
import { solveSkin, springToSkin } from './skin';
import { loadSpringState } from './spring-state';
import { solveSprings } from './springs';
import { solveTethers } from './tethers';
import { solveVolumes } from './volumes';

/** The constraints that know nothing of added inertia. */
function sweep(body: BodyRecord, iteration: u32): void {
  const constraints = body.constraints;
  const iterated = body.params.iterations > 1;
  if (constraints.bendingHold === 0) {
    if (iteration === 0 && body.chains.bending) solveChainBending(body);
    solveHinges(body, iterated);
  }
  solveSprings(body, iteration);
  const hinges = constraints.flatHingeCount + constraints.curvedHingeCount;
  if (isSolid(body)) solveVolumes(body, skip(constraints.multipliers, hinges), iterated);
}

function solveBody(body: BodyRecord, substeps: u32): void {
  if (!body.constraints.holdsState) loadSpringState(body);
  body.constraints.crushed = false;
  if (body.frame.share > 0) applyFrameAcceleration(body, body.params.step);
  if (isInflated(body)) {
    saveJoinedPositions(body);
    solvePressure(body);
    scaleJoinedMoves(body);
  }
  if (body.skin.enabled && body.params.springBack > 0) springToSkin(body, substeps);
  solveTethers(body);
  const iterations = body.params.iterations;
  if (iterations > 1) body.constraints.multipliers.fillBytes(0, multiplierCount(body));
  for (let iteration: u32 = 0; iteration < iterations; iteration++) {
    saveHeavyPositions(body);
    saveJoinedPositions(body);
    sweep(body, iteration);
    scaleHeavyMoves(body);
    scaleJoinedMoves(body);
    if (body.lent.count > 0) weighChains(body);
    if (iteration === 0) solveChains(body);
    else refineChains(body);
    if (body.lent.count > 0) unweighChains(body);
  }
  if (isInflated(body) || (isCloth(body) && body.particles.pinCount === 1)) {
    saveJoinedPositions(body);
    cancelSpin(body);
    scaleJoinedMoves(body);
  }
  if (body.skin.enabled) solveSkin(body, substeps);
}

export function solve(island: IslandRecord, substep: u32): void {
  if (island.jointCount > 0) beginJoints(island, substep);
  for (let i: u32 = 0; i < island.bodyCount; i++) solveBody(island.bodies[i], island.substeps);
  if (island.jointCount > 0) endJoints(island);
}
