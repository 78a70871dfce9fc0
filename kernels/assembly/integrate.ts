/** Verlet integration in its velocity form: predict with the forces, and afterwards take velocity from the corrections. */
import { BodyRecord, IslandRecord } from './records';
import { RECOVERY_SPEED } from './solve/volumes';
import { addProduct, dot, mul, scale, splat, sub, zero } from './vector';

/** v ← (1 − damping h) v + (g + F/m) h, then x ← x + v h. A pin keeps the velocity that its anchor gave it. */
export function integrate(island: IslandRecord): void {
  for (let i: u32 = 0; i < island.bodyCount; i++) {
    const body = island.bodies[i];
    const step = splat(island.step);
    const kept = splat(max<f32>(0, 1 - body.damping * island.step));
    const gravity = body.gravity;
    const position = body.position;
    const previous = body.previous;
    const velocity = body.velocity;
    const force = body.force;
    const inverseMass = body.inverseMass;
    for (let p: u32 = 0, count = body.particleCount; p < count; p++) {
      const w = inverseMass[p];
      let v = velocity[p];
      if (w > 0) velocity[p] = v = addProduct(mul(v, kept), addProduct(gravity, force[p], splat(w)), step);
      const x = position[p];
      force[p] = zero();
      previous[p] = x;
      position[p] = addProduct(x, v, step);
    }
  }
}

function meanVelocity(body: BodyRecord): v128 {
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

/** Keeps a crushed body from gaining speed past RECOVERY_SPEED as it springs back. Its momentum is untouched. */
function calm(body: BodyRecord, before: f32): void {
  const mean = meanVelocity(body);
  const allowed = max<f32>(before, RECOVERY_SPEED * RECOVERY_SPEED);
  const after = agitation(body, mean);
  if (!(after > allowed)) return;
  const kept = splat(sqrt<f32>(allowed / after));
  for (let p: u32 = 0; p < body.particleCount; p++) {
    if (body.inverseMass[p] > 0) body.velocity[p] = addProduct(mean, sub(body.velocity[p], mean), kept);
  }
}

/**
 * v ← v + (x − predicted) / h. That equals (x − previous) / h, but what rounding takes from a position is never taken
 * from the velocity, so free fall stays exact at any substep and any distance from the body's origin.
 */
export function deriveVelocities(island: IslandRecord): void {
  for (let i: u32 = 0; i < island.bodyCount; i++) {
    const body = island.bodies[i];
    const before: f32 = body.crushed ? agitation(body, meanVelocity(body)) : 0;
    const step = splat(island.step);
    const inverseStep = splat(1 / island.step);
    const position = body.position;
    const previous = body.previous;
    const velocity = body.velocity;
    for (let p: u32 = 0, count = body.particleCount; p < count; p++) {
      const v = velocity[p];
      velocity[p] = addProduct(v, sub(position[p], addProduct(previous[p], v, step)), inverseStep);
    }
    if (body.crushed) calm(body, before);
  }
}
