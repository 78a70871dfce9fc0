/**
 * Solves all the contact points of a group of dynamic colliders together, by sequential impulses (Catto 2005). The result
 * is each collider's `shift` and `twist`. Plain passes would need as many as the ratio of the masses, so they are
 * accelerated by conjugate gradients (Silcowitz-Hansen, Niebe and Erleben 2010), which need about its square root.
 */
import {
  COLD_START_EFFORT,
  MAX_RIGID_VISITS,
  RIGID_PASSES,
  RIGID_SOLVE_RESOLUTION,
  RIGID_SOLVE_TOLERANCE,
} from '../../../tolerances/rigid';
import { ColliderRecord, ContactPoint } from '../../layout/collider';
import {
  add,
  addProduct,
  capped,
  cross,
  dot,
  lane0,
  lane3,
  mul,
  normalize,
  scale,
  splat,
  sub,
  TINY,
  transform,
  vector,
  xyz,
  zero,
} from '../../math/vector';
import { rollingLimit } from '../rolling';
import { probeOf } from '../shapes';
import { solveSupportedFriction, tangentOf } from '../squeeze';
import { pushSoftPoint, softDisplacement } from './soft-points';

// @inline
function twistOf(rigid: ColliderRecord, torque: v128): v128 {
  return transform(rigid.inverseInertiaX, rigid.inverseInertiaY, rigid.inverseInertiaZ, torque);
}

/** The relative displacement that the solver has given a point so far. */
// @inline
export function displacementAt(rigid: ColliderRecord, point: ContactPoint): v128 {
  const own = add(rigid.shift, cross(rigid.twist, point.lever));
  const other = point.other;
  if (point.isSoft) return sub(own, softDisplacement(point));
  return other ? sub(own, add(other.shift, cross(other.twist, point.otherLever))) : own;
}

/** The whole impulse on a point's owner. */
export function impulseOf(point: ContactPoint): v128 {
  return addProduct(point.frictionImpulse, point.normal, splat(point.normalImpulse));
}

// @inline
function push(rigid: ColliderRecord, point: ContactPoint, impulse: v128): void {
  rigid.shift = addProduct(rigid.shift, impulse, splat(rigid.inverseMass));
  rigid.twist = add(rigid.twist, twistOf(rigid, cross(point.lever, impulse)));
  const other = point.other;
  if (point.isSoft) pushSoftPoint(point, impulse);
  if (!other) return;
  other.shift = addProduct(other.shift, impulse, splat(-other.inverseMass));
  other.twist = sub(other.twist, twistOf(other, cross(point.otherLever, impulse)));
}

/** The displacement along u for a unit impulse along v: Σ u·v / m + (r × u)ᵀ I⁻¹ (r × v), over both colliders. */
function weightOf(rigid: ColliderRecord, point: ContactPoint, u: v128, v: v128): f32 {
  const other = point.other;
  const own =
    rigid.inverseMass * dot(u, v) + dot(cross(point.lever, u), twistOf(rigid, cross(point.lever, v)));
  if (point.isSoft) return own + dot(point.fractions, mul(point.fractions, point.inverseMasses)) * dot(u, v);
  if (!other) return own;
  const lever = point.otherLever;
  return own + other.inverseMass * dot(u, v) + dot(cross(lever, u), twistOf(other, cross(lever, v)));
}

/** Gives a new point its effective masses, and no impulse. */
export function preparePoint(rigid: ColliderRecord, point: ContactPoint): void {
  const normal = point.normal;
  const u = normalize(cross(normal, abs(lane0(normal)) < 0.5 ? vector(1, 0, 0) : vector(0, 1, 0)));
  const v = cross(normal, u);
  const uu = weightOf(rigid, point, u, u);
  const vv = weightOf(rigid, point, v, v);
  const uv = weightOf(rigid, point, u, v);
  point.normalWeight = weightOf(rigid, point, normal, normal);
  // The greater eigenvalue. With one weight for all directions, friction ends up exactly against the slide.
  point.tangentWeight = (uu + vv + sqrt<f32>((uu - vv) * (uu - vv) + 4 * uv * uv)) / 2;
  point.normalImpulse = 0;
  point.frictionImpulse = point.rollingImpulse = zero();
}

/** Adds to a point's impulses: friction in x, y, z, then the normal impulse. A particle passes it on, and stays put. */
export function addImpulses(rigid: ColliderRecord, point: ContactPoint, change: v128): void {
  point.normalImpulse += lane3(change);
  point.frictionImpulse = add(point.frictionImpulse, xyz(change));
  point.supportImpulse = add(point.supportImpulse, xyz(change));
  push(rigid, point, addProduct(xyz(change), point.normal, splat(lane3(change))));
}

/** Brakes the turn of one dynamic collider on another. On anything else, `solveRollingResistance` does. */
function resistRolling(rigid: ColliderRecord, point: ContactPoint): void {
  const other = point.other;
  const turn = sub(add(rigid.turn, rigid.twist), add(other.turn, other.twist));
  const axis = normalize(turn);
  const weight = dot(axis, add(twistOf(rigid, axis), twistOf(other, axis))) + TINY;
  const limit = rollingLimit(point.normalImpulse, min(rigid.extent, other.extent), false);
  const total = capped(addProduct(point.rollingImpulse, turn, splat(-1 / weight)), limit);
  const change = sub(total, point.rollingImpulse);
  point.rollingImpulse = total;
  rigid.twist = add(rigid.twist, twistOf(rigid, change));
  other.twist = sub(other.twist, twistOf(other, change));
}

/** Updates one point's impulses, and sets its `change`. Returns false if the contact is open and has no impulse. */
// @inline
function solvePoint(rigid: ColliderRecord, point: ContactPoint, rubs: bool): bool {
  const normal = point.normal;
  const missing = point.depth - dot(normal, displacementAt(rigid, point));
  const load = point.isSoft && point.squeezer ? point.squeezer.squeezeLoad : <f32>0;
  if (
    missing <= 0 &&
    point.normalImpulse + load === 0 &&
    !v128.any_true(f32x4.ne(point.frictionImpulse, zero()))
  )
    return false;
  const pressed = max<f32>(-point.normalImpulse, missing / point.normalWeight);
  point.normalImpulse += pressed;
  push(rigid, point, scale(normal, pressed));
  let rubbed = zero();
  if (rubs) {
    const before = point.frictionImpulse;
    const slide = tangentOf(add(point.motion, displacementAt(rigid, point)), normal);
    point.frictionImpulse =
      point.pair && !point.isSoft
        ? solveSupportedFriction(point, slide, point.tangentWeight)
        : capped(
            addProduct(before, slide, splat(-1 / point.tangentWeight)),
            point.friction * (point.normalImpulse + load),
          );
    rubbed = sub(point.frictionImpulse, before);
    push(rigid, point, rubbed);
    if (point.other && point.rolls) resistRolling(rigid, point);
  }
  point.change = probeOf(rubbed, pressed);
  return true;
}

/** Runs the passes, from the impulses that the points have. `rubs` says whether there is friction, and `withSoft` whether soft points count. */
export function solvePoints(first: ColliderRecord, rubs: bool, isCold: bool, withSoft: bool): void {
  const effort = isCold && first.next ? COLD_START_EFFORT : 1;
  let mass: f32 = 0;
  let lightest: f32 = 0;
  let size: f32 = 0;
  let visits = 0;
  for (let rigid = first; rigid; rigid = rigid.next) {
    mass += 1 / rigid.inverseMass;
    lightest = max(lightest, rigid.inverseMass);
    visits += effort * MAX_RIGID_VISITS;
    for (let i: u32 = 0; i < rigid.contactPointCount; i++) {
      size = max(size, rigid.contactPoints[i].depth);
      rigid.contactPoints[i].direction = zero();
    }
  }
  const passes = f32(effort) * RIGID_PASSES * sqrt<f32>(mass * lightest);
  let lastNorm: f32 = Infinity;
  for (let pass: f32 = 1; ; pass++) {
    // The changes' squares, as energy and as displacement.
    let norm: f32 = 0;
    let moved: f32 = 0;
    for (let rigid = first; rigid; rigid = rigid.next) {
      for (let i: u32 = 0; i < rigid.contactPointCount; i++) {
        const point = rigid.contactPoints[i];
        if ((point.isSoft && !withSoft) || !solvePoint(rigid, point, rubs)) {
          point.direction = point.change = zero();
          continue;
        }
        visits--;
        const pressed = lane3(point.change) * lane3(point.change) * point.normalWeight;
        const rubbed = dot(point.change, point.change) * point.tangentWeight;
        norm += pressed + rubbed;
        const squared = pressed * point.normalWeight + rubbed * point.tangentWeight;
        if (!point.pair || squared > RIGID_SOLVE_RESOLUTION * RIGID_SOLVE_RESOLUTION) moved += squared;
      }
    }
    if (
      pass >= passes ||
      (pass >= RIGID_PASSES && visits < 0) ||
      !(moved > RIGID_SOLVE_TOLERANCE * RIGID_SOLVE_TOLERANCE * size * size)
    )
      return;
    // Fletcher and Reeves's β. A pass that changed more than the last starts the search afresh.
    const beta = splat(norm < lastNorm ? norm / lastNorm : 0);
    lastNorm = norm;
    for (let rigid = first; rigid; rigid = rigid.next) {
      for (let i: u32 = 0; i < rigid.contactPointCount; i++) {
        const point = rigid.contactPoints[i];
        const step = mul(point.direction, beta);
        point.direction = add(step, point.change);
        if (v128.any_true(step)) addImpulses(rigid, point, step);
      }
    }
  }
}
