/** Resolves one contact, as a position constraint with Coulomb friction (Müller et al. 2020, section 3.5). */
import { PARTICLE_SLOP } from '../../tolerances/collide';
import { isCloth } from '../layout/body';
import { PairRecord } from '../layout/collider';
import { addLoad, loadOf } from '../layout/load';
import {
  add,
  addProduct,
  capped,
  cross,
  dot,
  lane0,
  length,
  mul,
  scale,
  splat,
  sub,
  TINY,
  turn,
  zero,
} from '../math/vector';
import { firmnessOf, IMMOVABLE, supportAgainst, supportPairOf } from '../solve/mass/support';
import { growBlock } from './blocks';
import { reportImpulse } from './dynamic';
import { toBody } from './frame';

/** The inverse effective mass of a dynamic collider at a point, along a direction: 1/m + (r × n)ᵀ I⁻¹ (r × n). */
export function inverseEffectiveMass(pair: PairRecord, point: v128, direction: v128): f32 {
  if (!pair.dynamic) return 0;
  const arm = cross(point, direction);
  return pair.collider.inverseMass + dot(arm, mul(arm, pair.collider.inverseInertia));
}

/**
 * Sets the pair's `reaction` and `depenetration` for a point of inverse mass `weight` that came by `motion` to lie
 * `depth` too deep, and gives the collider the opposite. Returns false if it drops the contact instead.
 *
 * Only the depth gained in this substep is an impact. Older penetration is removed slowly, by a move that adds no
 * velocity. Deep penetration is removed only while the body does not pull back hard, so the two never fight. Cloth
 * that is stretched too far first loses its friction. If it still cannot slide off, it passes through.
 */
// @inline
export function solveContact(
  pair: PairRecord,
  point: v128,
  normal: v128,
  depth: f32,
  motion: v128,
  weight: f32,
  snagged: bool,
): bool {
  const approach = -dot(normal, motion);
  const stop: f32 = approach < depth ? (approach > 0 ? approach : 0) : depth;
  const dragged = pair.body.collide.slipping && stop > pair.snagDepth;
  if (dragged && snagged) return false;
  const overlap: f32 = depth - stop > PARTICLE_SLOP ? depth - stop : 0;
  const deep = overlap > pair.thickness + pair.recovery;
  const recovery = deep
    ? max<f32>(0, pair.recovery - (isCloth(pair.body) ? length(motion) / 2 : stop / 4))
    : pair.recovery;
  const slide = addProduct(motion, normal, splat(approach));
  const slid = length(slide) + TINY;
  const mass: f32 = 1 / (pair.dynamic ? weight + inverseEffectiveMass(pair, point, normal) : weight);
  const slidingMass: f32 = pair.dynamic
    ? 1 / (weight + inverseEffectiveMass(pair, point, scale(slide, 1 / slid)))
    : mass;
  const grip: f32 = dragged || (deep && isCloth(pair.body)) ? 0 : (pair.friction * stop * mass) / slid;
  const reaction = sub(scale(normal, stop * mass), scale(slide, grip < slidingMass ? grip : slidingMass));
  // A body that has gone non-finite must not take the collider with it.
  if (!(dot(reaction, reaction) + depth < Infinity)) return false;
  pair.gripped = u32(grip >= slidingMass);
  pair.push = sub(pair.push, reaction);
  pair.torque = sub(pair.torque, cross(point, reaction));
  if (pair.sampled)
    addLoad(loadOf(pair), add(pair.center, toBody(pair, point)), toBody(pair, normal), stop * mass);
  pair.reaction = toBody(pair, reaction);
  pair.depenetration = toBody(pair, scale(normal, (overlap < recovery ? overlap : recovery) * mass));
  if (pair.dynamic) {
    const shift = scale(pair.depenetration, pair.collider.inverseMass);
    pair.collider.displacement = sub(pair.collider.displacement, shift);
    pair.center = sub(pair.center, shift);
  }
  return true;
}

/**
 * A particle's inverse mass as the collider feels it. One that is pressed against an immovable collider has none,
 * or a heavy ball would sink through a cloth that lies on the floor.
 */
// @inline
export function inverseMassOf(pair: PairRecord, particle: u32, normal: v128): f32 {
  if (pair.dynamic && firmnessOf(supportAgainst(pair.body, particle, toBody(pair, normal))) === IMMOVABLE)
    return 0;
  return pair.body.particles.inverseMass[particle];
}

/** Moves a particle with no change of speed. However many contacts it has, it goes no farther than `recovery` in all. */
function depenetrate(pair: PairRecord, particle: u32, by: v128): void {
  const body = pair.body;
  const before = body.collide.depenetrations[particle];
  const total = capped(add(before, by), pair.recovery);
  body.collide.depenetrations[particle] = total;
  body.collide.anyDepenetrated = true;
  body.particles.position[particle] = add(body.particles.position[particle], sub(total, before));
  body.particles.previous[particle] = add(body.particles.previous[particle], sub(total, before));
}

/**
 * Gives a particle its fraction of the pair's reaction and depenetration. A supported particle passes that to its
 * support.
 */
// @inline
export function applyReaction(pair: PairRecord, particle: u32, fraction: f32, weight: f32): void {
  const body = pair.body;
  if (weight > 0) {
    const amount = splat(fraction * weight);
    if (v128.any_true(f32x4.ne(pair.depenetration, zero())))
      depenetrate(pair, particle, mul(pair.depenetration, amount));
    const position = addProduct(body.particles.position[particle], pair.reaction, amount);
    body.particles.position[particle] = position;
    growBlock(body.collide, particle, position);
  } else if (body.particles.inverseMass[particle] > 0) {
    const support = supportPairOf(body, particle);
    reportImpulse(support, body.particles.position[particle], scale(pair.reaction, fraction));
  }
}

/** The same for a point of a triangle. */
export function applyReactions(
  pair: PairRecord,
  particles: v128,
  fractions: v128,
  inverseMasses: v128,
): void {
  for (let corner = 0; corner < 3; corner++) {
    if (lane0(fractions) > 0)
      applyReaction(pair, i32x4.extract_lane(particles, 0), lane0(fractions), lane0(inverseMasses));
    particles = turn(particles);
    fractions = turn(fractions);
    inverseMasses = turn(inverseMasses);
  }
}
