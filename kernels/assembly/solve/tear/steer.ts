/** Turns a crack in cloth: aside with the grain where the load is even, along the load where that lies in a band, and never back. */
import {
  CRACK_HEADING_CELLS,
  CRACK_RAGGEDNESS,
  CRACK_TURN_PREFERENCE,
  MIN_CRACK_TURN_COSINE,
} from '../../../tolerances/tearing';
import { add, addProduct, dot, normalize, splat, sub, zero } from '../../math/vector';
import { List } from '../../memory';
import { cornerOf, CrackRecord, hasCorner, originalOf } from './crack';
import { grainAt } from './direction';
import { chooseSides } from './sides';

/** The score of a direction that is ruled out. */
const BACKWARDS: f32 = -1;

/** The unit vector to a particle from the centre of the split particles near it, in the rest shape. Zero if there are none. */
function headingAt(crack: CrackRecord, particle: u32): v128 {
  const body = crack.body;
  const rest = body.particles.rest;
  const cellArea: f32 = (2 * body.surface.restArea) / f32(body.surface.triangleCount);
  let heading = zero();
  // Copies come last, and this round's have no `source` yet.
  let copy = body.particles.count + crack.copyCount - 1;
  for (; copy >= body.particles.count || crack.source[copy] !== copy; copy--) {
    const offset = sub(rest[particle], rest[originalOf(crack, copy)]);
    if (dot(offset, offset) < CRACK_HEADING_CELLS * CRACK_HEADING_CELLS * cellArea)
      heading = add(heading, offset);
  }
  return normalize(heading);
}

/**
 * Σ load × (1 + cos θ) over the crack's next tips: the neighbours that both sides of the current star hold, at an angle θ
 * from the heading. Round a real tip the opening stress is greatest straight ahead, and falls to nothing on the crack's own
 * flanks. A coarse mesh shows a high strain there, and a crack that followed it would cut out a strip.
 */
function scoreAhead(crack: CrackRecord, loads: List<f32>, heading: v128): f32 {
  const body = crack.body;
  const rest = body.particles.rest;
  let total: f32 = 0;
  for (let i: u32 = 0; i < crack.starSize; i++) {
    for (let j: u32 = 0; j < i; j++) {
      for (let k: u32 = 0; k < 3 && crack.groups[i] !== crack.groups[j]; k++) {
        const corner = cornerOf(body, crack.star[i], k);
        if (corner === crack.current || !hasCorner(body, crack.star[j], corner)) continue;
        const tip = originalOf(crack, corner);
        const cosine = dot(heading, normalize(sub(rest[tip], rest[crack.current])));
        if (cosine < MIN_CRACK_TURN_COSINE) return BACKWARDS;
        total += loads[tip] * (1 + cosine);
      }
    }
  }
  return total;
}

/** The normal to split the current particle by, given its main stretch. */
export function steer(crack: CrackRecord, loads: List<f32>, particle: u32, axis: v128): v128 {
  const grain = grainAt(crack.source[particle]);
  const heading = headingAt(crack, particle);
  let chosen = axis;
  let best = BACKWARDS;
  for (let side: f32 = 1; side >= -1; side -= 1) {
    const normal = addProduct(axis, grain, splat(side * CRACK_RAGGEDNESS));
    if (!chooseSides(crack, crack.body.particles.rest[particle], normal, false)) continue;
    const score = scoreAhead(crack, loads, heading);
    if (score === BACKWARDS || score <= CRACK_TURN_PREFERENCE * best) continue;
    best = score;
    chosen = normal;
  }
  return chosen;
}
