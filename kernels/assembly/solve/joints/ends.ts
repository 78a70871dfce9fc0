/** Where a joint's end is, how readily it moves, and how an impulse moves it. */
import { applyImpulse, inverseInertiaWorld } from '../../collide/dynamic';
import { IslandRecord } from '../../layout/island';
import { JointEndRecord } from '../../layout/joint';
import { laneAt } from '../../math/lanes';
import { rotate } from '../../math/quaternion';
import { add, addProduct, cross, dot, scale, splat, sub, sum, zero } from '../../math/vector';

// @inline
export function isOnBody(end: JointEndRecord): bool {
  return changetype<usize>(end.body) !== 0;
}

// @inline
export function isOnCollider(end: JointEndRecord): bool {
  return changetype<usize>(end.collider) !== 0;
}

// @inline
export function particleAt(end: JointEndRecord, corner: u32): u32 {
  return load<u32>(changetype<usize>(end) + corner * sizeof<u32>(), offsetof<JointEndRecord>('particles'));
}

// @inline
export function weightAt(end: JointEndRecord, corner: u32): f32 {
  return laneAt(changetype<usize>(end) + offsetof<JointEndRecord>('place'), corner);
}

/** One bit for each corner of a body's cell that has a weight. None off a body. */
// @inline
export function cornersOf(end: JointEndRecord): u32 {
  return isOnBody(end) ? i32x4.bitmask(f32x4.gt(end.place, zero())) : 0;
}

/** Whether it is on an anchor, or on a collider without a mass. */
// @inline
export function isFixed(end: JointEndRecord): bool {
  return !isOnBody(end) && !isOnCollider(end);
}

/** Sets the end's `position`, `motion` and `lever`. */
export function locate(island: IslandRecord, end: JointEndRecord, substep: u32): void {
  let motion = scale(end.travel, 1 / f32(island.substeps));
  let position = scale(motion, f32(substep + 1));
  if (isOnCollider(end)) {
    end.lever = rotate(end.collider.endRotation, end.place);
    position = add(end.collider.displacement, end.lever);
    motion = add(end.collider.stepDisplacement, cross(end.collider.turn, end.lever));
  }
  for (let corners = cornersOf(end); corners; corners &= corners - 1) {
    const p = particleAt(end, ctz(corners));
    const weight = splat(weightAt(end, ctz(corners)));
    position = addProduct(position, end.body.particles.position[p], weight);
    motion = addProduct(motion, sub(end.body.particles.position[p], end.body.particles.previous[p]), weight);
  }
  end.position = add(end.start, position);
  end.motion = motion;
}

/** Along a unit direction, by the solver masses, in 1/kg. */
export function inverseEffectiveMass(end: JointEndRecord, direction: v128): f32 {
  let inverse: f32 = 0;
  if (isOnCollider(end)) {
    const arm = cross(end.lever, direction);
    inverse = end.collider.inverseMass + dot(arm, inverseInertiaWorld(end.collider, arm));
  }
  for (let corners = cornersOf(end); corners; corners &= corners - 1) {
    const weight = weightAt(end, ctz(corners));
    inverse += weight * weight * end.body.particles.inverseMass[particleAt(end, ctz(corners))];
  }
  return inverse;
}

/** A bound on what turning adds to the end's inverse effective mass in any direction, in 1/kg. Other joints hold a collider from turning. */
export function leverageOf(end: JointEndRecord): f32 {
  return isOnCollider(end) && end.jointCount === 1
    ? dot(end.lever, end.lever) * sum(end.collider.inverseInertia)
    : 0;
}

/** How far a unit impulse along a unit direction moves the end. A lever turns that away from the direction. */
export function responseOf(end: JointEndRecord, direction: v128): v128 {
  if (!isOnCollider(end)) return scale(direction, inverseEffectiveMass(end, direction));
  const turn = inverseInertiaWorld(end.collider, cross(end.lever, direction));
  return addProduct(cross(turn, end.lever), direction, splat(end.collider.inverseMass));
}

/** Applies an impulse times the substep. */
export function push(end: JointEndRecord, impulse: v128, step: f32): void {
  if (isOnCollider(end)) applyImpulse(end.collider, impulse, cross(end.lever, impulse), step);
  for (let corners = cornersOf(end); corners; corners &= corners - 1) {
    const p = particleAt(end, ctz(corners));
    const particles = end.body.particles;
    const weight = weightAt(end, ctz(corners)) * particles.inverseMass[p];
    particles.position[p] = addProduct(particles.position[p], impulse, splat(weight));
  }
}
