/**
 * Holds each particle within `maxDistance` of its skinned position, and in front of a backstop plane (Müller and
 * Chentanez 2010).
 */
import { SKIN_DAMPING_RATIO } from '../../tolerances/solve';
import { BodyRecord, hoist, isLoose } from '../layout/body';
import { SkinSweep } from '../layout/skin';
import {
  add,
  addProduct,
  div,
  greater,
  mix,
  mul,
  splat,
  spread0,
  spread1,
  spread2,
  spread3,
  squaredLengths,
  sub,
  sums,
  TINY,
  zero,
} from '../math/vector';
import { next } from '../memory';

/** Where the skin has a particle at the end of this substep. */
export function posedAt(body: BodyRecord, p: u32, substeps: u32): v128 {
  return mix(body.skin.sweeps[p].from, body.skin.sweeps[p].to, f32(body.skin.substep + 1) / f32(substeps));
}

// @inline
function offsetOf(position: v128, sweep: SkinSweep, left: v128): v128 {
  return sub(position, addProduct(sweep.to, sub(sweep.from, sweep.to), left));
}

// @inline
function normalOf(sweep: SkinSweep, left: v128): v128 {
  return addProduct(sweep.toNormal, sub(sweep.fromNormal, sweep.toNormal), left);
}

/**
 * With d the offset from the skin: d ← d + n max(0, −d · n − backstop), then d ← d min(1, maxDistance / |d|).
 * The second moves towards the skin, and so never undoes the first. `fraction` of the tick is still to come.
 */
export function solveSkinLimits(body: BodyRecord, fraction: f32): void {
  const left = hoist(body, splat(fraction));
  const skin = body.skin;
  const position = body.particles.position;
  for (let p: u32 = 0, count = body.particles.count; p < count; p += 4) {
    const s0 = skin.sweeps[p];
    const s1 = next(s0);
    const s2 = next(s1);
    const s3 = next(s2);
    const n0 = normalOf(s0, left);
    const n1 = normalOf(s1, left);
    const n2 = normalOf(s2, left);
    const n3 = normalOf(s3, left);
    let d0 = offsetOf(position[p], s0, left);
    let d1 = offsetOf(position[p + 1], s1, left);
    let d2 = offsetOf(position[p + 2], s2, left);
    let d3 = offsetOf(position[p + 3], s3, left);
    const heights = sums(mul(d0, n0), mul(d1, n1), mul(d2, n2), mul(d3, n3));
    const depth = greater(zero(), f32x4.neg(add(heights, v128.load(skin.backstops.addressOf(p)))));
    d0 = addProduct(d0, n0, spread0(depth));
    d1 = addProduct(d1, n1, spread1(depth));
    d2 = addProduct(d2, n2, spread2(depth));
    d3 = addProduct(d3, n3, spread3(depth));
    const distance = f32x4.sqrt(greater(squaredLengths(d0, d1, d2, d3), splat(TINY)));
    const excess = greater(zero(), sub(distance, v128.load(skin.maxDistances.addressOf(p))));
    if (!v128.any_true(v128.or(depth, excess))) continue;
    const closing = div(excess, distance);
    position[p] = sub(addProduct(position[p], n0, spread0(depth)), mul(d0, spread0(closing)));
    position[p + 1] = sub(addProduct(position[p + 1], n1, spread1(depth)), mul(d1, spread1(closing)));
    position[p + 2] = sub(addProduct(position[p + 2], n2, spread2(depth)), mul(d2, spread2(closing)));
    position[p + 3] = sub(addProduct(position[p + 3], n3, spread3(depth)), mul(d3, spread3(closing)));
  }
}

/**
 * Pulls each particle to its skin, before the constraints, by an implicit spring and damper. With d its offset, and Δd
 * the change of that in this substep: d ← d − (ω²h² d + 2ζωh Δd) / (1 + ω²h² + 2ζωh).
 */
export function springToSkin(body: BodyRecord, substeps: u32): void {
  const angle: f32 = 2 * Mathf.PI * body.params.springBack * body.params.step;
  const fraction: f32 = angle / (1 + angle * (angle + 2 * SKIN_DAMPING_RATIO));
  const left = f32(substeps - body.skin.substep) / f32(substeps);
  const position = body.particles.position;
  for (let p: u32 = 0; p < body.particles.count; p++) {
    if (!(body.particles.inverseMass[p] > 0) || isLoose(body, p)) continue;
    const sweep = body.skin.sweeps[p];
    const offset = offsetOf(position[p], sweep, splat(left - 1 / f32(substeps)));
    const change = sub(offset, offsetOf(body.particles.previous[p], sweep, splat(left)));
    position[p] = sub(
      position[p],
      addProduct(mul(offset, splat(fraction * angle)), change, splat(fraction * SKIN_DAMPING_RATIO * 2)),
    );
  }
}

export function solveSkin(body: BodyRecord, substeps: u32): void {
  solveSkinLimits(body, f32(substeps - ++body.skin.substep) / f32(substeps));
}
