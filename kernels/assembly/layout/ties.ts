/** Where a body has no contact with what it is joined to, since the joint holds the two closer than contact would. */
import { List } from '../memory';

@unmanaged
export class Ties {
  /** The addresses of those bodies' and colliders' records. None in a tick without joints. */
  count: u32;
  partners: List<usize>;
  /** For each particle, a bit for each partner that it passes through. Past 32, partners share bits. */
  masks: List<u32>;
}

/** A point of an edge or a triangle passes through if its tied corners have more than this weight. */
const TIED_WEIGHT: f32 = 0.3;
/** In m. A solid cannot bend away from what it is tied flush to, so it keeps only this gap from that. */
export const FLUSH_GAP: f32 = 2e-4;

/** A partner's bit, or 0. */
export function tieTo(ties: Ties, partner: usize): u32 {
  for (let i: u32 = 0; i < ties.count; i++) if (ties.partners[i] === partner) return 1 << i;
  return 0;
}

// @inline
export function isTied(ties: Ties, tie: u32, particle: u32): bool {
  return tie !== 0 && (ties.masks[particle] & tie) !== 0;
}

/** The same for the point with these weights on three particles. */
export function isPointTied(ties: Ties, tie: u32, particles: v128, weights: v128): bool {
  let tied: f32 = 0;
  if (isTied(ties, tie, i32x4.extract_lane(particles, 0))) tied += f32x4.extract_lane(weights, 0);
  if (isTied(ties, tie, i32x4.extract_lane(particles, 1))) tied += f32x4.extract_lane(weights, 1);
  if (isTied(ties, tie, i32x4.extract_lane(particles, 2))) tied += f32x4.extract_lane(weights, 2);
  return tied > TIED_WEIGHT;
}
