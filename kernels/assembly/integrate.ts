/** Verlet integration in its velocity form: predict with the forces, and afterwards take velocity from the corrections. */
import { BodyRecord, IslandRecord } from './records';
import { calm, motionOf } from './recovery';
import { addProduct, mul, splat, sub, zero } from './vector';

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

/**
 * v ← v + (x − predicted) / h. That equals (x − previous) / h, but what rounding takes from a position is never taken
 * from the velocity, so free fall stays exact at any substep and any distance from the body's origin.
 */
export function deriveVelocities(island: IslandRecord): void {
  for (let i: u32 = 0; i < island.bodyCount; i++) {
    const body = island.bodies[i];
    const before = body.crushed ? motionOf(body) : zero();
    const step = splat(island.step);
    const inverseStep = splat(1 / island.step);
    const position = body.position;
    const previous = body.previous;
    const velocity = body.velocity;
    for (let p: u32 = 0, count = body.particleCount; p < count; p++) {
      const v = velocity[p];
      velocity[p] = addProduct(v, sub(position[p], addProduct(previous[p], v, step)), inverseStep);
    }
    if (body.crushed) calm(island, body, before);
  }
}
