/** The motion of a body as a whole. */
import { BodyRecord } from '../layout/body';
import { add, addProduct, length, scale, splat, sub, vector, zero } from '../math/vector';

export function meanVelocity(body: BodyRecord): v128 {
  let momentum = zero();
  for (let p: u32 = 0; p < body.particles.count; p++)
    momentum = addProduct(momentum, body.particles.velocity[p], splat(body.particles.mass[p]));
  return scale(momentum, f32(1 / body.particles.totalMass));
}

/** The mean velocity of the pins, which is what holds the body. */
export function pinVelocity(body: BodyRecord): v128 {
  let total = zero();
  for (let p: u32 = 0; p < body.particles.count; p++)
    if (body.particles.pinned[p]) total = add(total, body.particles.velocity[p]);
  return scale(total, 1 / f32(max<u32>(body.particles.pinCount, 1)));
}

/** How fast something that moves at (x, y, z) passes the body as a whole, in m/s. */
export function relativeSpeed(body: BodyRecord, x: f32, y: f32, z: f32): f32 {
  return length(sub(vector(x, y, z), meanVelocity(body)));
}
