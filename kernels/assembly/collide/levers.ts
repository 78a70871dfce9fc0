/** Keeps a contact on an edge or a face from flinging a light corner, with the heavy ones as its fulcrum. */
import { MAX_FREE_LEVERAGE } from '../../tolerances/collide';
import { BodyRecord } from '../layout/body';
import { highest, mul, splat, total } from '../math/vector';

/**
 * Whether a body bears a load between pins. Any other keeps its levers: a free one would lose momentum without them, and
 * one that lies on a floor has no tension to resist with, and would throw what lands on it.
 */
// @inline
export function isSlung(body: BodyRecord): bool {
  return body.solverMass.heavyCount > 0 && body.particles.pinCount > 0;
}

/**
 * A contact with the weights fᵢ moves corner i by fᵢ wᵢ / Σ fⱼ² wⱼ times its depth. That is many times for a light corner of
 * small weight, beside corners with added mass. Its threads bear the same load as theirs and would resist, so this lowers its
 * inverse mass until it moves by at most MAX_FREE_LEVERAGE times. Where nothing else can move, it changes nothing.
 */
export function withoutLevers(fractions: v128, inverseMasses: v128): v128 {
  const sizes = f32x4.abs(fractions);
  const moves = mul(sizes, inverseMasses);
  const terms = mul(sizes, moves);
  if (!(highest(moves) > MAX_FREE_LEVERAGE * total(terms))) return inverseMasses;
  const isNear = f32x4.ge(sizes, splat(0.5 / MAX_FREE_LEVERAGE));
  const most = MAX_FREE_LEVERAGE * total(v128.and(terms, isNear));
  if (!(most > 0)) return inverseMasses;
  return v128.bitselect(inverseMasses, f32x4.pmin(inverseMasses, f32x4.div(splat(most), sizes)), isNear);
}
