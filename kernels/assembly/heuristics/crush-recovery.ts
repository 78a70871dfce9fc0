/** Lets a crushed or overstretched soft body regain its shape without the speed that would fling it away. */
import { CALMED_SPEED_FRACTION, VOLUME_RECOVERY_SPEED, WILD_STRETCH_SQUARED } from '../../tolerances/solids';
import { meanVelocity } from '../integrate/body-motion';
import { BodyRecord } from '../layout/body';
import { IslandRecord } from '../layout/island';
import { addProduct, dot, greater, lane3, length, mul, scale, splat, sub, sum } from '../math/vector';

/** The mean square speed about the body's mean velocity, by mass. */
function velocityVariance(body: BodyRecord, mean: v128): f32 {
  let energy: f32 = 0;
  for (let p: u32 = 0; p < body.particles.count; p++) {
    const relative = sub(body.particles.velocity[p], mean);
    energy += body.particles.mass[p] * dot(relative, relative);
  }
  return energy / f32(body.particles.totalMass);
}

/** The body's mean velocity. The fourth lane is the mean square speed about that velocity. */
export function velocityMoments(body: BodyRecord): v128 {
  const mean = meanVelocity(body);
  return f32x4.replace_lane(mean, 3, velocityVariance(body, mean));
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
    if (island.bodies[i] !== body) fastest = max<f32>(fastest, island.bodies[i].bounds.speed);
  }
  for (let p: u32 = 0; body.particles.pinCount > 0 && p < body.particles.count; p++) {
    if (body.particles.pinned[p]) fastest = max<f32>(fastest, length(body.particles.velocity[p]));
  }
  return fastest;
}

/** The factor that limits a squared speed to the greater of its earlier value and `free` squared. */
// @inline
function clampFactor(before: f32, after: f32, free: f32): f32 {
  const allowed = max<f32>(before, free * free);
  return after > allowed ? sqrt<f32>(allowed / after) : 1;
}

/**
 * Keeps a crushed body from gaining speed past VOLUME_RECOVERY_SPEED: within itself, and by kicking off what it lies on.
 * Something that moves can still bat it away at twice its own speed. An overstretched body is damped within itself.
 * `before` is a crushed body's `velocityMoments` ahead of the solve.
 */
export function calmSolid(island: IslandRecord, body: BodyRecord, before: v128): void {
  const isWild = body.solid.stretch > WILD_STRETCH_SQUARED;
  if (!(isWild || body.solid.crushed)) return;
  const mean = meanVelocity(body);
  const within = max(
    CALMED_SPEED_FRACTION,
    isWild ? 0 : clampFactor(lane3(before), velocityVariance(body, mean), VOLUME_RECOVERY_SPEED),
  );
  const overall: f32 = body.solid.crushed
    ? clampFactor(
        dot(before, before),
        dot(mean, mean),
        VOLUME_RECOVERY_SPEED + 2 * fastestPusher(island, body),
      )
    : 1;
  if (within === 1 && overall === 1) return;
  const held = scale(mean, overall);
  for (let p: u32 = 0; p < body.particles.count; p++) {
    if (body.particles.inverseMass[p] > 0)
      body.particles.velocity[p] = addProduct(held, sub(body.particles.velocity[p], mean), splat(within));
  }
}
