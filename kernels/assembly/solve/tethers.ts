/** Tethers: each particle is drawn back when it is farther from a pin that it is tied to than at rest (Kim et al. 2012). */
import { next, NONE, skip } from '../memory';
import { BodyRecord, hoist } from '../records';
import {
  add,
  addProduct,
  div,
  greater,
  length,
  mul,
  scale,
  splat,
  spread0,
  spread1,
  spread2,
  spread3,
  squaredLengths,
  sub,
  TINY,
  zero,
} from '../vector';

/** The tethers of four consecutive particles. One that has none is tied to itself. */
@unmanaged
export class TetherBatch {
  /** The addresses of the pins' positions. */
  pin0: usize;
  pin1: usize;
  pin2: usize;
  pin3: usize;
  length: v128;
  /** The share of the excess that a substep removes. */
  firmness: v128;
}

/** Two pins, and the rest length of a way through the cloth from one to the other. */
@unmanaged
export class PinPair {
  a: u32;
  b: u32;
  path: f32;
}

/** Tearable cloth that is pulled apart stretches evenly this far towards its tear ratio. Then it gives way in one place. */
const EVEN_STRETCH: f32 = 1 / 3;

/**
 * Taut springs that each close by much more than this share of their length in a sweep overshoot sideways, and the
 * cloth flails for good. So cloth yields, once its pins stretch it by more than this.
 */
const MOST_CLOSING: f32 = 0.1;

/** Pins that are pulled apart stretch the cloth between them. Tethers lengthen to match, or one seam would take it all. */
export function scaleTethers(body: BodyRecord): void {
  let stretch: f32 = 1;
  for (let i: u32 = 0; i < body.pinPairCount; i++) {
    const pair = body.pinPairs[i];
    const gap = sub(body.position[pair.a], body.position[pair.b]);
    const apart = length(add(gap, scale(sub(body.velocity[pair.a], body.velocity[pair.b]), body.tick)));
    if (apart > stretch * pair.path && pair.path > 0) stretch = apart / pair.path;
  }
  body.firmnessKept = min<f32>(1, MOST_CLOSING / (stretch - 1));
  body.tetherScale =
    body.tearRatio > 0 ? min<f32>(stretch, 1 + EVEN_STRETCH * (body.tearRatio - 1)) : stretch;
  body.givingWay = body.tetherScale < stretch;
}

/** How much of its stretch torn cloth gives up in a tick. */
const RECOIL: f32 = 0.05;

/** A tear frees stretched cloth all at once. Tethers that snapped back to length would crack it like a whip. */
export function easeTethers(body: BodyRecord): void {
  let now: f32 = 0;
  let atRest: f32 = TINY;
  for (let p: u32 = 0; p < body.particleCount; p++) {
    if (body.nearestPin[p] === NONE) continue;
    now += length(sub(body.position[p], body.position[body.nearestPin[p]]));
    atRest += body.pinDistance[p];
  }
  body.tetherScale = max<f32>(
    body.tetherScale,
    min<f32>(now / atRest - RECOIL, 1 + EVEN_STRETCH * (body.tearRatio - 1)),
  );
}

function solveTie(body: BodyRecord, tie: u32): void {
  const stretch = hoist(body, splat(body.tetherScale));
  const cap = hoist(body, splat(max<f32>(body.maxStretch, body.tetherScale)));
  const tiny = hoist(body, splat(TINY));
  const end = body.tetherBatches[(tie + 1) * body.tetherBatchCount];
  let four = body.position;
  for (
    let batch = body.tetherBatches[tie * body.tetherBatchCount];
    batch !== end;
    batch = next(batch), four = skip(four, 4)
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
    const elastic = mul(sub(distance, mul(rest, stretch)), batch.firmness);
    const closing = div(greater(greater(zero(), elastic), sub(distance, mul(rest, cap))), distance);
    four[0] = addProduct(x0, d0, spread0(closing));
    four[1] = addProduct(x1, d1, spread1(closing));
    four[2] = addProduct(x2, d2, spread2(closing));
    four[3] = addProduct(x3, d3, spread3(closing));
  }
}

export function solveTethers(body: BodyRecord): void {
  // Cloth that is pulled from two sides can give way only if no particle is tied to both.
  const ties = body.givingWay ? min<u32>(1, body.tieCount) : body.tieCount;
  for (let tie: u32 = 0; tie < ties; tie++) solveTie(body, tie);
}
