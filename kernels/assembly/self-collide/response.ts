/** The law that every kind of contact obeys: how far to push, and how friction holds. */
import { MAX_CONTACT_LEVERAGE } from '../../tolerances/collide';
import { ContactPair } from '../layout/contact-pair';
import { Candidate } from '../layout/search';
import {
  add,
  addProduct,
  div,
  dot,
  greater,
  lesser,
  mul,
  scale,
  splat,
  spread0,
  spread1,
  spread2,
  spread3,
  sub,
  TINY,
} from '../math/vector';
import { List } from '../memory';

/** The distance to which features that met at the distance `before` are pushed. */
// @inline
export function targetOf(pair: ContactPair, gap: f32, before: f32): f32 {
  const allowed = before + pair.recovery;
  return allowed < gap ? allowed : gap;
}

/**
 * The change of separation: `depth` along the normal, and against sliding as much as Coulomb's law allows, which is
 * μ × depth (Macklin et al. 2014). `moved` is the change over the substep so far.
 */
// @inline
export function correction(pair: ContactPair, normal: v128, depth: f32, moved: v128): v128 {
  const slid = sub(moved, scale(normal, dot(moved, normal)));
  const held = lesser(splat(1), div(splat(pair.friction * depth), f32x4.sqrt(splat(dot(slid, slid)))));
  return sub(scale(normal, depth), mul(slid, held));
}

/** The inverse of the mass that a contact moves, in 1/kg, in every lane. `fractions` are the weights over the masses. */
// @inline
export function inverseEffectiveMassOf(weights: v128, fractions: v128): v128 {
  const terms = mul(weights, fractions);
  const total = add(add(spread0(terms), spread1(terms)), add(spread2(terms), spread3(terms)));
  return greater(total, splat(TINY));
}

/**
 * Scales each particle's weight over its mass so that together they change the separation by 1; or by less, near
 * pins.
 */
// @inline
export function movesOf(weights: v128, fractions: v128): v128 {
  const sizes = f32x4.abs(fractions);
  const largest = greater(greater(spread0(sizes), spread1(sizes)), greater(spread2(sizes), spread3(sizes)));
  return div(
    fractions,
    greater(inverseEffectiveMassOf(weights, fractions), scale(largest, 1 / MAX_CONTACT_LEVERAGE)),
  );
}

/** Adds to the vectors of a row's particles their fractions of `change`. Its second particle is in `either`. */
// @inline
export function distribute(
  first: List<v128>,
  either: List<v128>,
  second: List<v128>,
  row: Candidate,
  moves: v128,
  change: v128,
): void {
  first[row.a] = addProduct(first[row.a], change, spread0(moves));
  either[row.b] = addProduct(either[row.b], change, spread1(moves));
  second[row.c] = addProduct(second[row.c], change, spread2(moves));
  second[row.d] = addProduct(second[row.d], change, spread3(moves));
}
