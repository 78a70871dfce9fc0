/**
 * Friction on a particle that is squeezed between two colliders. The particle hardly moves into either collider, so
 * its own contacts do not give the normal force that friction needs.
 */
import { MAX_SQUEEZE_DEPTH, MAX_SUPPORTED_POINTS } from '../../tolerances/collide';
import { INTO_SUPPORT_COSINE } from '../../tolerances/solve';
import { isCloth } from '../layout/body';
import { ColliderRecord, ContactPoint, PairRecord } from '../layout/collider';
import { ON_BODY } from '../layout/rigid-pair';
import { addLoad, loadOf } from '../layout/load';
import {
  add,
  addProduct,
  capped,
  cross,
  dot,
  lane3,
  length,
  scale,
  splat,
  sub,
  xyz,
  zero,
} from '../math/vector';
import { supportPairOf } from '../solve/mass/support';
import { addContactPoint, addSoftLoad, reportImpulse } from './dynamic';
import { particleMotion, toBody } from './frame';
import { softDisplacement } from './rigid/soft-points';
import { probeOf } from './shapes';

/** The part of v that lies across a unit normal. */
// @inline
export function tangentOf(v: v128, normal: v128): v128 {
  return addProduct(v, normal, splat(-dot(normal, v)));
}

/** How a particle has moved in this substep relative to a collider, in the body's frame. */
function motionOn(pair: PairRecord, particle: u32): v128 {
  return toBody(pair, particleMotion(pair, particle));
}

function rub(pair: PairRecord, particle: u32, normal: v128, load: f32): void {
  const particles = pair.body.particles;
  const held = capped(tangentOf(motionOn(pair, particle), normal), pair.friction * load);
  particles.position[particle] = sub(particles.position[particle], held);
  reportImpulse(pair, particles.position[particle], scale(held, 1 / particles.inverseMass[particle]));
}

/**
 * Notes a particle's overlap with a collider that has no mass. If it has just overlapped another from the other side,
 * the body is compressed between them like a spring, and both rub on it: the rougher one last, so that it wins.
 */
export function squeeze(pair: PairRecord, particle: u32, normal: v128, overlap: f32): void {
  const state = pair.body.collide;
  const last = state.overlaps[particle];
  const other = changetype<PairRecord>(last.pair);
  const depth = max<f32>(overlap, lane3(last.probe));
  if (
    last.pair &&
    dot(last.probe, normal) < INTO_SUPPORT_COSINE &&
    depth < MAX_SQUEEZE_DEPTH * pair.thickness &&
    !state.slipping
  ) {
    const load = (pair.squeeze * depth) / pair.thickness;
    if (other.friction <= pair.friction) rub(other, particle, normal, load);
    rub(pair, particle, normal, load);
    if (other.friction > pair.friction) rub(other, particle, normal, load);
  }
  last.pair = changetype<usize>(pair);
  last.probe = probeOf(normal, overlap);
  state.anyDepenetrated = true;
}

/**
 * Makes a supported particle a contact point of the dynamic collider that presses on it, so that all of the collider's
 * supports are solved together. `overlap` is the depth before this substep. Returns false if the list is full.
 */
export function addSupportedPoint(
  pair: PairRecord,
  particle: u32,
  local: v128,
  normal: v128,
  overlap: f32,
): bool {
  const rigid = pair.collider;
  if (rigid.contactPointCount >= MAX_SUPPORTED_POINTS) return false;
  const point = addContactPoint(rigid);
  point.source = ON_BODY;
  point.pair = changetype<usize>(pair);
  point.support = supportPairOf(pair.body, particle);
  point.supportNormal = xyz(pair.body.solverMass.supportNormals[particle]);
  point.particle = particle;
  point.lever = toBody(pair, local);
  point.normal = scale(toBody(pair, normal), -1);
  point.separation = -overlap;
  point.friction = pair.friction;
  if (isCloth(pair.body)) point.restitution = max(pair.restitution, point.support.restitution);
  return true;
}

/** Completes the point, once every other contact has moved the particle and the collider. */
export function prepareSupportedPoint(rigid: ColliderRecord, point: ContactPoint): void {
  const pair = changetype<PairRecord>(point.pair);
  const particles = pair.body.particles;
  point.slide = tangentOf(motionOn(point.support, point.particle), point.supportNormal);
  const moved = sub(particles.position[point.particle], particles.previous[point.particle]);
  // Only the support moves the collider. A particle that sinks on to it makes room, and one that rises has no mass behind it.
  const motion = motionOn(point.support, point.particle);
  point.separation += max<f32>(0, -dot(motion, point.supportNormal)) * dot(point.normal, point.supportNormal);
  point.motion = sub(add(rigid.stepDisplacement, cross(rigid.turn, point.lever)), sub(moved, motion));
  point.supportImpulse = zero();
  point.position = particles.position[point.particle];
}

/** What the two frictions of a point together give its particle. */
function netImpulse(point: ContactPoint, friction: v128): v128 {
  return tangentOf(sub(point.supportImpulse, friction), point.supportNormal);
}

/**
 * The friction on the collider, which slides by `slide` relative to the support and has inverse effective mass k. With
 * the impulses f on the collider and g from the support, the particle slides by s + w (g − f), for its inverse mass w.
 * The particle is so light that f and g are solved together: first as if it stuck to the support, where g = f − s/w,
 * and as sliding if g is past the support's limit. Moves the particle at once, since other points may use it.
 */
export function solveSupportedFriction(point: ContactPoint, slide: v128, k: f32): v128 {
  const particles = point.support.body.particles;
  const w = particles.inverseMass[point.particle];
  const limit = point.friction * point.normalImpulse;
  const supportLimit = point.support.friction * point.normalImpulse;
  const unheld = addProduct(
    particles.position[point.particle],
    netImpulse(point, point.frictionImpulse),
    splat(-w),
  );
  const s = add(point.slide, sub(unheld, point.position));
  const pull = scale(s, 1 / w);
  let friction = capped(addProduct(point.frictionImpulse, slide, splat(-1 / k)), limit);
  point.supportImpulse = sub(friction, pull);
  if (length(point.supportImpulse) > supportLimit) {
    const moved = addProduct(
      s,
      sub(capped(point.supportImpulse, supportLimit), point.frictionImpulse),
      splat(w),
    );
    friction = capped(addProduct(point.frictionImpulse, sub(moved, slide), splat(1 / (k + w))), limit);
    point.supportImpulse = capped(sub(friction, pull), supportLimit);
  }
  particles.position[point.particle] = addProduct(unheld, netImpulse(point, friction), splat(w));
  return friction;
}

/** Reports the impulses of a point on a body: to its collider, and to what a supported particle lies on. */
export function finishBodyPoint(point: ContactPoint): void {
  const pair = changetype<PairRecord>(point.pair);
  if (!point.isSoft && point.normalImpulse > 0) pair.body.contact.isSqueezed = true;
  const moved = point.isSoft
    ? softDisplacement(point)
    : sub(pair.body.particles.position[point.particle], point.position);
  if (length(moved) > pair.thickness / 4) pair.body.collide.strayed = true;
  const position = add(pair.center, point.lever);
  const push = addProduct(point.frictionImpulse, point.normal, splat(point.normalImpulse));
  reportImpulse(pair, position, push);
  if (!point.isSoft)
    reportImpulse(point.support, position, scale(add(push, netImpulse(point, point.frictionImpulse)), -1));
  addSoftLoad(pair, point.normalImpulse);
  if (pair.sampled) addLoad(loadOf(pair), position, f32x4.neg(point.normal), point.normalImpulse);
}
