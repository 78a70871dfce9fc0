/**
 * Tethers: a particle is pulled back when it is farther from its tether's pin than at rest (Kim et al. 2012).
 */
import { MIN_STRETCH_LIMIT_DAMPING } from '../../tolerances/solve';
import { BodyRecord, hoist } from '../layout/body';
import {
  addProduct,
  div,
  greater,
  mul,
  splat,
  spread0,
  spread1,
  spread2,
  spread3,
  squaredLengths,
  sub,
  TINY,
  zero,
} from '../math/vector';
import { TetherBatch } from '../layout/tethers';
import { next, skip } from '../memory';
import { weighFactors } from './mass/index';

/** The true masses of four particles, over their solver masses. */
// @inline
function trueFractions(body: BodyRecord, first: u32): v128 {
  const particles = body.particles;
  return mul(v128.load(particles.mass.addressOf(first)), v128.load(particles.inverseMass.addressOf(first)));
}

/** How far four particles were from their pins at the start of the substep. */
// @inline
function lastDistances(body: BodyRecord, batch: TetherBatch, first: u32): v128 {
  const previous = skip(body.particles.previous, first);
  const shift = body.particles.previous.addressOf(0) - body.particles.position.addressOf(0);
  return f32x4.sqrt(
    squaredLengths(
      sub(v128.load(batch.pin0 + shift), previous[0]),
      sub(v128.load(batch.pin1 + shift), previous[1]),
      sub(v128.load(batch.pin2 + shift), previous[2]),
      sub(v128.load(batch.pin3 + shift), previous[3]),
    ),
  );
}

function solveTetherSet(body: BodyRecord, index: u32): void {
  const hasHeavy = body.solverMass.heavyCount > 0;
  const stretch = hoist(body, splat(body.tethers.lengthScale));
  const cap = hoist(body, splat(max<f32>(body.params.maxStretch, body.tethers.lengthScale)));
  const tiny = hoist(body, splat(TINY));
  const end = body.tethers.batches[(index + 1) * body.tethers.batchCount];
  let four = body.particles.position;
  for (
    let batch = body.tethers.batches[index * body.tethers.batchCount], p: u32 = 0;
    batch !== end;
    batch = next(batch), four = skip(four, 4), p += 4
  ) {
    const x0 = four[0];
    const x1 = four[1];
    const x2 = four[2];
    const x3 = four[3];
    const d0 = sub(v128.load(batch.pin0), x0);
    const d1 = sub(v128.load(batch.pin1), x1);
    const d2 = sub(v128.load(batch.pin2), x2);
    const d3 = sub(v128.load(batch.pin3), x3);
    const distance = f32x4.sqrt(greater(squaredLengths(d0, d1, d2, d3), tiny));
    const rest = batch.length;
    const factors = hasHeavy
      ? weighFactors(batch.stiffnessFactor, trueFractions(body, p))
      : batch.stiffnessFactor;
    const elastic = mul(sub(distance, mul(rest, stretch)), factors);
    let excess = sub(distance, mul(rest, cap));
    // Under a load the stop has a damper, as a chain's has. Without one, it would be a trampoline.
    if (hasHeavy) {
      const lastExcess = greater(zero(), sub(lastDistances(body, batch, p), mul(rest, cap)));
      excess = sub(excess, mul(lastExcess, splat(MIN_STRETCH_LIMIT_DAMPING)));
    }
    const closing = div(greater(greater(zero(), elastic), excess), distance);
    four[0] = addProduct(x0, d0, spread0(closing));
    four[1] = addProduct(x1, d1, spread1(closing));
    four[2] = addProduct(x2, d2, spread2(closing));
    four[3] = addProduct(x3, d3, spread3(closing));
  }
}

export function solveTethers(body: BodyRecord): void {
  if (body.tethers.batchCount === 0) return;
  // Cloth that is pulled from two sides can stretch only if no particle is tethered to both sides.
  const count = body.tethers.overstretched ? min<u32>(1, body.tethers.perParticle) : body.tethers.perParticle;
  for (let index: u32 = 0; index < count; index++) solveTetherSet(body, index);
}
