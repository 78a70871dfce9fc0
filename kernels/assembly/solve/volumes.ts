/** Each tetrahedron's signed volume. Signed, so that an inverted one turns itself back. */
import { List, next } from '../memory';
import { BodyRecord } from '../records';
import {
  add,
  addProduct,
  cross,
  greater,
  lane0,
  lane1,
  mul,
  splat,
  spread1,
  spread2,
  spread3,
  squaredLengths,
  sub,
  twoSums,
  TINY,
} from '../vector';

@unmanaged
export class Volume {
  /** The addresses of the positions. */
  a: usize;
  b: usize;
  c: usize;
  d: usize;
  inverseMassA: f32;
  inverseMassB: f32;
  inverseMassC: f32;
  inverseMassD: f32;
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

/** The multiplier of a tetrahedron that is under half its volume. `reach` is how far a unit of it moves each corner, squared. */
// @inline
function recovering(volume: Volume, multiplier: f32, size: f32, mobility: f32, reach: v128): f32 {
  const firm = min<f32>(multiplier, (size - LEAST_VOLUME * volume.restSize) / (mobility + 1e-30));
  const farthest = lane0(greater(greater(reach, spread1(reach)), greater(spread2(reach), spread3(reach))));
  return max<f32>(firm, -volume.mostMove / sqrt<f32>(farthest + TINY));
}

/** XPBD with C = (b − a) · (c − a) × (d − a) − 6 V₀. The gradient at each corner is twice the opposite face's area. */
// @inline
export function solveVolumes(body: BodyRecord, give: List<v128>, iterated: bool): void {
  let crushed: f32 = 0;
  const end = body.volumes[body.volumeCount];
  for (let volume = body.volumes[0], i: u32 = 0; volume !== end; volume = next(volume), i++) {
    const a = volume.a;
    const b = volume.b;
    const c = volume.c;
    const d = volume.d;
    const corner = v128.load(a);
    const ab = sub(v128.load(b), corner);
    const ac = sub(v128.load(c), corner);
    const ad = sub(v128.load(d), corner);
    const atB = cross(ac, ad);
    const atC = cross(ad, ab);
    const atD = cross(ab, ac);
    const againstA = add(add(atB, atC), atD);
    const moveA = mul(againstA, splat(volume.inverseMassA));
    const moveB = mul(atB, splat(volume.inverseMassB));
    const moveC = mul(atC, splat(volume.inverseMassC));
    const moveD = mul(atD, splat(volume.inverseMassD));
    const weighted = add(add(mul(moveA, againstA), mul(moveB, atB)), add(mul(moveC, atC), mul(moveD, atD)));
    const both = twoSums(mul(ab, atB), weighted);
    const size = lane0(both);
    const rest = volume.restSize;
    const error = iterated ? size - rest - lane0(give[i]) : size - rest;
    let multiplier = error / (lane1(both) + volume.compliance);
    if (size + size < rest) {
      crushed += rest;
      multiplier = recovering(
        volume,
        multiplier,
        size,
        lane1(both),
        squaredLengths(moveA, moveB, moveC, moveD),
      );
    }
    if (iterated) give[i] = add(give[i], splat(multiplier * volume.compliance));
    const amount = splat(multiplier);
    v128.store(a, addProduct(corner, moveA, amount));
    v128.store(b, sub(v128.load(b), mul(moveB, amount)));
    v128.store(c, sub(v128.load(c), mul(moveC, amount)));
    v128.store(d, sub(v128.load(d), mul(moveD, amount)));
  }
  if (crushed > 6 * CRUSHED_SHARE * abs<f32>(body.restVolume)) body.crushed = true;
}
