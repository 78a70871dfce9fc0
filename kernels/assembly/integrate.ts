/** Verlet integration in its velocity form: predict with the forces, and afterwards take velocity from the corrections. */
import { BodyRecord, hoist, IslandRecord } from './records';
import { calm, motionOf } from './recovery';
import { addProduct, scale, splat, sub, zero } from './vector';

/** v ← (1 − damping h) v + (g + F/m) h, then x ← x + v h. A pin keeps the velocity that its anchor gave it. */
// @inline
function predict(body: BodyRecord, h: f32, forced: bool): void {
  const step = hoist(body, splat(h));
  const kept = hoist(body, splat(max<f32>(0, 1 - body.damping * h)));
  const fall = hoist(body, scale(body.gravity, h));
  const position = body.position;
  const previous = body.previous;
  const velocity = body.velocity;
  const force = body.force;
  const inverseMass = body.inverseMass;
  for (let p: u32 = 0, count = body.particleCount; p < count; p++) {
    const w = inverseMass[p];
    let v = velocity[p];
    if (reinterpret<u32>(w)) {
      v = addProduct(fall, v, kept);
      velocity[p] = v = forced ? addProduct(v, force[p], splat(w * h)) : v;
    }
    const x = position[p];
    if (forced) force[p] = zero();
    previous[p] = x;
    position[p] = addProduct(x, v, step);
  }
}

export function integrate(island: IslandRecord, substep: u32): void {
  for (let i: u32 = 0; i < island.bodyCount; i++) {
    const body = island.bodies[i];
    // The game may have left a force since the last tick. After that, there is often none to read and clear.
    const forced = substep === 0 || island.lockstep || body.forceSprings || body.drag + body.skinDrag > 0;
    if (forced) predict(body, island.step, true);
    else predict(body, island.step, false);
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
    const step = hoist(body, splat(island.step));
    const inverseStep = hoist(body, splat(1 / island.step));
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
