/** The constraint solve: XPBD with small steps (Macklin et al. 2019), one sweep a substep unless more are asked for. */
import { cancelSpin } from '../heuristics/spin';
import { applyFrameAcceleration } from '../integrate/frame';
import { BodyRecord, multiplierCount } from '../layout/body';
import { IslandRecord } from '../layout/island';
import { skip } from '../memory';
import { solveCurvedHinges, solveFlatHinges } from './hinges';
import { solvePressure } from './pressure';
import { solveSkin } from './skin';
import { solveSprings } from './springs';
import { solveTethers } from './tethers';
import { solveVolumes } from './volumes';

/** `iterated` is a constant in each caller, so the single sweep is compiled without the multipliers. */
// @inline
function sweep(body: BodyRecord, iterated: bool): void {
  const curved = skip(body.constraints.multipliers, body.constraints.flatHingeCount);
  const volumes = skip(curved, body.constraints.curvedHingeCount);
  solveFlatHinges(body, body.constraints.multipliers, iterated);
  solveCurvedHinges(body, curved, iterated);
  const springs = skip(volumes, body.constraints.volumeBatchCount);
  const yielding = body.constraints.stiffnessScale < 1 && !body.params.forceSprings;
  if (isFinite(body.params.maxStretch) || yielding) solveSprings(body, springs, iterated, true);
  else if (!body.params.forceSprings) solveSprings(body, springs, iterated, false);
  // What is solved last is met best, and a solid resists a change of volume far more than one of shape.
  solveVolumes(body, volumes, iterated);
}

export function solve(island: IslandRecord): void {
  for (let i: u32 = 0; i < island.bodyCount; i++) {
    const body = island.bodies[i];
    body.constraints.crushed = false;
    if (body.frame.share > 0) applyFrameAcceleration(body, island.step);
    const inflated = body.params.pressure > 0 && body.surface.closed && body.surface.triangleCount > 0;
    if (inflated) solvePressure(body);
    solveTethers(body);
    if (body.params.iterations === 1) {
      sweep(body, false);
    } else {
      body.constraints.multipliers.fillBytes(0, multiplierCount(body));
      for (let iteration: u32 = 0; iteration < body.params.iterations; iteration++) sweep(body, true);
    }
    if (inflated) cancelSpin(body);
    if (body.skin.enabled) solveSkin(body, island.substeps);
  }
}
