/** Lands a collider that has a mass on those that have none. It touches them with its corners; a sphere is one corner. */
import { add, addProduct, cross, dot, length, scale, splat, sub, TINY, zero } from '../vector';
import { clamp } from './closest';
import { motionOf, placeOf, rotate, setFrame, toBody, toCollider } from './frame';
import { brake, fly, kick, spinFrom } from './free';
import { ColliderRecord, FeatureRecord, PairRecord, Shape } from './records';
import { distanceOf } from './shapes';
import { sweepPoint } from './sweep';

/** The share of its speed with which a sphere bounces, where it lands faster than LEAST_BOUNCE m/s. */
const RESTITUTION: f32 = 0.4;
const LEAST_BOUNCE: f32 = 0.5;
/** Rolling resistance, as a share of the load. */
const ROLLING: f32 = 0.02;
/** Several corners share a load, and have to agree on it. */
const PASSES = 4;

// @inline
function give(guest: ColliderRecord, lever: v128, direction: v128): f32 {
  const arm = cross(lever, direction);
  return guest.inverseMass + dot(arm, spinFrom(guest, arm));
}

/** How the collider that is landed on sees a point of the guest move. */
// @inline
function motionAt(pair: PairRecord, guest: ColliderRecord, lever: v128): v128 {
  const position = add(guest.moved, lever);
  return add(
    motionOf(pair, position, position),
    toCollider(pair, add(guest.stride, cross(guest.turn, lever))),
  );
}

/** Returns whether the corner touches. */
function landCorner(pair: PairRecord, guest: ColliderRecord, corner: FeatureRecord, step: f32): bool {
  const arm = rotate(guest.endRotation, corner.a);
  const gap = max<f32>(corner.radius, pair.thickness);
  const place = placeOf(pair, add(guest.moved, arm));
  const plane = sweepPoint(pair.collider, pair.sightings[0], place, motionAt(pair, guest, arm), gap);
  const depth = gap - distanceOf(plane);
  if (!(depth > 0)) return false;
  const normal = toBody(pair, plane);
  const lever = addProduct(arm, normal, splat(-corner.radius));
  const motion = toBody(pair, motionAt(pair, guest, lever));
  const approach = -dot(normal, motion);
  const stop = clamp(approach, 0, depth);
  const slide = addProduct(motion, normal, splat(approach));
  const slid = length(slide) + TINY;
  const load = stop / give(guest, lever, normal);
  const grip = min<f32>((pair.friction * load) / slid, 1 / give(guest, lever, scale(slide, 1 / slid)));
  const push = sub(scale(normal, load), scale(slide, grip));
  kick(guest, push, cross(lever, push), step);
  kick(guest, zero(), brake(guest, 1, ROLLING * load * length(lever), step), step);
  guest.moved = addProduct(guest.moved, normal, splat(min<f32>(depth - stop, pair.recovery)));
  if (guest.shape === Shape.sphere && approach > LEAST_BOUNCE * step)
    guest.velocity = addProduct(guest.velocity, normal, splat(((1 + RESTITUTION) * approach - stop) / step));
  return true;
}

export function land(guest: ColliderRecord, substep: u32, count: u32, step: f32): void {
  for (let i: u32 = 0; i < guest.landingCount; i++) {
    const pair = guest.landings[i];
    setFrame(pair, substep, count);
    let touching = true;
    for (let pass = guest.shape === Shape.sphere ? 1 : PASSES; pass > 0 && touching; pass--) {
      touching = false;
      for (let f: u32 = 0; f < guest.featureCount; f++) {
        const feature = guest.features[pass & 1 ? f : guest.featureCount - 1 - f];
        if (feature.isCorner && landCorner(pair, guest, feature, step)) touching = true;
      }
    }
  }
}

/** A whole tick of a free collider that no awake body is near. */
export function flyAlone(collider: ColliderRecord, count: u32, step: f32): void {
  for (let substep: u32 = 0; substep < count; substep++) {
    fly(collider, step);
    land(collider, substep, count, step);
  }
}
