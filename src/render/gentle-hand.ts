/**
 * The hand near cloth that can tear. A collider without a mass pushes with any force, so a drag would rip whatever it catches.
 * There the hand lends it a mass for the ticks of each frame, and then has a finite strength for it as for any other.
 */
import { AXES, type Triple } from '../../components/math/vector.js';
import { extentOf } from '../../systems/collide/bounds.js';
import { TEARABLE_BODIES } from '../../systems/runtime/queries.js';
import type { ColliderHandle } from '../handles/collider.js';
import { inside } from '../handles/handle.js';
import type { Body } from '../types/body.js';
import type { Collider, ColliderDef } from '../types/collider.js';
import { HAND_ACCELERATION } from './hand.js';
import { bodiesTiedTo } from './paused-drag.js';
import { tripleOf } from './pose.js';

/** The lent mass is at most this fraction of the cloth's. The hand then pulls with about seven times the cloth's weight. */
const MASS_FRACTION = 1 / 3;
/** The hand's force is at most this fraction of what tears a strip as wide as the collider's radius. A corner bears on less. */
const STRENGTH_FRACTION = 1 / 4;
/** Cloth is near within this many of the collider's radii of its path. The second one is for the cloth's own motion. */
const NEAR_RADII = 2;
/** The hand's greatest speed there, in m/s, since a blow is stronger than its pull. It is absolute: about that of a real swing. */
export const GENTLE_SPEED: number = 8;

/**
 * The mass, in kg, with which the hand cannot rip any cloth on the way to `goal`. It is Infinity where no cloth can tear, and for
 * a collider that is the ground or has something tied to it, which a drag is meant to pull.
 */
export function gentleMass(collider: Collider, settings: ColliderDef, goal: Triple): number {
  if (settings.shape === 'plane' || settings.shape === 'heightfield') return Infinity;
  const [state, record] = (collider as ColliderHandle)[inside]('makeDraggable');
  const [from, radius] = [tripleOf(collider.position), extentOf(state.tables, record.slot)];
  let least = Infinity;
  for (const { handle, slot } of state.entities.query(TEARABLE_BODIES)) {
    const body = handle as Body;
    if (body.kind !== 'cloth') continue;
    const { min, max } = body.drawnBounds();
    const [lower, upper] = [tripleOf(min), tripleOf(max)];
    const gapOn = (k: number): number =>
      Math.max(lower[k] - Math.max(from[k], goal[k]), Math.min(from[k], goal[k]) - upper[k]);
    if (AXES.some((k) => gapOn(k) > NEAR_RADII * radius)) continue;
    const { layer, mask, fabric } = body.settings;
    if (!(layer & settings.mask! && mask & settings.layer!)) continue;
    const strength = fabric!.structural * (state.tables.Body.tearRatio[slot] - 1) * radius;
    least = Math.min(least, MASS_FRACTION * body.mass, (STRENGTH_FRACTION * strength) / HAND_ACCELERATION);
  }
  return least < Infinity && bodiesTiedTo(collider).length === 0 ? least : Infinity;
}
