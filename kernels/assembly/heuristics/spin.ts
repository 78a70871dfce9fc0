/**
 * Forces inside a body cannot turn it, but one sweep over taut cloth does, a little, and always the same way. A hard
 * balloon would spin up and roll off by itself, so the turn is measured and taken back.
 */
import { inverseInertiaTimes } from '../integrate/rigid-motion';
import { BodyRecord } from '../layout/body';
import {
  add,
  addProduct,
  cross,
  scale,
  splat,
  spread0,
  spread1,
  spread2,
  sub,
  TINY,
  zero,
} from '../math/vector';

/** A particle's solver mass, in kg. */
// @inline
function massInSolve(body: BodyRecord, p: u32): f32 {
  return body.particles.inverseMass[p] > 0 ? 1 / body.particles.inverseMass[p] : 0;
}

/** The point about which nothing outside exerts a torque in the solve: the one pin, or else the centre of mass. */
function pivotOf(body: BodyRecord): v128 {
  let moment = zero();
  let total: f32 = TINY;
  for (let p: u32 = 0; p < body.particles.count; p++) {
    if (body.particles.pinned[p] && body.particles.mass[p] > 0) return body.particles.previous[p];
    moment = addProduct(moment, body.particles.previous[p], splat(massInSolve(body, p)));
    total += massInSolve(body, p);
  }
  return scale(moment, 1 / total);
}

/** Turns the body by −I⁻¹ Σ m r × Δx, where Δx is what the solve has moved each particle by in this substep. */
export function cancelSpin(body: BodyRecord): void {
  if (body.particles.pinCount > 1) return;
  const pivot = pivotOf(body);
  const step = splat(body.params.step);
  const fraction = f32(1 / body.particles.totalMass);
  let twist = zero();
  let x = zero();
  let y = zero();
  let z = zero();
  for (let p: u32 = 0; p < body.particles.count; p++) {
    const arm = sub(body.particles.previous[p], pivot);
    const weighted = scale(arm, fraction * massInSolve(body, p));
    twist = add(
      twist,
      cross(
        weighted,
        sub(
          body.particles.position[p],
          addProduct(body.particles.previous[p], body.particles.velocity[p], step),
        ),
      ),
    );
    x = addProduct(x, weighted, spread0(arm));
    y = addProduct(y, weighted, spread1(arm));
    z = addProduct(z, weighted, spread2(arm));
  }
  // The moves that a particle was given before the solve, as by a joint, come from outside.
  for (let i: u32 = 0; i < body.solverMass.heavyCount; i++) {
    const heavy = body.solverMass.heavy[i];
    const p = heavy.index;
    const predicted = addProduct(body.particles.previous[p], body.particles.velocity[p], step);
    const weighted = scale(sub(body.particles.previous[p], pivot), fraction * massInSolve(body, p));
    twist = sub(twist, cross(weighted, sub(heavy.beforeSolve, predicted)));
  }
  const turn = scale(inverseInertiaTimes(twist, x, y, z), -1);
  for (let p: u32 = 0; p < body.particles.count; p++) {
    if (body.particles.inverseMass[p] > 0)
      body.particles.position[p] = add(
        body.particles.position[p],
        cross(turn, sub(body.particles.previous[p], pivot)),
      );
  }
}

/** Before the body's solve: notes where the heavy particles are. */
export function beginSpin(body: BodyRecord): void {
  const masses = body.solverMass;
  for (let i: u32 = 0; i < masses.heavyCount; i++)
    masses.heavy[i].beforeSolve = body.particles.position[masses.heavy[i].index];
}
