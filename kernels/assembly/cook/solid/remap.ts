/**
 * New cells share out a solid's mass in another way, and mass that moves to another particle must bring its momentum. Which
 * particle gave to which is not known, so the mass that is gained gets the mean velocity of the mass that is lost, and no
 * greater a spread about that mean. A tear then keeps the momentum, but for what pins take, and adds no kinetic energy.
 */
import { BodyRecord } from '../../layout/body';
import { addProduct, dot, lane3, splat, sub, TINY, xyz, zero } from '../../math/vector';
import { List } from '../../memory';

/** The mass that a free particle has gained, if `sign` is 1, or that any particle has lost, if it is −1. In kg. */
// @inline
function changeOf(body: BodyRecord, before: List<f32>, p: u32, sign: f32): f32 {
  return sign > 0 && body.particles.pinned[p] ? 0 : max<f32>(0, sign * (body.particles.mass[p] - before[p]));
}

/** The mean velocity of that mass. The fourth lane is its variance. */
function momentsOf(body: BodyRecord, before: List<f32>, sign: f32): v128 {
  let mean = zero();
  let mass: f32 = TINY;
  let squares: f32 = 0;
  for (let p: u32 = 0; p < body.particles.count; p++) {
    const change = changeOf(body, before, p, sign);
    if (change === 0) continue;
    // Welford's running moments.
    const gap = sub(body.particles.velocity[p], mean);
    const fraction = change / (mass + change);
    squares += mass * fraction * dot(gap, gap);
    mean = addProduct(mean, gap, splat(fraction));
    mass += change;
  }
  return f32x4.replace_lane(mean, 3, squares / mass);
}

/** `before` are the masses before the tear or the cut, and 0 for the particles that it has added. */
export function keepMomentum(body: BodyRecord, before: List<f32>): void {
  const velocity = body.particles.velocity;
  const lost = momentsOf(body, before, -1);
  const gained = momentsOf(body, before, 1);
  const spread = splat(sqrt<f32>(min<f32>(1, lane3(lost) / (lane3(gained) + TINY))));
  for (let p: u32 = 0; p < body.particles.count; p++) {
    const change = changeOf(body, before, p, 1);
    if (change === 0) continue;
    const brought = xyz(addProduct(lost, sub(velocity[p], gained), spread));
    velocity[p] = addProduct(velocity[p], sub(brought, velocity[p]), splat(change / body.particles.mass[p]));
  }
}
