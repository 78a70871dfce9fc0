/** How much tension the links of a chain can take explicitly. */
import { ChainBatch } from '../layout/chains';
import { div, greater, scale, splat, TINY, zero } from '../math/vector';
import { next } from '../memory';

/** The share of a link's `limit` that is always applied explicitly. That is stable up to two thirds. */
export const EXPLICIT_SHARE: f32 = 0.4;
/** In m/N: the compliance of a lane past the end of its chain. */
export const NO_LINK: f32 = 1e20;

/** Derives what depends on the masses: each link's `limit`, and whether the batch is `loaded`. */
export function setLimits(batch: ChainBatch): void {
  let high = zero();
  for (let row = batch.first, links = batch.links; links > 0; links--, row = next(row)) {
    const w = greater(greater(row.inverseMass, next(row).inverseMass), splat(TINY));
    row.limit = v128.and(div(scale(row.restLength, 0.5), w), f32x4.lt(row.compliance, splat(NO_LINK)));
    high = v128.or(high, f32x4.gt(row.tension, scale(row.limit, EXPLICIT_SHARE)));
  }
  batch.loaded = v128.any_true(high);
}
