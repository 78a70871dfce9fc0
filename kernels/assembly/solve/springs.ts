/** Springs, four at a time: as XPBD constraints, as Hooke forces, and as dampers. */
import { List, next } from '../memory';
import { BodyRecord, hoist } from '../records';
import {
  add,
  addAt,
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
  sums,
  TINY,
} from '../vector';

/** Four springs that share no particle. */
@unmanaged
export class SpringBatch {
  /** The addresses of the ends' positions. */
  a0: usize;
  a1: usize;
  a2: usize;
  a3: usize;
  b0: usize;
  b1: usize;
  b2: usize;
  b3: usize;
  restLength: v128;
  /** W / (W + α/h²), with W the sum of the inverse masses and α the compliance: the share of the error removed. */
  firmness: v128;
  /** The first end's share of a move. */
  share: v128;

  /** Whether the ends of every spring weigh the same, as they do all over the inside of a grid. The first lane tells. */
  @inline
  get even(): bool {
    return load<u32>(changetype<usize>(this), offsetof<SpringBatch>('share')) === reinterpret<u32>(EVEN);
  }
}

/** The share in every lane of an even batch. No other batch has it in its first. */
export const EVEN: f32 = 0.5;

// @inline
function closeEvenly(a: usize, b: usize, move: v128): void {
  addAt(a, move);
  v128.store(b, sub(v128.load(b), move));
}

// @inline
function lengths(d0: v128, d1: v128, d2: v128, d3: v128): v128 {
  return f32x4.sqrt(greater(squaredLengths(d0, d1, d2, d3), splat(TINY)));
}

// @inline
function span(a: usize, b: usize): v128 {
  return sub(v128.load(b), v128.load(a));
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

/**
 * XPBD (Macklin et al. 2016, eq. 18): Δλ = −(C + α̃λ) / (W + α̃), with C = length − rest. The ends close by
 * firmness × (C − give), where give = −α̃λ, or by what brings the spring back to the cap if that is more.
 */
// @inline
export function solveSprings(body: BodyRecord, give: List<v128>, iterated: bool, capped: bool): void {
  const cap = hoist(body, splat(body.maxStretch));
  const kept = hoist(body, splat(body.firmnessKept));
  const tiny = hoist(body, splat(TINY));
  const end = body.springBatches[body.springBatchCount];
  for (let batch = body.springBatches[0], i: u32 = 0; batch !== end; batch = next(batch), i++) {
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
    const error = iterated ? sub(sub(length, rest), give[i]) : sub(length, rest);
    const elastic = mul(error, capped ? mul(batch.firmness, kept) : batch.firmness);
    if (iterated) give[i] = add(give[i], sub(error, elastic));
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

/** Hooke's law: each end is pulled towards the other by k (length − rest). */
export function addSpringForces(body: BodyRecord): void {
  const toForce = body.force.addressOf(0) - body.position.addressOf(0);
  for (let i: u32 = 0; i < body.springBatchCount; i++) {
    const batch = body.springBatches[i];
    const d0 = span(batch.a0, batch.b0);
    const d1 = span(batch.a1, batch.b1);
    const d2 = span(batch.a2, batch.b2);
    const d3 = span(batch.a3, batch.b3);
    const length = lengths(d0, d1, d2, d3);
    const tension = div(mul(body.springRates[i], sub(length, batch.restLength)), length);
    pull(batch, toForce, tension, f32x4.neg(tension), d0, d1, d2, d3);
  }
}

/** A dashpot beside each spring, stepped implicitly. It acts along the spring, so it keeps both kinds of momentum. */
export function dampSprings(body: BodyRecord): void {
  const toVelocity = body.velocity.addressOf(0) - body.position.addressOf(0);
  for (let i: u32 = 0; i < body.springBatchCount; i++) {
    const batch = body.springBatches[i];
    const d0 = span(batch.a0, batch.b0);
    const d1 = span(batch.a1, batch.b1);
    const d2 = span(batch.a2, batch.b2);
    const d3 = span(batch.a3, batch.b3);
    const parting = sums(
      mul(d0, span(shifted(batch.a0, batch.b0, toVelocity), shifted(batch.b0, batch.a0, toVelocity))),
      mul(d1, span(shifted(batch.a1, batch.b1, toVelocity), shifted(batch.b1, batch.a1, toVelocity))),
      mul(d2, span(shifted(batch.a2, batch.b2, toVelocity), shifted(batch.b2, batch.a2, toVelocity))),
      mul(d3, span(shifted(batch.a3, batch.b3, toVelocity), shifted(batch.b3, batch.a3, toVelocity))),
    );
    const squared = greater(squaredLengths(d0, d1, d2, d3), splat(TINY));
    const closing = div(mul(parting, body.springRates[i]), squared);
    const first = mul(closing, batch.share);
    pull(batch, toVelocity, first, sub(first, closing), d0, d1, d2, d3);
  }
}
