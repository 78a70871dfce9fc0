/** Keeps particles a thickness away from a collider. */
import { isPresent } from '../cook/masses';
import { dot, sub } from '../vector';
import { BLOCK, blockEnd, blockIsFar } from './blocks';
import { givenWay, motionOf, placeOf, toBody, xyz } from './frame';
import { PairRecord, Shape } from './records';
import { react, respond, weightOf } from './respond';
import { distanceOf } from './shapes';
import { sweepPoint } from './sweep';

/** A particle braces if it is within this many thicknesses of the surface. */
const BRACING_GAP: f32 = 1.1;
/** A corner of a mesh can hold a particle with three faces at once. */
const MESH_PASSES = 3;

/** Returns how far it pushed, in m. */
// @inline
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

export function touchParticles(pair: PairRecord): void {
  const body = pair.body;
  const passes = pair.collider.shape === Shape.mesh ? MESH_PASSES : 1;
  for (let first: u32 = 0; first < body.particleCount; first += BLOCK) {
    if (blockIsFar(pair, first, BRACING_GAP * pair.thickness)) continue;
    for (let p = first, end = blockEnd(body, first); p < end; p++) {
      for (let pass = 1; ; pass++) {
        const pushed = touchParticle(pair, p);
        if (pass === passes || !(pushed > 0)) break;
        if (pair.sightings[p].count === 1 && pushed < pair.thickness / 8) break;
      }
    }
  }
}
