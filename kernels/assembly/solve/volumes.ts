/** Each tetrahedron's signed volume, four at a time. Signed, so that an inverted one turns itself back. */
import { CRUSHED_CELL_FRACTION, MIN_VOLUME_FRACTION } from '../../tolerances/solve';
import { BodyRecord } from '../layout/body';
import { VolumeBatch } from '../layout/constraints';
import { determinant, dots, gather, scatter, xs, ys, zs } from '../math/lanes';
import { add, div, greater, lane3, lesser, mul, scale, splat, sub, sum, TINY, zero } from '../math/vector';
import { List, next } from '../memory';

/**
 * The multiplier of a tetrahedron under half its rest volume. `reach` is the square of the farthest that a unit
 * multiplier moves a corner.
 */
// @inline
function recovering(
  batch: VolumeBatch,
  multiplier: v128,
  size: v128,
  inverseEffectiveMass: v128,
  reach: v128,
): v128 {
  const rigid = div(
    sub(size, scale(batch.restSize, MIN_VOLUME_FRACTION)),
    add(inverseEffectiveMass, splat(1e-30)),
  );
  const limit = div(batch.mostMove, f32x4.sqrt(add(reach, splat(TINY))));
  return greater(lesser(multiplier, rigid), f32x4.neg(limit));
}

/** XPBD with C = (b − a) · (c − a) × (d − a) − 6 V₀. The gradient at each corner is twice the opposite face's area. */
export function solveVolumes(body: BodyRecord, multipliers: List<v128>, iterated: bool): void {
  let crushed = zero();
  const end = body.constraints.volumeBatches[body.constraints.volumeBatchCount];
  for (let batch = body.constraints.volumeBatches[0], i: u32 = 0; batch !== end; batch = next(batch), i++) {
    const a = changetype<usize>(batch) + offsetof<VolumeBatch>('a');
    const b = changetype<usize>(batch) + offsetof<VolumeBatch>('b');
    const c = changetype<usize>(batch) + offsetof<VolumeBatch>('c');
    const d = changetype<usize>(batch) + offsetof<VolumeBatch>('d');
    const a0 = gather(a, 0);
    const a1 = gather(a, 1);
    const a2 = gather(a, 2);
    const a3 = gather(a, 3);
    const ab0 = sub(gather(b, 0), a0);
    const ab1 = sub(gather(b, 1), a1);
    const ab2 = sub(gather(b, 2), a2);
    const ab3 = sub(gather(b, 3), a3);
    const abX = xs(ab0, ab1, ab2, ab3);
    const abY = ys(ab0, ab1, ab2, ab3);
    const abZ = zs(ab0, ab1, ab2, ab3);
    const ac0 = sub(gather(c, 0), a0);
    const ac1 = sub(gather(c, 1), a1);
    const ac2 = sub(gather(c, 2), a2);
    const ac3 = sub(gather(c, 3), a3);
    const acX = xs(ac0, ac1, ac2, ac3);
    const acY = ys(ac0, ac1, ac2, ac3);
    const acZ = zs(ac0, ac1, ac2, ac3);
    const ad0 = sub(gather(d, 0), a0);
    const ad1 = sub(gather(d, 1), a1);
    const ad2 = sub(gather(d, 2), a2);
    const ad3 = sub(gather(d, 3), a3);
    const adX = xs(ad0, ad1, ad2, ad3);
    const adY = ys(ad0, ad1, ad2, ad3);
    const adZ = zs(ad0, ad1, ad2, ad3);

    const atBX = determinant(acY, adZ, acZ, adY);
    const atBY = determinant(acZ, adX, acX, adZ);
    const atBZ = determinant(acX, adY, acY, adX);
    const atCX = determinant(adY, abZ, adZ, abY);
    const atCY = determinant(adZ, abX, adX, abZ);
    const atCZ = determinant(adX, abY, adY, abX);
    const atDX = determinant(abY, acZ, abZ, acY);
    const atDY = determinant(abZ, acX, abX, acZ);
    const atDZ = determinant(abX, acY, abY, acX);
    const againstAX = add(add(atBX, atCX), atDX);
    const againstAY = add(add(atBY, atCY), atDY);
    const againstAZ = add(add(atBZ, atCZ), atDZ);
    const size = dots(abX, abY, abZ, atBX, atBY, atBZ);
    const termA = mul(
      batch.inverseMassA,
      dots(againstAX, againstAY, againstAZ, againstAX, againstAY, againstAZ),
    );
    const termB = mul(batch.inverseMassB, dots(atBX, atBY, atBZ, atBX, atBY, atBZ));
    const termC = mul(batch.inverseMassC, dots(atCX, atCY, atCZ, atCX, atCY, atCZ));
    const termD = mul(batch.inverseMassD, dots(atDX, atDY, atDZ, atDX, atDY, atDZ));
    const inverseEffectiveMass = add(add(termA, termB), add(termC, termD));

    const rest = batch.restSize;
    const error = iterated ? sub(sub(size, rest), multipliers[i]) : sub(size, rest);
    let multiplier = div(error, add(inverseEffectiveMass, batch.compliance));
    const flattened = f32x4.lt(add(size, size), rest);
    if (v128.any_true(flattened)) {
      crushed = add(crushed, v128.and(rest, flattened));
      const reach = greater(
        greater(mul(termA, batch.inverseMassA), mul(termB, batch.inverseMassB)),
        greater(mul(termC, batch.inverseMassC), mul(termD, batch.inverseMassD)),
      );
      multiplier = v128.bitselect(
        recovering(batch, multiplier, size, inverseEffectiveMass, reach),
        multiplier,
        flattened,
      );
    }
    if (iterated) multipliers[i] = add(multipliers[i], mul(multiplier, batch.compliance));
    const against = f32x4.neg(multiplier);
    scatter(a, againstAX, againstAY, againstAZ, mul(multiplier, batch.inverseMassA));
    scatter(b, atBX, atBY, atBZ, mul(against, batch.inverseMassB));
    scatter(c, atCX, atCY, atCZ, mul(against, batch.inverseMassC));
    scatter(d, atDX, atDY, atDZ, mul(against, batch.inverseMassD));
  }
  if (sum(crushed) + lane3(crushed) > 6 * CRUSHED_CELL_FRACTION * abs<f32>(body.surface.restVolume))
    body.constraints.crushed = true;
}
