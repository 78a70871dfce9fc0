/** The most tension that a link can apply explicitly: more would move its particles past one another. */
import { EXPLICIT_TENSION_FRACTION } from '../../tolerances/solve';
import { BodyRecord, hoist } from '../layout/body';
import { ChainBatch, ChainRow } from '../layout/chains';
import { div, greater, lesser, mul, splat, TINY, zero } from '../math/vector';
import { next } from '../memory';
import { inverseMassesAt } from './mass/index';
import { isTraced, weighNodes } from './traced';

/** In m/N: the compliance of a lane past the end of its chain. */
export const NO_LINK: f32 = 1e20;

/** The lanes whose tension is over a fraction of their limit. */
// @inline
export function isLoaded(row: ChainRow, fraction: v128): v128 {
  return f32x4.gt(row.tension, mul(mul(row.limit, fraction), row.restLength));
}

// @inline
function reweigh(body: BodyRecord, row: ChainRow, used: v128, squaredStep: v128): v128 {
  const w = mul(inverseMassesAt(body, row.particles, used), squaredStep);
  row.inverseMass = w;
  return w;
}

/**
 * Derives what depends on the masses: each link's `limit`, and whether the batch is `loaded`. If it `reweighs`, it first
 * copies the particles' solver masses into the rows.
 */
// @inline
function weighRows(body: BodyRecord, batch: ChainBatch, reweighs: bool): void {
  const squared = hoist(body, splat(body.params.step * body.params.step));
  const half = hoist(body, splat(0.5));
  const tiny = hoist(body, splat(TINY));
  const noLink = hoist(body, splat(NO_LINK));
  const explicit = hoist(body, splat(EXPLICIT_TENSION_FRACTION));
  let row = batch.first;
  let linked = f32x4.lt(row.compliance, noLink);
  let w = reweighs ? reweigh(body, row, linked, squared) : row.inverseMass;
  let high = zero();
  const isUneven = batch.isUneven || body.sliding.isActive;
  let lastLength = row.restLength;
  for (let links = batch.links; links > 0; links--, row = next(row)) {
    const nextLinked = f32x4.lt(next(row).compliance, noLink);
    const nextW = reweighs
      ? reweigh(body, next(row), v128.or(linked, nextLinked), squared)
      : next(row).inverseMass;
    let limit = v128.and(div(half, greater(greater(w, nextW), tiny)), linked);
    if (isUneven) {
      // A long link must not move its particles past those of a short link beside it either.
      const length = row.restLength;
      limit = mul(limit, div(lesser(length, lesser(lastLength, next(row).restLength)), length));
      lastLength = length;
    }
    row.limit = limit;
    linked = nextLinked;
    high = v128.or(high, isLoaded(row, explicit));
    w = nextW;
  }
  batch.loaded = v128.any_true(high);
}

export function setLimits(body: BodyRecord, batch: ChainBatch): void {
  weighRows(body, batch, false);
}

/** Called right before the batch's solve, so the rows stay in cache. */
export function reweighBatch(body: BodyRecord, batch: ChainBatch): void {
  if (!isTraced(body)) return weighRows(body, batch, true);
  weighNodes(body, batch, body.params.step * body.params.step);
  setLimits(body, batch);
}
