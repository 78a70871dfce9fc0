/**
 * Real cloth loses energy in its threads as a load works it. Light particles cannot, so a pinned body takes that loss
 * from whatever it carries, and passes it straight to its pins.
 */
import { pinVelocity } from './collide/survey';
import { BodyRecord, IslandRecord } from './records';
import { fitRigidMotion } from './rigid';
import { isSolid } from './self-collide/records';
import { add, addProduct, cross, dot, length, scale, splat, sub, TINY, zero } from './vector';

/** What rests in a pinned body loses its motion at this rate, in 1/s, but to no more than this share of the contact force. */
export const SETTLING_RATE: f32 = 6;
export const SETTLING_SHARE: f32 = 0.25;
/** Rolling resistance, as a share of the load. */
export const ROLLING: f32 = 0.05;
/** A ball's moment of inertia is 0.4 M r², and its RMS radius √0.6 r. This is 0.4 r over that radius. */
const ROLLING_INERTIA: f32 = 0.52;

/** Damps a solid's bounce and its roll. `gained` is the velocity that the cloth has given it in this tick. */
function cradle(solid: BodyRecord, cloth: BodyRecord, gained: v128): void {
  const load = length(gained);
  if (!(load > 0 && isFinite(load))) return;
  fitRigidMotion(solid);
  const normal = scale(gained, 1 / load);
  const bounce =
    dot(sub(solid.rigidDrift, pinVelocity(cloth)), normal) * min<f32>(1, SETTLING_RATE * solid.tick);
  const slowing = -max<f32>(-SETTLING_SHARE * load, min<f32>(bounce, SETTLING_SHARE * load));
  const roll = addProduct(solid.rigidSpin, normal, splat(-dot(solid.rigidSpin, normal)));
  const most = (ROLLING * load) / (ROLLING_INERTIA * solid.gyration);
  const braking = scale(roll, -min<f32>(1, most / (length(roll) + TINY)));
  for (let p: u32 = 0; p < solid.particleCount; p++) {
    if (!(solid.inverseMass[p] > 0)) continue;
    const turning = cross(braking, sub(solid.position[p], solid.rigidCenter));
    solid.velocity[p] = addProduct(add(solid.velocity[p], turning), normal, splat(slowing));
  }
}

// @inline
function carries(cloth: BodyRecord, solid: BodyRecord): bool {
  return !isSolid(cloth) && cloth.pinCount > 0 && isSolid(solid) && solid.pinCount === 0;
}

/** After an island's last substep, has pinned cloth cradle the loose solids that it touched. */
export function cradleSolids(island: IslandRecord, substep: u32): void {
  if (substep + 1 < island.substeps) return;
  for (let i: u32 = 0; i < island.bodyCount; i++) {
    const owner = island.bodies[i];
    const links = owner.contact.links;
    // The links between two bodies are side by side in their owner's list.
    let received = zero();
    for (let k: u32 = 0, count = owner.contact.linkCount; k < count; k++) {
      const link = links[k];
      const other = link.first === owner ? link.second : link.first;
      received = link.first === owner ? add(received, link.received) : sub(received, link.received);
      if (k + 1 < count && other !== owner && (links[k + 1].first === other || links[k + 1].second === other))
        continue;
      if (carries(other, owner))
        cradle(owner, other, scale(received, 1 / (island.step * f32(owner.totalMass))));
      if (carries(owner, other))
        cradle(other, owner, scale(received, -1 / (island.step * f32(other.totalMass))));
      received = zero();
    }
  }
}
