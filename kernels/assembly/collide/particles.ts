/** Keeps particles a thickness away from a collider. */
import { isPresent } from '../cook/masses';
import { add, addProduct, cross, div, dot, scale, splat, sub, zero } from '../vector';
import { BLOCK, blockEnd, blockIsFar, growBlock, pathIsFar } from './blocks';
import { givenWay, motionOf, placeOf, toBody, toCollider, xyz } from './frame';
import { PairRecord, Shape } from './records';
import { react, respond, SLOP, weightOf } from './respond';
import { distanceOf } from './shapes';
import { sweepPoint } from './sweep';

/** A particle braces if it is within this many thicknesses of the surface. */
const BRACING_GAP: f32 = 1.1;
/** A corner of a mesh can hold a particle with three faces at once. */
const MESH_PASSES = 3;

/** Returns how far it pushed, in m. */
function touchParticle(pair: PairRecord, p: u32): f32 {
  const body = pair.body;
  let place = placeOf(pair, body.position[p]);
  let motion = motionOf(pair, body.previous[p], body.position[p]);
  if (pair.free) {
    const given = givenWay(pair, place);
    place = sub(place, given);
    motion = sub(motion, given);
  }
  const plane = sweepPoint(pair.collider, pair.sightings[p], place, motion, pair.thickness);
  if (pair.bracing && distanceOf(plane) < BRACING_GAP * pair.thickness) {
    body.touch.braces[p] = pair;
    body.touch.braceNormals[p] = toBody(pair, plane);
  }
  const depth = pair.thickness - distanceOf(plane);
  if (!(depth > 0)) return 0;
  const normal = xyz(plane);
  const weight = weightOf(pair, p, normal);
  if (!(weight > 0 || (pair.free && isPresent(body, p)))) return 0;
  if (!respond(pair, place, normal, depth, motion, weight, body.touch.snagged[p] !== 0)) return 0;
  react(pair, p, 1, weight);
  return -dot(normal, motion);
}

function touchBlock(pair: PairRecord, first: u32, passes: i32): void {
  for (let p = first, end = blockEnd(pair.body, first); p < end; p++) {
    if (pathIsFar(pair, p, BRACING_GAP * pair.thickness)) continue;
    for (let pass = 1; ; pass++) {
      const pushed = touchParticle(pair, p);
      if (pass === passes || !(pushed > 0)) break;
      if (pair.sightings[p].count === 1 && pushed < pair.thickness / 8) break;
    }
  }
}

/**
 * The same contact for a floor or a ball that does not turn, which is most contact in most scenes. It needs no change
 * of frame, and keeps its sums in registers. Whatever is fast or overlapping is left to `touchParticle`.
 */
// @inline
function touchPlainly(pair: PairRecord, first: u32, isSphere: bool): void {
  const body = pair.body;
  const position = body.position;
  const previous = body.previous;
  const inverseMass = body.inverseMass;
  const center = pair.center;
  const stride = pair.stride;
  const radius = pair.collider.radius;
  const reach = radius + pair.thickness;
  const limit = isSphere ? reach * reach : reach;
  const up = toBody(pair, pair.collider.face0);
  let push = zero();
  let torque = zero();
  for (let p = first, end = blockEnd(body, first); p < end; p++) {
    const lever = sub(position[p], center);
    const motion = sub(sub(position[p], previous[p]), stride);
    const fast = isSphere && dot(motion, motion) * 64 > radius * radius;
    const measure = dot(lever, isSphere ? lever : up);
    if (!fast && !(limit > measure)) continue;
    const distance = isSphere ? sqrt<f32>(measure) : measure;
    const normal = isSphere ? div(lever, splat(distance)) : up;
    const depth = reach - distance;
    const approach = -dot(normal, motion);
    if (fast || !(depth - approach <= SLOP)) {
      touchParticle(pair, p);
      continue;
    }
    const stop = depth < approach ? depth : approach;
    const slide = addProduct(motion, normal, splat(approach));
    const slid = dot(slide, slide);
    if (!(stop > 0 && slid < Infinity && inverseMass[p] > 0)) continue;
    const hold = pair.friction * stop;
    const move = sub(scale(normal, stop), slid > hold * hold ? scale(slide, hold / sqrt<f32>(slid)) : slide);
    position[p] = add(position[p], move);
    growBlock(body.touch, p, position[p]);
    const reaction = div(move, splat(inverseMass[p]));
    push = sub(push, reaction);
    torque = sub(torque, cross(lever, reaction));
  }
  pair.push = add(pair.push, toCollider(pair, push));
  pair.torque = add(pair.torque, toCollider(pair, torque));
}

export function touchParticles(pair: PairRecord): void {
  const body = pair.body;
  const shape = pair.collider.shape;
  const passes = shape === Shape.mesh ? MESH_PASSES : 1;
  const plain = !(pair.free | pair.turning | pair.bracing) && !body.touch.slipping;
  for (let first: u32 = 0; first < body.particleCount; first += BLOCK) {
    if (blockIsFar(pair, first, BRACING_GAP * pair.thickness)) continue;
    if (plain && shape === Shape.sphere) touchPlainly(pair, first, true);
    else if (plain && shape === Shape.plane) touchPlainly(pair, first, false);
    else touchBlock(pair, first, passes);
  }
}
