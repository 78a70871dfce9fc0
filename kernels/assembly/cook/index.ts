/** Cooking derives the solver's data from the components, in stages. Each needs `setTopology` and the stages before it. */
import { Family } from '../../../components/enums';
import { BodyRecord, isRope, isSolid, meetsAir, multiplierCount } from '../layout/body';
import { ConstraintSet } from '../layout/constraints';
import { reserveList } from '../memory';
import { reserveOffsets } from '../solve/mass/index';
import { storeSpringState } from '../solve/spring-state';
import { isTraced } from '../solve/traced';
import { cookChains, isChained } from './chains';
import { cookHinges } from './hinges';
import { cookInverseMasses, cookMasses } from './masses';
import { cookPinPaths } from './pin-paths';
import { cookRope, cookRopeBending, cookRopeDamping } from './rope';
import { cookSolidRate, fitCells } from './solid/fit';
import { weighSolid } from './solid/index';
import { cookSpringBatches } from './spring-batches';
import { cookTracedChains } from './traced';

/** After a change of density or of the rest shape. */
export function weighBody(body: BodyRecord): void {
  if (isSolid(body)) weighSolid(body);
  else cookMasses(body);
  if (isRope(body)) cookRope(body);
  if (!meetsAir(body)) return;
  const air = body.air;
  air.relativeVelocity = reserveList(body, air.relativeVelocity, body.particles.count);
  air.force = reserveList(body, air.force, body.particles.count);
}

/** After a change of pins or of stiffness. */
export function cookPins(body: BodyRecord): void {
  cookInverseMasses(body);
  if (body.solverMass.offsetCount > 0) reserveOffsets(body);
  cookPinPaths(body);
  if (isSolid(body)) cookSolidRate(body);
}

function addSet(body: BodyRecord, set: ConstraintSet, isPresent: bool): void {
  if (isPresent) body.constraints.sets[body.constraints.setCount++] = set;
}

/** What is solved last is met best, so the stiffest sets come last. Bending that is held as a force is no set. */
function listSets(body: BodyRecord): void {
  const constraints = body.constraints;
  const bends = constraints.bendingHold === 0;
  const hasSprings = constraints.springBatchCount > 0;
  const springs = isTraced(body) ? ConstraintSet.edges : ConstraintSet.springs;
  // Springs take the solver masses only if they bear the load. Beside chains, they keep the true masses.
  const bearLoad = !isRope(body) && !isChained(body, Family.structural);
  constraints.sets = reserveList(body, constraints.sets, ConstraintSet.count);
  constraints.setCount = 0;
  addSet(body, ConstraintSet.chainBending, bends && body.chains.bending);
  addSet(body, ConstraintSet.hinges, constraints.solvedFlatHinges + constraints.solvedCurvedHinges > 0);
  addSet(body, springs, hasSprings && (isTraced(body) || !bearLoad));
  constraints.trueMassSetCount = constraints.setCount;
  addSet(body, springs, hasSprings && bearLoad);
  addSet(body, ConstraintSet.chains, body.chains.batchCount > 0);
}

/** After a change of the substep, which is in s, or a move of the particle columns. */
export function cookBatches(body: BodyRecord, step: f32): void {
  storeSpringState(body, body.topology.springTension, body.topology.springExtension);
  body.params.step = step;
  if (isSolid(body)) {
    fitCells(body);
    return;
  }
  if (isRope(body)) cookRopeDamping(body);
  cookChains(body);
  if (isTraced(body)) cookTracedChains(body);
  cookSpringBatches(body);
  if (isRope(body)) cookRopeBending(body);
  else cookHinges(body);
  listSets(body);
  if (body.params.iterations > 1)
    body.constraints.multipliers = reserveList(body, body.constraints.multipliers, multiplierCount(body));
}
