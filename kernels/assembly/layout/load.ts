/** Where, and in which direction, a pair has pressed on a body in this tick. */
import { addProduct, lane3, splat } from '../math/vector';

/** Sums over contacts, each weighted by its normal impulse. A pair holds these as two fields in a row. */
@unmanaged
export class Load {
  normal: v128;
  /** In the body's frame. Its last lane is the sum of the weights. */
  point: v128;
}

// @inline
export function addLoad(load: Load, point: v128, normal: v128, impulse: f32): void {
  load.normal = addProduct(load.normal, normal, splat(impulse));
  load.point = addProduct(load.point, f32x4.replace_lane(point, 3, 1), splat(impulse));
}

// @inline
export function loadOf<Pair>(pair: Pair): Load {
  return changetype<Load>(changetype<usize>(pair) + offsetof<Pair>('loadNormal'));
}

/** Only a tick's first substep with a load, and its last, are summed. Summing them all slows a drape by 4%. */
// @inline
export function isSampled(load: Load, substep: u32, substeps: u32): bool {
  return substep + 1 === substeps || lane3(load.point) === 0;
}
