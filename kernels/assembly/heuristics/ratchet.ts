/**
 * Cloth runs over a corner without friction until its tension is the same on both sides. Triangles do not: the one on the
 * corner tilts until it faces the greater pull, and holds like a ratchet, with any number of substeps. So a driven corner
 * pushes along the normal of the cloth around that triangle, which does not tilt with it.
 */
import { MAX_RATCHET_SLOPE, MIN_RATCHET_COSINE } from '../../tolerances/heuristics';
import { toBody, toCollider } from '../collide/frame';
import { BodyRecord } from '../layout/body';
import { PairRecord } from '../layout/collider';
import {
  add,
  addProduct,
  capped,
  cross,
  dot,
  lane0,
  length,
  scale,
  splat,
  sub,
  turn,
  zero,
} from '../math/vector';

/** Twice the vector area of the triangles round a particle, or with `isWide`, the sum of that over its neighbours. */
function fanArea(body: BodyRecord, p: u32, isWide: bool): v128 {
  const surface = body.surface;
  const position = body.particles.position;
  let area = zero();
  for (let fan = surface.fanStarts[p], end = surface.fanStarts[p + 1]; fan < end; fan++) {
    const at = 3 * surface.fans[fan];
    const a = surface.triangles[at];
    const b = surface.triangles[at + 1];
    const c = surface.triangles[at + 2];
    area = add(
      area,
      isWide
        ? fanArea(body, a === p ? b : b === p ? c : a, false)
        : cross(sub(position[b], position[a]), sub(position[c], position[a])),
    );
  }
  return area;
}

/**
 * Turns the pair's `reaction`, which is λ along `normal` n, towards the cloth's normal N. It adds λ (N / (N · n) − n), which is
 * across n, so the contact is still met.
 */
export function releaseRatchet(pair: PairRecord, point: v128, normal: v128): void {
  let area = zero();
  for (let corner = 0, particles = pair.particles, fractions = pair.weights; corner < 3; corner++) {
    if (lane0(fractions) > 0)
      area = addProduct(
        area,
        fanArea(pair.body, i32x4.extract_lane(particles, 0), true),
        splat(lane0(fractions)),
      );
    particles = turn(particles);
    fractions = turn(fractions);
  }
  area = toCollider(pair, area);
  const along = dot(area, normal);
  if (!(abs(along) > MIN_RATCHET_COSINE * length(area))) return;
  const slope = capped(sub(scale(area, 1 / along), normal), MAX_RATCHET_SLOPE);
  const push = scale(slope, dot(pair.reaction, toBody(pair, normal)));
  pair.reaction = add(pair.reaction, toBody(pair, push));
  pair.push = sub(pair.push, push);
  pair.torque = sub(pair.torque, cross(point, push));
}
