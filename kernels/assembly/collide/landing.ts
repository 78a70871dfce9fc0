/**
 * Lands a collider that has a mass on those that have none. It touches them with its corners; a sphere is one corner.
 * The corners share its weight by sequential impulses (Catto 2005), whose totals are what Coulomb's law limits.
 */
import { reserveRows } from '../memory';
import { add, addProduct, capped, cross, dot, length, normalize, scale, splat, sub, zero } from '../vector';
import { motionOf, placeOf, rotate, setFrame, toBody, toCollider } from './frame';
import { brake, fly, kick, spinFrom } from './free';
import { ColliderRecord, FeatureRecord, FootRecord, PairRecord, Shape } from './records';
import { distanceOf } from './shapes';
import { sweepPoint } from './sweep';

/** The share of its speed with which a sphere bounces, where it lands faster than LEAST_BOUNCE m/s. */
const RESTITUTION: f32 = 0.4;
const LEAST_BOUNCE: f32 = 0.5;
/** Rolling resistance, as a share of the load. */
const ROLLING: f32 = 0.02;
const PASSES = 12;
const MOST_FEET: u32 = 256;

/** How the collider that is landed on sees a point of the guest move. */
// @inline
function motionAt(pair: PairRecord, guest: ColliderRecord, lever: v128): v128 {
  const position = add(guest.moved, lever);
  return add(
    motionOf(pair, position, position),
    toCollider(pair, add(guest.stride, cross(guest.turn, lever))),
  );
}

/** Fills in `foot`, and returns whether the corner touches or nearly does. */
function findFoot(pair: PairRecord, guest: ColliderRecord, corner: FeatureRecord, foot: FootRecord): bool {
  const arm = rotate(guest.endRotation, corner.a);
  const gap = max<f32>(corner.radius, pair.thickness);
  const place = placeOf(pair, add(guest.moved, arm));
  const plane = sweepPoint(pair.collider, pair.sightings[0], place, motionAt(pair, guest, arm), gap);
  const depth = gap - distanceOf(plane);
  if (!(depth > -pair.thickness && dot(plane, plane) > 0)) return false;
  foot.normal = toBody(pair, plane);
  foot.lever = addProduct(arm, foot.normal, splat(-corner.radius));
  foot.motion = toBody(pair, motionAt(pair, guest, foot.lever));
  foot.depth = min<f32>(depth, -dot(foot.normal, foot.motion));
  foot.overlap = min<f32>(depth - foot.depth, pair.recovery);
  foot.friction = pair.friction;
  foot.load = 0;
  foot.grip = zero();
  return true;
}

// @inline
function give(guest: ColliderRecord, lever: v128, direction: v128): f32 {
  const arm = cross(lever, direction);
  return guest.inverseMass + dot(arm, spinFrom(guest, arm));
}

/** Mends a foot's load and grip, given the push and the torque of all the feet. Returns the change. */
function press(guest: ColliderRecord, foot: FootRecord, push: v128, torque: v128): v128 {
  const normal = foot.normal;
  const given = add(scale(push, guest.inverseMass), cross(spinFrom(guest, torque), foot.lever));
  const load = max<f32>(0, foot.load + (foot.depth - dot(normal, given)) / give(guest, foot.lever, normal));
  const motion = add(foot.motion, given);
  const slide = addProduct(motion, normal, splat(-dot(normal, motion)));
  const grip = capped(
    addProduct(foot.grip, slide, splat(-1 / give(guest, foot.lever, normalize(slide)))),
    foot.friction * load,
  );
  const change = addProduct(sub(grip, foot.grip), normal, splat(load - foot.load));
  foot.load = load;
  foot.grip = grip;
  return change;
}

function stand(guest: ColliderRecord, count: u32, step: f32): void {
  let push = zero();
  let torque = zero();
  for (let pass = guest.shape === Shape.sphere && count === 1 ? 1 : PASSES; pass > 0; pass--) {
    for (let i: u32 = 0; i < count; i++) {
      const foot = guest.feet[i];
      const change = press(guest, foot, push, torque);
      push = add(push, change);
      torque = add(torque, cross(foot.lever, change));
    }
  }
  kick(guest, push, torque, step);
  kick(guest, zero(), brake(guest, ROLLING * length(push) * guest.extent, step), step);

  let lift = zero();
  for (let i: u32 = 0; i < count; i++) {
    const foot = guest.feet[i];
    lift = addProduct(lift, foot.normal, splat(max<f32>(0, foot.overlap - dot(lift, foot.normal))));
    const approach = -dot(foot.normal, foot.motion);
    if (guest.shape === Shape.sphere && foot.load > 0 && approach > LEAST_BOUNCE * step) {
      const missing = (RESTITUTION * approach + approach - foot.depth) / step;
      guest.velocity = addProduct(guest.velocity, foot.normal, splat(missing));
    }
  }
  guest.moved = add(guest.moved, lift);
}

export function land(guest: ColliderRecord, substep: u32, substeps: u32, step: f32): void {
  let count: u32 = 0;
  for (let i: u32 = 0; i < guest.landingCount; i++) {
    const pair = guest.landings[i];
    setFrame(pair, substep, substeps);
    for (let f: u32 = 0; f < guest.featureCount; f++) {
      const corner = guest.features[f];
      if (!corner.isCorner || !findFoot(pair, guest, corner, guest.feet[count])) continue;
      if (++count < MOST_FEET) continue;
      stand(guest, count, step);
      count = 0;
    }
  }
  if (count > 0) stand(guest, count, step);
}

/** Makes room for a tick's work, since a substep cannot allocate. */
export function prepareLanding(guest: ColliderRecord): void {
  guest.feet = reserveRows(guest, guest.feet, min<u32>(MOST_FEET, guest.landingCount * guest.featureCount));
}

/** A whole tick of a free collider that no awake body is near. */
export function flyAlone(collider: ColliderRecord, substeps: u32, tickRate: f64): void {
  const step = f32(1 / (tickRate * substeps));
  for (let substep: u32 = 0; substep < substeps; substep++) {
    fly(collider, step);
    land(collider, substep, substeps, step);
  }
}
