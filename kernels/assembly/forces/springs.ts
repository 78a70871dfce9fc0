/** Springs as forces, four at a time: Hooke's law, with no damper. */
import { BodyRecord } from '../layout/body';
import { SpringBatch } from '../layout/constraints';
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

// @inline
function lengths(d0: v128, d1: v128, d2: v128, d3: v128): v128 {
  return f32x4.sqrt(greater(squaredLengths(d0, d1, d2, d3), splat(TINY)));
}

/** An unused lane has the dummy at both ends. It belongs to no array, so a shift would take it anywhere in memory. */
// @inline
function shifted(end: usize, otherEnd: usize, shift: usize): usize {
  return end + select<usize>(0, shift, end === otherEnd);
}

/** Adds each span, times `first` and times `second`, to the vectors stored `shift` bytes on from the ends' positions. */
// @inline
function pull(
  batch: SpringBatch,
  shift: usize,
  first: v128,
  second: v128,
  d0: v128,
  d1: v128,
  d2: v128,
  d3: v128,
): void {
  addAt(shifted(batch.a0, batch.b0, shift), mul(d0, spread0(first)));
  addAt(shifted(batch.b0, batch.a0, shift), mul(d0, spread0(second)));
  addAt(shifted(batch.a1, batch.b1, shift), mul(d1, spread1(first)));
  addAt(shifted(batch.b1, batch.a1, shift), mul(d1, spread1(second)));
  addAt(shifted(batch.a2, batch.b2, shift), mul(d2, spread2(first)));
  addAt(shifted(batch.b2, batch.a2, shift), mul(d2, spread2(second)));
  addAt(shifted(batch.a3, batch.b3, shift), mul(d3, spread3(first)));
  addAt(shifted(batch.b3, batch.a3, shift), mul(d3, spread3(second)));
}

/** Hooke's law: each end is pulled towards the other by k (length − rest). */
export function addSpringForces(body: BodyRecord): void {
  const toForce = body.particles.force.addressOf(0) - body.particles.position.addressOf(0);
  for (let i: u32 = 0; i < body.constraints.springBatchCount; i++) {
    const batch = body.constraints.springBatches[i];
    const d0 = span(batch.a0, batch.b0);
    const d1 = span(batch.a1, batch.b1);
    const d2 = span(batch.a2, batch.b2);
    const d3 = span(batch.a3, batch.b3);
    const length = lengths(d0, d1, d2, d3);
    const tension = div(mul(body.constraints.springRates[i], sub(length, batch.restLength)), length);
    pull(batch, toForce, tension, f32x4.neg(tension), d0, d1, d2, d3);
  }
}
