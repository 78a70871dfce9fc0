/** The constraint solve: XPBD with small steps (Macklin et al. 2019), one sweep a substep unless more are asked for. */
import { skip } from '../memory';
import { BodyRecord, IslandRecord } from '../records';
import { solveCurvedHinges, solveFlatHinges } from './hinges';
import { followFlow } from './inertia';
import { solvePressure } from './pressure';
import { solveSkin } from './skin';
import { cancelSpin } from './spin';
import { solveSprings } from './springs';
import { solveTethers } from './tethers';
import { solveVolumes } from './volumes';

export function giveCount(body: BodyRecord): u32 {
  return body.flatHingeCount + body.curvedHingeCount + body.volumeBatchCount + body.springBatchCount;
}

/** `iterated` is a constant in each caller, so the single sweep is compiled without the multipliers. */
// @inline
function sweep(body: BodyRecord, iterated: bool): void {
  const curved = skip(body.give, body.flatHingeCount);
  const volumes = skip(curved, body.curvedHingeCount);
  solveFlatHinges(body, body.give, iterated);
  solveCurvedHinges(body, curved, iterated);
  const springs = skip(volumes, body.volumeBatchCount);
  const yielding = body.firmnessKept < 1 && !body.forceSprings;
  if (isFinite(body.maxStretch) || yielding) solveSprings(body, springs, iterated, true);
  else if (!body.forceSprings) solveSprings(body, springs, iterated, false);
  // What is solved last is met best, and a solid resists a change of volume far more than one of shape.
  solveVolumes(body, volumes, iterated);
}

export function solve(island: IslandRecord): void {
  for (let i: u32 = 0; i < island.bodyCount; i++) {
    const body = island.bodies[i];
    body.crushed = false;
    if (body.spared > 0) followFlow(body, island.step);
    const inflated = body.pressure > 0 && body.closed && body.triangleCount > 0;
    if (inflated) solvePressure(body);
    solveTethers(body);
    if (body.iterations === 1) {
      sweep(body, false);
    } else {
      body.give.fillBytes(0, giveCount(body));
      for (let iteration: u32 = 0; iteration < body.iterations; iteration++) sweep(body, true);
    }
    if (inflated) cancelSpin(body);
    if (body.skinned) solveSkin(body, island.substeps);
  }
}
