/** Looks a tick ahead, to tell a collider that will hit a body from one that only passes near it. */
import {
  IMPACT_AIM_FRACTION,
  IMPACT_PATH_MARGIN,
  MAX_SWEEP_STEPS,
  TRIANGLE_REACH,
} from '../../tolerances/collide';
import { relativeSpeed } from '../integrate/body-motion';
import { BodyRecord } from '../layout/body';
import { PairRecord } from '../layout/collider';
import { add, addProduct, dot, length, scale, splat, sub, vector } from '../math/vector';
import { measureEdges } from './edges';
import { localMotion, localPosition, setFrame } from './frame';
import { reserveCollideState } from './index';
import { distanceOf, isConvex } from './shapes';
import { emptyCache, probe } from './sweep';

/** Whether a point comes within `range` of a shape on its way, by conservative advancement. */
function passesWithin(pair: PairRecord, end: v128, motion: v128, range: f32): bool {
  const travel = length(motion);
  for (let step = 0, left: f32 = 1; step < MAX_SWEEP_STEPS; step++) {
    const found = probe(
      pair.collider,
      emptyCache(pair),
      addProduct(end, motion, splat(-left)),
      range + left * travel,
    );
    const approach = isConvex(pair.collider) ? -dot(found, motion) : travel;
    if (distanceOf(found) <= range) break;
    if (!(distanceOf(found) - left * approach <= range)) return false;
    left -= (distanceOf(found) - IMPACT_AIM_FRACTION * range) / approach;
  }
  return true;
}

/**
 * As `relativeSpeed`, but a body that is being dragged has not caught up: it is held back by its first pin, or it is stretched
 * too far and counts as still.
 */
export function passingSpeed(body: BodyRecord, x: f32, y: f32, z: f32): f32 {
  const particles = body.particles;
  reserveCollideState(body, body.collide.pairCount);
  measureEdges(body, particles.position, true);
  if (body.collide.slipping) return length(vector(x, y, z));
  const speed = relativeSpeed(body, x, y, z);
  for (let p: u32 = 0; particles.pinCount > 0 && p < particles.count; p++)
    if (particles.pinned[p] && particles.mass[p] > 0)
      return max<f32>(speed, length(sub(vector(x, y, z), particles.velocity[p])));
  return speed;
}

/** The pair must hold the collider's predicted path, as if it had no mass. A mesh that deforms may always hit. */
export function mayHit(pair: PairRecord): bool {
  const body = pair.body;
  if (pair.collider.facetMotions) return true;
  setFrame(pair, 0, 1);
  measureEdges(body, body.particles.position, true);
  // A turning collider's points move along arcs, where this follows chords.
  const arc = pair.sweep - length(pair.stepDisplacement);
  const range = TRIANGLE_REACH * body.collide.longestEdge + body.params.thickness + arc;
  for (let p: u32 = 0; p < body.particles.count; p++) {
    const from = body.particles.position[p];
    const path = scale(body.particles.velocity[p], body.params.tick);
    const to = add(from, path);
    if (
      passesWithin(
        pair,
        localPosition(pair, to),
        localMotion(pair, from, to),
        range + IMPACT_PATH_MARGIN * length(path),
      )
    )
      return true;
  }
  return false;
}
