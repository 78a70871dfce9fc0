/**
 * Predicts with the forces, v ← v + a h and x ← x + v h, and afterwards adds the corrections to the velocity. That is
 * symplectic Euler. Since v = (x − x′) / h, it is also position Verlet, x ← 2x − x′ + a h²: the two are one update here.
 */
import { integrateRigidBody } from '../collide/dynamic';
import { resistRolling } from '../collide/rolling';
import { calmSolid, velocityMoments } from '../heuristics/crush-recovery';
import { BodyRecord, hoist, isInflated, isRope, isSolid, meetsAir } from '../layout/body';
import { ConstraintsRecord } from '../layout/constraints';
import { IslandRecord } from '../layout/island';
import { List } from '../memory';
import { add, addProduct, scale, splat, sub, zero } from '../math/vector';
import { endJoints } from '../solve/joints/index';
import { endSolverMass } from '../solve/mass/adapt';
import { returnMomentum } from '../solve/mass/frame';
import { beginSolverMass, scaleAcceleration, weighIsland } from '../solve/mass/index';
import { beginSliding } from '../solve/sliding/index';

/** v ← (1 − damping h) v + (g + F/m) h, then x ← x + v h. A pin keeps the velocity that its anchor gave it. */
// @inline
function predict(island: IslandRecord, body: BodyRecord, pushed: bool, forced: bool): void {
  const h = island.step;
  const step = hoist(body, splat(h));
  const kept = hoist(body, splat(max<f32>(0, 1 - body.params.damping * h)));
  const fall = hoist(body, scale(body.params.gravity, h));
  const position = body.particles.position;
  const previous = body.particles.previous;
  const velocity = body.particles.velocity;
  const inverseMass = body.particles.inverseMass;
  // A list of forces that the body lacks is read from a single zero.
  const none = changetype<List<v128>>(
    changetype<usize>(body.constraints) + offsetof<ConstraintsRecord>('noForce'),
  );
  const forceMask = pushed ? u32.MAX_VALUE : 0;
  const force = pushed ? body.particles.force : none;
  const airMask = meetsAir(body) && !island.lockstep ? u32.MAX_VALUE : 0;
  const air = airMask ? body.air.force : none;
  const bendingMask = body.constraints.bendingHold > 0 ? u32.MAX_VALUE : 0;
  const bending = bendingMask ? body.constraints.bendingForce : none;
  for (let p: u32 = 0, count = body.particles.count; p < count; p++) {
    const w = inverseMass[p];
    let v = velocity[p];
    if (reinterpret<u32>(w)) {
      v = addProduct(fall, v, kept);
      if (forced)
        v = addProduct(
          v,
          add(add(force[p & forceMask], air[p & airMask]), bending[p & bendingMask]),
          splat(w * h),
        );
      velocity[p] = v;
    }
    const x = position[p];
    if (forced) force[p & forceMask] = zero();
    previous[p] = x;
    position[p] = addProduct(x, v, step);
  }
}

export function integrate(island: IslandRecord, substep: u32): void {
  // `prepareJoints` has weighed an island with joints.
  if (substep === 0 && island.jointCount === 0) weighIsland(island);
  for (let i: u32 = 0; i < island.dynamicCount; i++) integrateRigidBody(island.dynamics[i], island.step);
  for (let i: u32 = 0; i < island.bodyCount; i++) {
    const body = island.bodies[i];
    // The game may have left a force since the last tick. After that, there is often none to read and clear.
    const pushed = substep === 0 || island.lockstep || body.params.forceSprings;
    if (isRope(body)) beginSliding(island, body, substep);
    beginSolverMass(island, body, substep);
    if (pushed || body.constraints.bendingHold > 0 || meetsAir(body)) predict(island, body, pushed, true);
    else predict(island, body, false, false);
    scaleAcceleration(body);
  }
}

/** Whether it is a soft body or a balloon that may be touching something. */
// @inline
function rolls(island: IslandRecord, body: BodyRecord): bool {
  return (isSolid(body) || isInflated(body)) && (island.pairCount > 0 || body.contact.hasPairs);
}

/**
 * v ← v + (x − predicted) / h. That equals (x − previous) / h, but what rounding takes from a position is never taken
 * from the velocity, so free fall stays exact at any substep and any distance from the body's origin.
 */
export function updateVelocities(island: IslandRecord, substep: u32): void {
  if (island.jointCount > 0) endJoints(island, substep);
  for (let i: u32 = 0; i < island.bodyCount; i++) {
    const body = island.bodies[i];
    endSolverMass(island, body, substep);
    if (substep + 1 === island.substeps && rolls(island, body)) resistRolling(body, island.substeps);
    const before = body.solid.crushed ? velocityMoments(body) : zero();
    const step = hoist(body, splat(island.step));
    const inverseStep = hoist(body, splat(1 / island.step));
    const position = body.particles.position;
    const previous = body.particles.previous;
    const velocity = body.particles.velocity;
    for (let p: u32 = 0, count = body.particles.count; p < count; p++) {
      const v = velocity[p];
      velocity[p] = addProduct(v, sub(position[p], addProduct(previous[p], v, step)), inverseStep);
    }
    if (isSolid(body)) calmSolid(island, body, before);
  }
  if (substep + 1 < island.substeps) return;
  if (!island.isPinned) returnMomentum(island);
  for (let i: u32 = 0; i < island.bodyCount; i++) island.bodies[i].filters.count = 0;
}
