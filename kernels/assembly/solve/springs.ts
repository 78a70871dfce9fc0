/** Springs as XPBD constraints, each by itself, four at a time. */
import { BodyRecord, hoist, isCloth } from '../layout/body';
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
import { SpringBatch } from '../layout/constraints';
import { inverseMassesAt, weighFactors } from './mass/index';
import { dampingMemory } from './material';

// @inline
function closeEvenly(a: usize, b: usize, move: v128): void {
  addAt(a, move);
  v128.store(b, sub(v128.load(b), move));
}

/** Adds the lengths of a batch's moves to the ends' travel. */
// @inline
function addTravel(body: BodyRecord, batch: SpringBatch, first: v128, second: v128): void {
  const masses = body.solverMass;
  masses.firstMoves = f32x4.abs(first);
  masses.secondMoves = f32x4.abs(second);
  const ends = changetype<List<usize>>(batch);
  const moves = changetype<List<f32>>(masses);
  const position = body.particles.position.addressOf(0);
  for (let i: u32 = 0; i < 8; i++)
    if (ends[i & 3] !== ends[4 + (i & 3)]) masses.travel[u32(ends[i] - position) >> 4] += moves[i];
}

/** A solid's springs stay as they were cooked, and so do those of cloth that has no heavy particle and no load. */
// @inline
function readsSolverMass(body: BodyRecord): bool {
  return isCloth(body) && (body.solverMass.heavyCount > 0 || body.solverMass.measuring);
}

/**
 * XPBD (Macklin et al. 2016, eq. 18), on the law in material.ts. The ends close by stiffnessFactor × (length − rest −
 * memory × e′), or by what brings the spring back to the cap if that is more. `memory` is β in a substep's first
 * iteration, and 1 after that. Without `remembers`, it must be 0. With `weighed`, the ends have their solver masses.
 */
// @inline
function sweepSprings(body: BodyRecord, memory: f32, remembers: bool, capped: bool, weighed: bool): void {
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
    addAt(a0, mul(d0, spread0(first)));
    addAt(b0, mul(d0, spread0(second)));
    addAt(a1, mul(d1, spread1(first)));
    addAt(b1, mul(d1, spread1(second)));
    addAt(a2, mul(d2, spread2(first)));
    addAt(b2, mul(d2, spread2(second)));
    addAt(a3, mul(d3, spread3(first)));
    addAt(b3, mul(d3, spread3(second)));
    if (weighed && body.solverMass.measuring) addTravel(body, batch, mul(first, length), mul(second, length));
  }
}

/** Each variant of the sweep is compiled without what it does not need. */
export function solveSprings(body: BodyRecord, iteration: u32): void {
  const params = body.params;
  if (params.forceSprings && !isFinite(params.maxStretch)) return;
  const memory: f32 = iteration > 0 ? 1 : dampingMemory(body);
  const remembers = params.relaxationTime > 0 || params.iterations > 1;
  if (readsSolverMass(body)) sweepSprings(body, memory, true, true, true);
  else if (isFinite(params.maxStretch) || body.constraints.yielded > 0)
    sweepSprings(body, memory, true, true, false);
  else if (remembers) sweepSprings(body, memory, true, false, false);
  else sweepSprings(body, 0, false, false, false);
}
