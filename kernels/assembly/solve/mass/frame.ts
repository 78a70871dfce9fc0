/** The frame that added mass comes from, and the momentum that it takes away. */
import { addVelocity, meanVelocity } from '../../integrate/body-motion';
import { BodyRecord } from '../../layout/body';
import { IslandRecord } from '../../layout/island';
import { add, addProduct, div, dot, scale, splat, sub, TINY, zero } from '../../math/vector';
import { isFixed } from '../joints/ends';

/**
 * Whether a collider without a mass has touched one of the island's bodies in this tick, or is near one of its dynamic
 * colliders. With `still`, only one that does not move counts.
 */
function touchesScenery(island: IslandRecord, still: bool): bool {
  for (let i: u32 = 0; i < island.pairCount; i++) {
    const pair = island.pairs[i];
    if (!pair.dynamic && v128.any_true(pair.impulse) && !(still && v128.any_true(pair.travel))) return true;
  }
  for (let i: u32 = 0; i < island.dynamicCount; i++) {
    const rigid = island.dynamics[i];
    for (let k: u32 = 0; k < rigid.rigidPairCount; k++) {
      const pair = rigid.rigidPairs[k];
      if (!pair.dynamic && !(still && v128.any_true(pair.travel))) return true;
    }
  }
  return false;
}

function centerVelocity(island: IslandRecord): v128 {
  let momentum = zero();
  for (let i: u32 = 0; i < island.dynamicCount; i++)
    momentum = addProduct(momentum, island.dynamics[i].velocity, splat(1 / island.dynamics[i].inverseMass));
  for (let i: u32 = 0; i < island.bodyCount; i++) {
    const body = island.bodies[i];
    momentum = addProduct(momentum, meanVelocity(body), splat(f32(body.particles.totalMass)));
  }
  return scale(momentum, 1 / island.mass);
}

/** The velocity of the island's first pin or anchor; else of the still scenery that it touches; else of its centre of mass. */
export function frameVelocityOf(island: IslandRecord): v128 {
  for (let i: u32 = 0; i < island.bodyCount; i++) {
    const particles = island.bodies[i].particles;
    for (let p: u32 = 0; particles.pinCount > 0 && p < particles.count; p++)
      if (particles.pinned[p] && particles.mass[p] > 0) return particles.velocity[p];
  }
  for (let i: u32 = 0; i < 2 * island.jointCount; i++) {
    const end = island.jointEnds[i];
    if (isFixed(end)) return scale(end.travel, 1 / (island.step * f32(island.substeps)));
  }
  return touchesScenery(island, true) ? zero() : centerVelocity(island);
}

/** Counts the momentum that the body's added mass has taken in this substep: Σ μ Δv. */
export function countLostMomentum(island: IslandRecord, body: BodyRecord): void {
  const particles = body.particles;
  const step = splat(body.params.step);
  let momentum = island.lostMomentum;
  for (let i: u32 = 0; i < body.solverMass.heavyCount; i++) {
    const heavy = body.solverMass.heavy[i];
    const p = heavy.index;
    const gained = sub(div(sub(particles.position[p], particles.previous[p]), step), heavy.velocity);
    momentum = addProduct(momentum, gained, splat(particles.addedMass[p] * particles.mass[p]));
  }
  island.lostMomentum = momentum;
}

/**
 * At the end of the tick. The added mass exists only in the solver, so an island that nothing holds gets back the
 * momentum Σ μ Δv that the added mass has absorbed. In any other island, that momentum goes to the pins or the ground.
 */
export function returnMomentum(island: IslandRecord): void {
  const change = scale(island.lostMomentum, 1 / (island.mass + TINY));
  if (!(dot(change, change) > 0 && dot(change, change) < Infinity) || touchesScenery(island, false)) return;
  for (let i: u32 = 0; i < island.dynamicCount; i++)
    island.dynamics[i].velocity = add(island.dynamics[i].velocity, change);
  for (let i: u32 = 0; i < island.bodyCount; i++) {
    const body = island.bodies[i];
    for (let p: u32 = 0; p < body.particles.count; p++)
      if (body.particles.inverseMass[p] > 0) addVelocity(body, p, change);
  }
}
