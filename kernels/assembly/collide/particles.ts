/** Keeps particles a thickness away from a collider. */
import { Shape } from '../../../components/enums';
import {
  MAX_SQUEEZE_DEPTH,
  MESH_CONTACT_PASSES,
  PARTICLE_SLOP,
  SPECULATIVE_GAP_FRACTION,
  SUPPORT_RANGE,
  SWEEP_HIT_FRACTION,
} from '../../tolerances/collide';
import { isCloth, isPresent } from '../layout/body';
import { PairRecord } from '../layout/collider';
import { addLoad, loadOf } from '../layout/load';
import { isFiltered } from '../layout/filters';
import {
  add,
  addProduct,
  cross,
  div,
  dot,
  scale,
  splat,
  sub,
  transform,
  vector,
  xyz,
  zero,
} from '../math/vector';
import { addSupport } from '../solve/mass/support';
import { BLOCK, blockEnd, blockIsFar, growBlock, pathIsFar } from './blocks';
import { dynamicDisplacement, localMotion, localPosition, toBody, toCollider } from './frame';
import { findLateExit } from './inside-mesh';
import { keepSupported, keepContact } from './relax';
import { applyReaction, inverseMassOf, solveContact } from './response';
import { distanceOf, isConvex, probeShape } from './shapes';
import { squeeze } from './squeeze';
import { sweepPoint } from './sweep';

/**
 * How much of the pull on a particle deep inside a collider goes unresisted, in m. If contact held that particle
 * still, its threads would stretch as their other ends are pushed out, and spring back when the particle came free.
 */
function excessPull(pair: PairRecord, p: u32, normal: v128): f32 {
  const particles = pair.body.particles;
  const predicted = addProduct(particles.previous[p], particles.velocity[p], splat(pair.body.params.step));
  return max<f32>(0, dot(toBody(pair, normal), sub(predicted, particles.position[p])) - 2 * pair.recovery);
}

/** Returns how far it pushed, in m. */
export function collideParticle(pair: PairRecord, p: u32): f32 {
  const body = pair.body;
  if (isFiltered(body.filters, pair.filterBit, p)) return 0;
  let local = localPosition(pair, body.particles.position[p]);
  let motion = localMotion(pair, body.particles.previous[p], body.particles.position[p]);
  if (pair.dynamic) {
    const displaced = dynamicDisplacement(pair, local);
    local = sub(local, displaced);
    motion = sub(motion, displaced);
  }
  const cache = pair.proximityCaches[p];
  const span: f32 = pair.collider.facetMotions ? pair.span : 0;
  if (span) cache.time = pair.time;
  const plane = sweepPoint(pair.collider, cache, local, motion, pair.thickness, span);
  if (pair.collider.closed && findLateExit(pair, p, sub(local, motion), plane))
    return collideParticle(pair, p);
  if (span) motion = addProduct(motion, cache.surfaceMotion, splat(-span));
  if (pair.notesSupports && distanceOf(plane) < SUPPORT_RANGE * pair.thickness)
    addSupport(body, p, pair, toBody(pair, plane));
  const depth = pair.thickness - distanceOf(plane);
  if (!(depth > (pair.relaxed ? -SPECULATIVE_GAP_FRACTION * pair.thickness : 0))) return 0;
  const normal = xyz(plane);
  // Past the thickness, a mesh's probe may be only a bound, with no normal.
  if (!v128.any_true(normal)) return 0;
  const weight = inverseMassOf(pair, p, normal);
  const overlap = depth + dot(normal, motion);
  if (!(weight > 0 || (pair.dynamic && isPresent(body, p)))) return 0;
  if (overlap > MAX_SQUEEZE_DEPTH * pair.thickness && isCloth(body))
    motion = addProduct(motion, normal, splat(excessPull(pair, p, normal)));
  pair.particles = i32x4.splat(p);
  pair.weights = vector(1, 0, 0);
  if (pair.dynamic && keepSupported(pair, local, normal, overlap, splat(weight))) return 0;
  const pushed =
    depth > 0 && solveContact(pair, local, normal, depth, motion, weight, body.collide.snagged[p] !== 0);
  if (pushed) applyReaction(pair, p, 1, weight);
  else pair.reaction = zero();
  if (pushed && body.solverMass.needsSupports) addSupport(body, p, pair, toBody(pair, normal));
  if (pair.relaxed) keepContact(pair, local, normal, overlap, splat(weight));
  if (!pair.dynamic && pushed && overlap > PARTICLE_SLOP)
    squeeze(pair, p, toBody(pair, normal), min<f32>(overlap, depth));
  return pushed ? -dot(normal, motion) : 0;
}

function collideBlock(pair: PairRecord, first: u32, passes: i32): void {
  for (let p = first, end = blockEnd(pair.body, first); p < end; p++) {
    if (pathIsFar(pair, p, SUPPORT_RANGE * pair.thickness)) continue;
    for (let pass = 1; ; pass++) {
      const pushed = collideParticle(pair, p);
      if (pass === passes || !(pushed > 0)) break;
      const oneFacet = pair.collider.shape === Shape.mesh && pair.proximityCaches[p].count === 1;
      if (oneFacet && pushed < pair.thickness / 8) break;
    }
  }
}

/** The move that stops a particle which came by `motion`, and holds it by friction, if it was not overlapping before. */
// @inline
function restingMove(pair: PairRecord, normal: v128, motion: v128, approach: f32, stop: f32): v128 {
  const slide = addProduct(motion, normal, splat(approach));
  const slid = dot(slide, slide);
  const hold = pair.friction * stop;
  return sub(scale(normal, stop), slid > hold * hold ? scale(slide, hold / sqrt<f32>(slid)) : slide);
}

/**
 * The same contact for a convex shape without a mass, with its sums kept in registers. Whatever is fast or overlapping
 * is left to `collideParticle`.
 */
function collideBlockConvex(pair: PairRecord, first: u32): void {
  const body = pair.body;
  const position = body.particles.position;
  const previous = body.particles.previous;
  const inverseMass = body.particles.inverseMass;
  const thickness = pair.thickness;
  const center = pair.center;
  const x = pair.inverseX;
  const y = pair.inverseY;
  const z = pair.inverseZ;
  let push = zero();
  let torque = zero();
  for (let p = first, end = blockEnd(body, first); p < end; p++) {
    if (pathIsFar(pair, p, thickness)) continue;
    const local = transform(x, y, z, sub(position[p], center));
    const motion = localMotion(pair, previous[p], position[p]);
    const probe = probeShape(pair.collider, local);
    const depth = thickness - distanceOf(probe);
    const approach = -dot(probe, motion);
    // The shape lies behind the probe's plane, and the whole path before it.
    if (depth <= 0 && distanceOf(probe) + approach > SWEEP_HIT_FRACTION * thickness) continue;
    if (!(depth > 0 && depth - approach <= PARTICLE_SLOP && distanceOf(probe) > 0)) {
      collideParticle(pair, p);
      continue;
    }
    const stop = depth < approach ? depth : approach;
    if (!(stop > 0 && inverseMass[p] > 0)) continue;
    const move = restingMove(pair, xyz(probe), motion, approach, stop);
    position[p] = add(position[p], toBody(pair, move));
    growBlock(body.collide, p, position[p]);
    const reaction = div(move, splat(inverseMass[p]));
    push = sub(push, reaction);
    torque = sub(torque, cross(local, reaction));
    if (body.solverMass.needsSupports) addSupport(body, p, pair, toBody(pair, probe));
    if (pair.sampled) addLoad(loadOf(pair), position[p], toBody(pair, probe), stop / inverseMass[p]);
  }
  pair.push = add(pair.push, push);
  pair.torque = add(pair.torque, torque);
}

/** The same again for a floor or a ball that does not turn, which needs no change of frame. */
// @inline
function collideBlockFast(pair: PairRecord, first: u32, isSphere: bool): void {
  const body = pair.body;
  const position = body.particles.position;
  const previous = body.particles.previous;
  const inverseMass = body.particles.inverseMass;
  const center = pair.center;
  const stepDisplacement = pair.stepDisplacement;
  const radius = pair.collider.radius;
  const reach = radius + pair.thickness;
  const limit = isSphere ? reach * reach : reach;
  const up = toBody(pair, pair.collider.face0);
  let push = zero();
  let torque = zero();
  for (let p = first, end = blockEnd(body, first); p < end; p++) {
    const lever = sub(position[p], center);
    const motion = sub(sub(position[p], previous[p]), stepDisplacement);
    const fast = isSphere && dot(motion, motion) * 64 > radius * radius;
    const measure = dot(lever, isSphere ? lever : up);
    if (!fast && !(limit > measure)) continue;
    const distance = isSphere ? sqrt<f32>(measure) : measure;
    const normal = isSphere ? div(lever, splat(distance)) : up;
    const depth = reach - distance;
    const approach = -dot(normal, motion);
    if (fast || !(depth - approach <= PARTICLE_SLOP)) {
      collideParticle(pair, p);
      continue;
    }
    const stop = depth < approach ? depth : approach;
    if (!(stop > 0 && dot(motion, motion) < Infinity && inverseMass[p] > 0)) continue;
    const move = restingMove(pair, normal, motion, approach, stop);
    position[p] = add(position[p], move);
    growBlock(body.collide, p, position[p]);
    const reaction = div(move, splat(inverseMass[p]));
    push = sub(push, reaction);
    torque = sub(torque, cross(lever, reaction));
    if (body.solverMass.needsSupports) addSupport(body, p, pair, normal);
    if (pair.sampled) addLoad(loadOf(pair), position[p], normal, stop / inverseMass[p]);
  }
  pair.push = add(pair.push, toCollider(pair, push));
  pair.torque = add(pair.torque, toCollider(pair, torque));
}

export function collideParticles(pair: PairRecord): void {
  const body = pair.body;
  const shape = pair.collider.shape;
  const passes = isConvex(pair.collider) ? 1 : MESH_CONTACT_PASSES;
  const plain =
    isConvex(pair.collider) &&
    !(pair.relaxed | pair.notesSupports | pair.filterBit) &&
    !body.collide.slipping;
  for (let first: u32 = 0; first < body.particles.count; first += BLOCK) {
    if (blockIsFar(pair, first, SUPPORT_RANGE * pair.thickness)) continue;
    if (!plain) collideBlock(pair, first, passes);
    else if (shape === Shape.sphere && !pair.turning) collideBlockFast(pair, first, true);
    else if (shape === Shape.plane && !pair.turning) collideBlockFast(pair, first, false);
    else collideBlockConvex(pair, first);
  }
}
