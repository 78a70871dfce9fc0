/** Each tetrahedron's signed volume. Signed, so that an inverted one turns itself back. */
import { List, next } from '../memory';
import { BodyRecord } from '../records';
import {
  add,
  addProduct,
  cross,
  dot,
  greater,
  lane0,
  lane3,
  mul,
  scale,
  splat,
  spread0,
  spread1,
  spread2,
  spread3,
  squaredLengths,
  sub,
  sum,
  TINY,
} from '../vector';

@unmanaged
export class Volume {
  /** The addresses of the positions. */
  a: usize;
  b: usize;
  c: usize;
  d: usize;
  inverseMasses: v128;
  /** Six times the rest volume, in m³. */
  restSize: f32;
  /** α/h², for the constraint on that size. */
  compliance: f32;
  /** The farthest that a corner moves in one go while it is crushed, in m. */
  mostMove: f32;
}

/** How fast a crushed body may spring back, in m/s. Unchecked, a flattened cube jumps tens of metres. */
export const RECOVERY_SPEED: f32 = 1;
/** Below this share of its volume a tetrahedron is rigid. Springs alone are as content with it inside out. */
const LEAST_VOLUME: f32 = 0.25;
/** A body is crushed while this share of it is under half its volume. A few slivers flat on the floor do not count. */
const CRUSHED_SHARE: f32 = 0.01;

/** XPBD with C = (b − a) · (c − a) × (d − a) − 6 V₀. The gradient at each corner is twice the opposite face's area. */
// @inline
export function solveVolumes(body: BodyRecord, give: List<v128>, iterated: bool): void {
  let crushed: f32 = 0;
  let volume = body.volumes[0];
  for (let i: u32 = 0, count = body.volumeCount; i < count; i++, volume = next(volume)) {
    const a = v128.load(volume.a);
    const b = v128.load(volume.b);
    const c = v128.load(volume.c);
    const d = v128.load(volume.d);
    const ab = sub(b, a);
    const ac = sub(c, a);
    const ad = sub(d, a);
    const atB = cross(ac, ad);
    const atC = cross(ad, ab);
    const atD = cross(ab, ac);
    const againstA = add(add(atB, atC), atD);
    const size = dot(ab, atB);
    const w = volume.inverseMasses;
    const weighted = mul(squaredLengths(againstA, atB, atC, atD), w);
    const error = iterated ? size - volume.restSize - lane0(give[i]) : size - volume.restSize;
    const mobility = sum(weighted) + lane3(weighted);
    let multiplier = error / (mobility + volume.compliance);
    if (size + size < volume.restSize) {
      crushed += volume.restSize;
      multiplier = min<f32>(multiplier, (size - LEAST_VOLUME * volume.restSize) / (mobility + 1e-30));
      const reach = mul(weighted, w);
      const farthest = lane0(
        greater(greater(reach, spread1(reach)), greater(spread2(reach), spread3(reach))),
      );
      multiplier = max<f32>(multiplier, -volume.mostMove / sqrt<f32>(farthest + TINY));
    }
    if (iterated) give[i] = add(give[i], splat(multiplier * volume.compliance));
    const moves = scale(w, multiplier);
    v128.store(volume.a, addProduct(a, againstA, spread0(moves)));
    v128.store(volume.b, sub(b, mul(atB, spread1(moves))));
    v128.store(volume.c, sub(c, mul(atC, spread2(moves))));
    v128.store(volume.d, sub(d, mul(atD, spread3(moves))));
  }
  if (crushed > 6 * CRUSHED_SHARE * abs<f32>(body.restVolume)) body.crushed = true;
}
