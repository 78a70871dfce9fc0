/** Tethers: each particle is drawn back when it is farther from its nearest pin than at rest (Kim et al. 2012). */
import { next } from '../memory';
import { BodyRecord } from '../records';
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

/** Pins that are pulled apart stretch the cloth between them. Tethers lengthen to match, or one seam would take it all. */
export function scaleTethers(body: BodyRecord, tick: f32): void {
  let stretch: f32 = 1;
  for (let i: u32 = 0; i < body.pinPairCount; i++) {
    const pair = body.pinPairs[i];
    const gap = sub(body.position[pair.a], body.position[pair.b]);
    const apart = length(add(gap, scale(sub(body.velocity[pair.a], body.velocity[pair.b]), tick)));
    if (apart > stretch * pair.path && pair.path > 0) stretch = apart / pair.path;
  }
  body.tetherScale =
    body.tearRatio > 0 ? min<f32>(stretch, 1 + EVEN_STRETCH * (body.tearRatio - 1)) : stretch;
}

export function solveTethers(body: BodyRecord): void {
  const stretch = splat(body.tetherScale);
  const cap = splat(max<f32>(body.maxStretch, body.tetherScale));
  const position = body.position;
  let batch = body.tetherBatches[0];
  for (let p: u32 = 0, end = body.tetherBatchCount * 4; p < end; p += 4, batch = next(batch)) {
    const d0 = sub(v128.load(batch.pin0), position[p]);
    const d1 = sub(v128.load(batch.pin1), position[p + 1]);
    const d2 = sub(v128.load(batch.pin2), position[p + 2]);
    const d3 = sub(v128.load(batch.pin3), position[p + 3]);
    const distance = f32x4.sqrt(greater(squaredLengths(d0, d1, d2, d3), splat(TINY)));
    const elastic = mul(sub(distance, mul(batch.length, stretch)), batch.firmness);
    const excess = greater(greater(zero(), elastic), sub(distance, mul(batch.length, cap)));
    if (!v128.any_true(excess)) continue;
    const closing = div(excess, distance);
    position[p] = addProduct(position[p], d0, spread0(closing));
    position[p + 1] = addProduct(position[p + 1], d1, spread1(closing));
    position[p + 2] = addProduct(position[p + 2], d2, spread2(closing));
    position[p + 3] = addProduct(position[p + 3], d3, spread3(closing));
  }
}
