/** Springs, four at a time: as XPBD constraints, as Hooke forces, and as dampers. */
import { BodyRecord, hoist } from '../layout/body';
import {
  add,
  addAt,
  div,
  greater,
  mul,
  span,
  splat,
  spread0,
  spread1,
  spread2,
  spread3,
  squaredLengths,
  sub,
  TINY,
} from '../math/vector';
import { List, next } from '../memory';

// @inline
function closeEvenly(a: usize, b: usize, move: v128): void {
  addAt(a, move);
  v128.store(b, sub(v128.load(b), move));
}

/**
 * XPBD (Macklin et al. 2016, eq. 18): Δλ = −(C + α̃λ) / (W + α̃), with C = length − rest. The ends close by
 * firmness × (C − give), where give = −α̃λ, or by what brings the spring back to the cap if that is more.
 */
// @inline
export function solveSprings(body: BodyRecord, multipliers: List<v128>, iterated: bool, capped: bool): void {
  const cap = hoist(body, splat(body.params.maxStretch));
  const kept = hoist(body, splat(body.constraints.stiffnessScale));
  const tiny = hoist(body, splat(TINY));
  const end = body.constraints.springBatches[body.constraints.springBatchCount];
  for (let batch = body.constraints.springBatches[0], i: u32 = 0; batch !== end; batch = next(batch), i++) {
    const a0 = batch.a0;
    const a1 = batch.a1;
    const a2 = batch.a2;
    const a3 = batch.a3;
    const b0 = batch.b0;
    const b1 = batch.b1;
    const b2 = batch.b2;
    const b3 = batch.b3;
    const d0 = span(a0, b0);
    const d1 = span(a1, b1);
    const d2 = span(a2, b2);
    const d3 = span(a3, b3);
    const length = f32x4.sqrt(greater(squaredLengths(d0, d1, d2, d3), tiny));
    const rest = batch.restLength;
    const error = iterated ? sub(sub(length, rest), multipliers[i]) : sub(length, rest);
    const elastic = mul(error, capped ? mul(batch.stiffnessFactor, kept) : batch.stiffnessFactor);
    if (iterated) multipliers[i] = add(multipliers[i], sub(error, elastic));
    const closing = div(capped ? greater(elastic, mul(sub(length, mul(cap, rest)), kept)) : elastic, length);
    const share = batch.share;
    const first = mul(closing, share);
    if (batch.even) {
      closeEvenly(a0, b0, mul(d0, spread0(first)));
      closeEvenly(a1, b1, mul(d1, spread1(first)));
      closeEvenly(a2, b2, mul(d2, spread2(first)));
      closeEvenly(a3, b3, mul(d3, spread3(first)));
      continue;
    }
    const second = sub(first, closing);
    addAt(a0, mul(d0, spread0(first)));
    addAt(b0, mul(d0, spread0(second)));
    addAt(a1, mul(d1, spread1(first)));
    addAt(b1, mul(d1, spread1(second)));
    addAt(a2, mul(d2, spread2(first)));
    addAt(b2, mul(d2, spread2(second)));
    addAt(a3, mul(d3, spread3(first)));
    addAt(b3, mul(d3, spread3(second)));
  }
}
