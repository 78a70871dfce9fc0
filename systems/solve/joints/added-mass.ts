/**
 * Added mass for a light collider between two large forces, such as a hook or a tray under a crate.
 *
 * Joints and contacts are solved one after another, so a force F moves a collider of mass m by F h² / m, and then back. A
 * joint takes that for an old gap, which it closes no faster than its recovery speed, and so the load would sink for ever.
 * As a particle does (kernels/assembly/solve/mass/), the collider gets inertia that has no weight, so what rests is exact.
 * Once the load has gone, the mass that is left has weight again, or a slack hook would float down.
 */
import { normAt } from '../../../components/math/vector.js';
import { isDynamic } from '../../../components/tags.js';
import {
  COLLIDER_MASS_DECAY_RATE,
  COLLIDER_MASS_HEADROOM,
  JOINT_RECOVERY_SPEED,
  LOADED_DEAD_BAND,
  MAX_ADDED_MASS_FRACTION,
  MAX_COLLIDER_TRAVEL,
} from '../../../kernels/tolerances/solve.js';
import { DYNAMIC_COLLIDERS } from '../../runtime/queries.js';
import type { ColliderState, JointEnd } from '../../runtime/records.js';
import type { State } from '../../runtime/state.js';

/** After the dynamic colliders' records are written. */
export function weighColliders({ entities, heap, settings, tables }: State): void {
  const { addedMass, unloaded } = tables.Collider;
  const { f32 } = heap;
  for (const collider of entities.query(DYNAMIC_COLLIDERS)) {
    const { record, slot, island, jointCount, load } = collider;
    if (jointCount === 0) addedMass[slot] = 0;
    if (jointCount === 0 || !island) continue;
    const trueFraction = 1 / (1 + addedMass[slot]);
    record.inverseMass *= trueFraction;
    for (let k = 0; k < 3; k++) {
      f32[record.inverseInertiaAt + k] *= trueFraction;
      f32[record.angularAccelerationAt + k] *= trueFraction;
      if (!unloaded[slot]) f32[record.gravityAt + k] *= trueFraction;
      load[k] = f32[record.velocityAt + k] + f32[record.gravityAt + k] / settings.tickRate;
    }
    load[3] = 0;
  }
}

/** Counts the force of one of its joints, in N. */
export function addLoad({ entity }: JointEnd, force: number): void {
  if (isDynamic(entity)) (entity as ColliderState).load[3] += force;
}

/** After the joints have reported. New mass arrives with no energy, and so slows the collider. */
export function adaptColliderMasses({ entities, settings, tables }: State): void {
  const { addedMass, unloaded } = tables.Collider;
  const { velocity, angularVelocity } = tables.Anchor;
  for (const { record, slot, island, jointCount, load, coupling } of entities.query(DYNAMIC_COLLIDERS)) {
    if (coupling && jointCount === 0) coupling.overload = 0;
    if (jointCount === 0 || !island) continue;
    const before = 1 / record.inverseMass;
    for (let k = 0; k < 3; k++) load[k] -= velocity[3 * slot + k];
    const cancelled = load[3] - before * normAt(load, 0) * settings.tickRate;
    const needed = (cancelled * island.record.step) / (MAX_COLLIDER_TRAVEL * JOINT_RECOVERY_SPEED);
    const most = MAX_ADDED_MASS_FRACTION * (island.record.mass - before);
    // An engine's body must get the same mass as its collider, so the coupling adds it.
    if (coupling) {
      coupling.overload = Math.max(0, Math.min(COLLIDER_MASS_HEADROOM * needed, most) / before);
      continue;
    }
    let after = Math.min(before, most);
    unloaded[slot] = Number(addedMass[slot] > 0 && needed < LOADED_DEAD_BAND * before);
    if (unloaded[slot]) after /= 1 + COLLIDER_MASS_DECAY_RATE / settings.tickRate;
    if (needed > before) after = Math.min(COLLIDER_MASS_HEADROOM * needed, most);
    addedMass[slot] = Math.max(0, (1 + addedMass[slot]) * (after / before) - 1);
    if (!(after > before)) continue;
    for (let at = 3 * slot; at < 3 * slot + 3; at++) {
      velocity[at] *= Math.sqrt(before / after);
      angularVelocity[at] *= Math.sqrt(before / after);
    }
  }
}
