/**
 * Forces inside a body cannot turn it, but one sweep over taut cloth does, a little, and always the same way. A hard
 * balloon would spin up and roll off by itself, so the turn is measured and taken back.
 */
import { BodyRecord } from '../records';
import { turnFrom } from '../rigid';
import { add, addProduct, cross, scale, splat, spread0, spread1, spread2, sub, zero } from '../vector';

/** The point about which nothing outside exerts a torque in the solve: the one pin, or else the centre of mass. */
function pivotOf(body: BodyRecord): v128 {
  let moment = zero();
  for (let p: u32 = 0; p < body.particleCount; p++) {
    if (body.pinned[p] && body.mass[p] > 0) return body.previous[p];
    moment = addProduct(moment, body.previous[p], splat(body.mass[p]));
  }
  return scale(moment, f32(1 / body.totalMass));
}

/** Turns the body by −I⁻¹ Σ m r × Δx, where Δx is what the solve has moved each particle by in this substep. */
export function cancelSpin(body: BodyRecord): void {
  if (body.pinCount > 1) return;
  const pivot = pivotOf(body);
  const step = splat(body.step);
  const share = f32(1 / body.totalMass);
  let twist = zero();
  let x = zero();
  let y = zero();
  let z = zero();
  for (let p: u32 = 0; p < body.particleCount; p++) {
    const arm = sub(body.previous[p], pivot);
    const weighted = scale(arm, body.mass[p] * share);
    twist = add(
      twist,
      cross(weighted, sub(body.position[p], addProduct(body.previous[p], body.velocity[p], step))),
    );
    x = addProduct(x, weighted, spread0(arm));
    y = addProduct(y, weighted, spread1(arm));
    z = addProduct(z, weighted, spread2(arm));
  }
  const turn = scale(turnFrom(twist, x, y, z), -1);
  for (let p: u32 = 0; p < body.particleCount; p++) {
    if (body.inverseMass[p] > 0)
      body.position[p] = add(body.position[p], cross(turn, sub(body.previous[p], pivot)));
  }
}
