/** The most tension that a link can apply explicitly: more would move its particles past one another. */
import { EXPLICIT_TENSION_FRACTION } from '../../tolerances/solve';
import { BodyRecord, hoist } from '../layout/body';
import { ChainBatch, ChainRow } from '../layout/chains';
import { div, greater, mul, splat, TINY, zero } from '../math/vector';
import { next } from '../memory';
import { inverseMassesAt } from './mass/index';

/** In m/N: the compliance of a lane past the end of its chain. */
export const NO_LINK: f32 = 1e20;

/** The lanes whose tension is over a fraction of their limit. */
// @inline
export function isLoaded(row: ChainRow, fraction: v128): v128 {
  return f32x4.gt(row.tension, mul(mul(row.limit, fraction), row.restLength));
}

/** Derives what depends on the masses: each link's `limit`, and whether the batch is `loaded`. */
export function setLimits(batch: ChainBatch): void {
  let high = zero();
  for (let row = batch.first, links = batch.links; links > 0; links--, row = next(row)) {
    const w = greater(greater(row.inverseMass, next(row).inverseMass), splat(TINY));
    row.limit = v128.and(div(splat(0.5), w), f32x4.lt(row.compliance, splat(NO_LINK)));
    high = v128.or(high, isLoaded(row, splat(EXPLICIT_TENSION_FRACTION)));
  }
  batch.loaded = v128.any_true(high);
}

/**
 * Copies the particles' solver masses into a batch's rows. Called right before the batch's solve, so the rows stay in
 * cache.
 */
export function reweighBatch(body: BodyRecord, batch: ChainBatch): void {
  const squared = hoist(body, splat(body.params.step * body.params.step));
  let changed = zero();
  for (let row = batch.first, rows = batch.links + 1; rows > 0; rows--, row = next(row)) {
    const old = row.inverseMass;
    row.inverseMass = mul(inverseMassesAt(body, row.particles, f32x4.gt(old, zero())), squared);
    changed = v128.or(changed, v128.xor(row.inverseMass, old));
  }
  if (v128.any_true(changed)) setLimits(batch);
}
