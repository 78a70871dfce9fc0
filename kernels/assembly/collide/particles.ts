/** Keeps particles a thickness away from a collider. */
import { Shape } from '../../../components/enums';
import {
  MAX_SQUEEZE_DEPTH,
  MESH_CONTACT_PASSES,
  PARTICLE_SLOP,
  SPECULATIVE_GAP_FRACTION,
  SUPPORT_RANGE,
} from '../../tolerances/collide';
import { isCloth, isPresent } from '../layout/body';
import { PairRecord } from '../layout/collider';
import { isFiltered } from '../layout/filters';
import { addProduct, dot, length, splat, sub, vector, xyz, zero } from '../math/vector';
import { addSupport, firmnessOf, IMMOVABLE } from '../solve/mass/support';
import { blockEnd, listNearBlocks, pathIsFar } from './blocks';
import { dynamicDisplacement, localMotion, localPosition, particleMotion, toBody } from './frame';
import { findLateExit } from './inside-mesh';
import { keepSupported, keepContact } from './relax';
import { applyReaction, inverseMassOf, solveContact } from './response';
import { collideResting } from './resting';
import { distanceOf, isConvex } from './shapes';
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

export function collideParticles(pair: PairRecord): void {
  const state = pair.body.collide;
  const blockCount = listNearBlocks(pair, SUPPORT_RANGE * pair.thickness);
  if (blockCount === 0) return;
  if (pair.dynamic || !isConvex(pair.collider)) {
    const passes = isConvex(pair.collider) ? 1 : MESH_CONTACT_PASSES;
    for (let i: u32 = 0; i < blockCount; i++) collideBlock(pair, state.nearBlocks[i], passes);
    return;
  }
  const isPlain = !(pair.relaxed | pair.notesSupports | pair.filterBit) && !state.slipping;
  for (let i: u32 = 0, left = collideResting(pair, blockCount, isPlain); i < left; i++)
    collideParticle(pair, state.closeParticles[i]);
}

/**
 * A link on an edge levers its light far end up, and that particle then has no contact. When `relaxContacts` passes the link's
 * load to the heavy particle on the edge, the far end drops back, and perhaps into the collider. This stops it there.
 */
export function stopDroppedParticles(pair: PairRecord): void {
  pair.relaxed = 0;
  pair.body.collide.measuredRange = -1;
  collideParticles(pair);
}

/**
 * A tip that presses on a triangle near two supported corners levers the third far up, after that corner has had its own
 * contact. This stops it at a dynamic collider's side, as an impact that is not solved again.
 */
export function stopFlungParticles(pair: PairRecord): void {
  const body = pair.body;
  pair.relaxed = 0;
  body.collide.measuredRange = -1;
  for (let i: u32 = 0, count = listNearBlocks(pair, pair.thickness); i < count; i++) {
    for (let p = body.collide.nearBlocks[i], end = blockEnd(body, p); p < end; p++) {
      const isSupported =
        body.solverMass.hasSupports && firmnessOf(body.solverMass.supports[p]) === IMMOVABLE;
      if (!isSupported && length(particleMotion(pair, p)) > pair.thickness) collideParticle(pair, p);
    }
  }
}
