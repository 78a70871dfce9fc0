/** Springs as XPBD constraints, each by itself, four at a time. */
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
  xyz,
} from '../math/vector';
import { next } from '../memory';
import { SpringBatch } from '../layout/constraints';
import { inverseMassesAt, weighFactors } from './mass/index';
import { dampingMemory } from './material';

// @inline
function closeEvenly(a: usize, b: usize, move: v128): void {
  addAt(a, move);
  v128.store(b, sub(v128.load(b), move));
}

/** Adds `direction` × `amount` to a position. The fourth lane, which sums the travel, passes through `mask`. */
// @inline
function moveEnd(address: usize, direction: v128, amount: v128, mask: v128, weighed: bool): void {
  addAt(address, weighed ? v128.and(mul(direction, amount), mask) : mul(direction, amount));
}

/**
 * XPBD (Macklin et al. 2016, eq. 18), on the law in material.ts. The ends close by stiffnessFactor × (length − rest −
 * memory × e′), or by what brings the spring back to the cap if that is more. `memory` is β in a substep's first
 * iteration, and 1 after that. Without `remembers`, it must be 0. With `weighed`, the ends have their solver masses.
 */
// @inline
function sweepSprings(
  body: BodyRecord,
  memory: f32,
  remembers: bool,
  capped: bool,
  weighed: bool,
  measuring: bool,
): void {
  // As with the chains, the fourth lane of a position sums the lengths of its moves while `measuring`.
  const mask = hoist(body, i32x4(-1, -1, -1, measuring ? i32.MAX_VALUE : 0));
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
    let d0 = weighed ? xyz(span(a0, b0)) : span(a0, b0);
    let d1 = weighed ? xyz(span(a1, b1)) : span(a1, b1);
    let d2 = weighed ? xyz(span(a2, b2)) : span(a2, b2);
    let d3 = weighed ? xyz(span(a3, b3)) : span(a3, b3);
    const length = f32x4.sqrt(greater(squaredLengths(d0, d1, d2, d3), tiny));
    const rest = batch.restLength;
    const stretch = sub(length, rest);
    const error = remembers ? sub(stretch, mul(extensions[i], past)) : stretch;
    let factor = batch.stiffnessFactor;
    let fraction = batch.fraction;
    if (weighed) {
      const a = v128.load(changetype<usize>(batch), offsetof<SpringBatch>('a0'));
      const b = v128.load(changetype<usize>(batch), offsetof<SpringBatch>('b0'));
      const inverseA = inverseMassesAt(body, a, i32x4.ne(a, b));
      const both = add(add(inverseA, inverseMassesAt(body, b, i32x4.ne(a, b))), tiny);
      factor = weighFactors(factor, div(both, body.constraints.springInverseMasses[i]));
      fraction = div(inverseA, both);
    }
    const elastic = mul(error, capped ? mul(factor, kept) : factor);
    if (remembers) extensions[i] = sub(stretch, elastic);
    const closing = div(capped ? greater(elastic, mul(sub(length, mul(cap, rest)), kept)) : elastic, length);
    const first = mul(closing, fraction);
    if (!weighed && batch.even) {
      closeEvenly(a0, b0, mul(d0, spread0(first)));
      closeEvenly(a1, b1, mul(d1, spread1(first)));
      closeEvenly(a2, b2, mul(d2, spread2(first)));
      closeEvenly(a3, b3, mul(d3, spread3(first)));
      continue;
    }
    const second = sub(first, closing);
    if (weighed) {
      d0 = v128.shuffle<f32>(d0, length, 0, 1, 2, 4);
      d1 = v128.shuffle<f32>(d1, length, 0, 1, 2, 5);
      d2 = v128.shuffle<f32>(d2, length, 0, 1, 2, 6);
      d3 = v128.shuffle<f32>(d3, length, 0, 1, 2, 7);
    }
    moveEnd(a0, d0, spread0(first), mask, weighed);
    moveEnd(b0, d0, spread0(second), mask, weighed);
    moveEnd(a1, d1, spread1(first), mask, weighed);
    moveEnd(b1, d1, spread1(second), mask, weighed);
    moveEnd(a2, d2, spread2(first), mask, weighed);
    moveEnd(b2, d2, spread2(second), mask, weighed);
    moveEnd(a3, d3, spread3(first), mask, weighed);
    moveEnd(b3, d3, spread3(second), mask, weighed);
  }
}

/**
 * With `trueMasses`, the springs keep the masses that they were cooked for. Each variant of the sweep is compiled without
 * what it does not need.
 */
export function solveSprings(body: BodyRecord, iteration: u32, trueMasses: bool): void {
  const params = body.params;
  if (params.forceSprings && !isFinite(params.maxStretch)) return;
  const memory: f32 = iteration > 0 ? 1 : dampingMemory(body);
  const remembers = params.relaxationTime > 0 || params.iterations > 1;
  const masses = body.solverMass;
  if (!trueMasses && (masses.heavyCount > 0 || masses.measuring))
    sweepSprings(body, memory, true, true, true, masses.measuring && iteration === 0);
  else if (isFinite(params.maxStretch) || body.constraints.yielded > 0)
    sweepSprings(body, memory, true, true, false, false);
  else if (remembers) sweepSprings(body, memory, true, false, false, false);
  else sweepSprings(body, 0, false, false, false, false);
}
