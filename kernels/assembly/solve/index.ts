/**
 * The constraint solve: XPBD with small steps (Macklin et al. 2019), one sweep a substep unless more are asked for. What
 * is solved last is met best, so the stiffest constraints come last.
 */
import { beginSpin, cancelSpin } from '../heuristics/spin';
import { applyFrameAcceleration } from '../integrate/frame';
import { BodyRecord, isCloth, isInflated, isSolid, multiplierCount } from '../layout/body';
import { ConstraintSet } from '../layout/constraints';
import { IslandRecord } from '../layout/island';
import { limitToPose } from './bone-limits';
import { solveChainBending } from './chain-bending';
import { refineChains, solveChains } from './chains';
import { solveHinges } from './hinges';
import { beginJoints, solveJoints } from './joints/index';
import { collectTravel, keepSolvedPositions } from './mass/adapt';
import { beginCookedSweep, endCookedSweep, enterSolve, leaveSolve } from './mass/index';
import { solvePressure } from './pressure';
import { solveSkin, springToSkin } from './skin';
import { solveFlows } from './sliding/flow';
import { solveSolid } from './solid/index';
import { loadSpringState } from './spring-state';
import { solveSprings } from './springs';
import { bendStrands, collideStrands, guideStrands } from './strands';
import { solveTethers } from './tethers';
import { isWinding, windSubstep } from './winch';

// @inline
function hasStrands(body: BodyRecord): bool {
  return body.skin.enabled && body.strands.jointCount > 0;
}

function solveSets(body: BodyRecord, from: u32, to: u32, iteration: u32, trueMasses: bool): void {
  const iterated = body.params.iterations > 1;
  for (let i = from; i < to; i++) {
    switch (body.constraints.sets[i]) {
      case ConstraintSet.chainBending:
        if (iteration === 0 && !hasStrands(body)) solveChainBending(body);
        break;
      case ConstraintSet.hinges:
        solveHinges(body, iterated);
        break;
      case ConstraintSet.springs:
        solveSprings(body, iteration, trueMasses);
        break;
      case ConstraintSet.edges:
        if (body.traced.edgesAreCooked === trueMasses) solveSprings(body, iteration, trueMasses);
        break;
      case ConstraintSet.chains:
        if (iteration === 0 && body.sliding.wrapCount > 0) solveFlows(body);
        if (iteration === 0) solveChains(body);
        else refineChains(body);
    }
  }
}

function sweep(body: BodyRecord, iteration: u32): void {
  const trueMassSets = body.constraints.trueMassSetCount;
  if (trueMassSets > 0) {
    beginCookedSweep(body);
    solveSets(body, 0, trueMassSets, iteration, true);
    endCookedSweep(body);
  }
  solveSets(body, trueMassSets, body.constraints.setCount, iteration, false);
}

/** What pulls a body to its pose has the strength of its true masses. Added mass would stiffen what is already bent. */
function followPose(body: BodyRecord, substeps: u32): void {
  if (!(body.params.springBack > 0 || hasStrands(body))) return;
  beginCookedSweep(body);
  if (body.params.springBack > 0) springToSkin(body, substeps);
  if (hasStrands(body)) {
    if (body.chains.bending) bendStrands(body, substeps);
    limitToPose(body, substeps);
    guideStrands(body, substeps);
  }
  endCookedSweep(body);
}

function solveBody(island: IslandRecord, body: BodyRecord, substep: u32): void {
  if (!body.constraints.holdsState) loadSpringState(body);
  if (isWinding(body)) windSubstep(body, substep, island.substeps);
  const spins = isInflated(body) || (isCloth(body) && body.particles.pinCount === 1);
  body.traced.edgesAreCooked = body.traced.hasSoftEdges && !island.hasLoad;
  enterSolve(body);
  if (spins) beginSpin(body);
  if (body.frame.fraction > 0) applyFrameAcceleration(body, body.params.step);
  if (isInflated(body)) solvePressure(body);
  if (body.skin.enabled) followPose(body, island.substeps);
  solveTethers(body);
  if (body.sliding.hasChanged) body.solverMass.stale = true;
  const iterations = body.params.iterations;
  if (iterations > 1) body.constraints.multipliers.fillBytes(0, multiplierCount(body));
  for (let iteration: u32 = 0; iteration < iterations; iteration++) {
    sweep(body, iteration);
    if (iteration === 0 && body.solverMass.measuring) collectTravel(body);
  }
  if (spins) cancelSpin(body);
  leaveSolve(body);
  if (body.skin.enabled) solveSkin(body, island.substeps);
  if (body.strands.pairCount > 0) collideStrands(body, substep, island.substeps);
  if (island.hasLoad && body.solverMass.measuring) keepSolvedPositions(body);
}

export function solve(island: IslandRecord, substep: u32): void {
  // Cells go before the joints. An error that they left in a joint would come back to them a substep late, and ring.
  for (let i: u32 = 0; i < island.bodyCount; i++)
    if (isSolid(island.bodies[i])) solveSolid(island.bodies[i], 1 - f32(substep + 1) / f32(island.substeps));
  if (island.jointCount > 0) beginJoints(island, substep);
  for (let i: u32 = 0; i < island.bodyCount; i++) solveBody(island, island.bodies[i], substep);
  if (island.jointCount > 0) solveJoints(island, substep);
}
