/**
 * A game's system may run more often than an island takes substeps. Its forces are then summed here, each weighted by
 * the fraction of the island's substep that it lasts, so that the island gets their mean and no impulse is lost. Time is
 * counted in parts: `runs` of them make a substep of the island, and `island.substeps` make a run of the system.
 */
import { IslandRecord } from '../layout/island';
import { addProduct, mul, splat, zero } from '../math/vector';
import { reserveList } from '../memory';

/** Starts a tick's sums. A force that was left since the last tick lasts a whole substep. */
export function beginHeldForces(island: IslandRecord): void {
  for (let i: u32 = 0; i < island.bodyCount; i++) {
    const body = island.bodies[i];
    body.particles.heldForce = reserveList(body, body.particles.heldForce, body.particles.count);
    body.particles.heldForce.fillBytes(0, body.particles.count);
  }
  holdForces(island, island.substeps);
}

/** Adds to the sum the forces of the runs that lie wholly in the coming substep. */
export function holdForces(island: IslandRecord, runs: u32): void {
  const weight = splat(f32(island.substeps) / f32(runs));
  for (let i: u32 = 0; i < island.bodyCount; i++) {
    const particles = island.bodies[i].particles;
    const force = particles.force;
    const held = particles.heldForce;
    for (let p: u32 = 0, count = particles.count; p < count; p++) {
      held[p] = addProduct(held[p], force[p], weight);
      force[p] = zero();
    }
  }
}

/** Gives the substep its sum. The last run ends `overhang` parts after the substep, and those start the next sum. */
export function releaseForces(island: IslandRecord, runs: u32, overhang: u32): void {
  const now = splat(f32(island.substeps - overhang) / f32(runs));
  const later = splat(f32(overhang) / f32(runs));
  for (let i: u32 = 0; i < island.bodyCount; i++) {
    const particles = island.bodies[i].particles;
    const force = particles.force;
    const held = particles.heldForce;
    for (let p: u32 = 0, count = particles.count; p < count; p++) {
      const last = force[p];
      force[p] = addProduct(held[p], last, now);
      held[p] = mul(last, later);
    }
  }
}
