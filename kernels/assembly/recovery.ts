/** Lets a crushed soft body regain its shape without the speed that would fling it away. */
import { BodyRecord, IslandRecord } from './records';
import { RECOVERY_SPEED } from './solve/volumes';
import { addProduct, dot, greater, lane3, length, mul, scale, splat, sub, sum, zero } from './vector';

export function meanVelocity(body: BodyRecord): v128 {
  let momentum = zero();
  for (let p: u32 = 0; p < body.particleCount; p++)
    momentum = addProduct(momentum, body.velocity[p], splat(body.mass[p]));
  return scale(momentum, f32(1 / body.totalMass));
}

/** The mean square speed about the body's mean velocity, by mass. */
function agitation(body: BodyRecord, mean: v128): f32 {
  let energy: f32 = 0;
  for (let p: u32 = 0; p < body.particleCount; p++) {
    const relative = sub(body.velocity[p], mean);
    energy += body.mass[p] * dot(relative, relative);
  }
  return energy / f32(body.totalMass);
}

/** The body's mean velocity, with its agitation in the fourth lane. */
export function motionOf(body: BodyRecord): v128 {
  const mean = meanVelocity(body);
  return f32x4.replace_lane(mean, 3, agitation(body, mean));
}

/** The speed of the fastest thing that may be pushing the body: a collider, another body or a pin. In m/s. */
function fastestPusher(island: IslandRecord, body: BodyRecord): f32 {
  const tick = island.step * f32(island.substeps);
  let fastest: f32 = 0;
  for (let i: u32 = 0; i < island.pairCount; i++) {
    const collider = island.pairs[i].collider;
    const turn = sub(collider.endRotation, collider.startRotation);
    const angle = sqrt<f32>(sum(mul(turn, turn)) + lane3(turn) * lane3(turn)) * 2;
    const reach = length(greater(f32x4.abs(collider.lower), f32x4.abs(collider.upper)));
    fastest = max<f32>(fastest, (length(island.pairs[i].travel) + angle * reach) / tick);
  }
  for (let i: u32 = 0; i < island.bodyCount; i++) {
    if (island.bodies[i] !== body) fastest = max<f32>(fastest, island.bodies[i].speed);
  }
  for (let p: u32 = 0; body.pinCount > 0 && p < body.particleCount; p++) {
    if (body.pinned[p]) fastest = max<f32>(fastest, length(body.velocity[p]));
  }
  return fastest;
}

/** The factor that brings a squared speed back to the greater of what it was and `free` squared. */
// @inline
function restraint(before: f32, after: f32, free: f32): f32 {
  const allowed = max<f32>(before, free * free);
  return after > allowed ? sqrt<f32>(allowed / after) : 1;
}

/**
 * Keeps a crushed body from gaining speed past RECOVERY_SPEED: within itself, and by kicking off what it lies on.
 * Something that moves can still bat it away at twice its own speed. `before` is its motion ahead of the solve.
 */
export function calm(island: IslandRecord, body: BodyRecord, before: v128): void {
  const mean = meanVelocity(body);
  const within = restraint(lane3(before), agitation(body, mean), RECOVERY_SPEED);
  const overall = restraint(
    dot(before, before),
    dot(mean, mean),
    RECOVERY_SPEED + 2 * fastestPusher(island, body),
  );
  if (within === 1 && overall === 1) return;
  const held = scale(mean, overall);
  for (let p: u32 = 0; p < body.particleCount; p++) {
    if (body.inverseMass[p] > 0)
      body.velocity[p] = addProduct(held, sub(body.velocity[p], mean), splat(within));
  }
}
