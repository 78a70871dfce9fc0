/** The motion of a body as a whole. */
import { BodyRecord } from '../layout/body';
import { add, addProduct, length, scale, splat, sub, vector, zero } from '../math/vector';

export function meanVelocity(body: BodyRecord): v128 {
  let momentum = zero();
  for (let p: u32 = 0; p < body.particles.count; p++)
    momentum = addProduct(momentum, body.particles.velocity[p], splat(body.particles.mass[p]));
  return scale(momentum, f32(1 / body.particles.totalMass));
}

/** Changes a particle's velocity before `updateVelocities`, which adds to it the corrections of the substep. */
// @inline
export function addVelocity(body: BodyRecord, p: u32, change: v128): void {
  body.particles.velocity[p] = add(body.particles.velocity[p], change);
  body.particles.previous[p] = sub(body.particles.previous[p], scale(change, body.params.step));
}

/** How fast something that moves at (x, y, z) passes the body as a whole, in m/s. */
export function relativeSpeed(body: BodyRecord, x: f32, y: f32, z: f32): f32 {
  return length(sub(vector(x, y, z), meanVelocity(body)));
}
