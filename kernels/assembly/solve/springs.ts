/** Springs as XPBD constraints, each by itself, four at a time. */
import { BodyRecord, hoist } from '../layout/body';
import {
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
import { next } from '../memory';
import { dampingMemory } from './material';

// @inline
function closeEvenly(a: usize, b: usize, move: v128): void {
  addAt(a, move);
  v128.store(b, sub(v128.load(b), move));
}

/**
 * XPBD (Macklin et al. 2016, eq. 18), on the law in material.ts. The ends close by stiffnessFactor × (length − rest −
 * memory × e′), or by what brings the spring back to the cap if that is more. `memory` is β in a substep's first
 * iteration, and 1 after that. Without `remembers`, it must be 0.
 */
// @inline
function sweepSprings(body: BodyRecord, memory: f32, remembers: bool, capped: bool): void {
  const extensions = body.constraints.springExtensions;
  const past = hoist(body, splat(memory));
  const cap = hoist(body, splat(body.params.maxStretch));
  const kept = hoist(body, splat(1 / (1 + body.constraints.yielded)));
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
    const stretch = sub(length, rest);
    const error = remembers ? sub(stretch, mul(extensions[i], past)) : stretch;
    const elastic = mul(error, capped ? mul(batch.stiffnessFactor, kept) : batch.stiffnessFactor);
    if (remembers) extensions[i] = sub(stretch, elastic);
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

/** Each variant of the sweep is compiled without what it does not need. */
export function solveSprings(body: BodyRecord, iteration: u32): void {
  const params = body.params;
  if (params.forceSprings && !isFinite(params.maxStretch)) return;
  const memory: f32 = iteration > 0 ? 1 : dampingMemory(body);
  const remembers = params.relaxationTime > 0 || params.iterations > 1;
  if (isFinite(params.maxStretch) || body.constraints.yielded > 0) sweepSprings(body, memory, true, true);
  else if (remembers) sweepSprings(body, memory, true, false);
  else sweepSprings(body, 0, false, false);
}
