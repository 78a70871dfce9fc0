/**
 * Collision filters: the particles that skip contact with a joined body or collider, since the joint holds them too
 * close.
 */
import { FILTERED_POINT_WEIGHT } from '../../tolerances/rigid';
import { List } from '../memory';

@unmanaged
export class CollisionFilters {
  /** The addresses of those bodies' and colliders' records. None in a tick without joints. */
  count: u32;
  partners: List<usize>;
  /** For each particle, a bit for each partner that it passes through. Past 32, partners share bits. */
  masks: List<u32>;
}

/** A partner's bit, or 0. */
export function filterBitOf(filters: CollisionFilters, partner: usize): u32 {
  for (let i: u32 = 0; i < filters.count; i++) if (filters.partners[i] === partner) return 1 << i;
  return 0;
}

// @inline
export function isFiltered(filters: CollisionFilters, filterBit: u32, particle: u32): bool {
  return filterBit !== 0 && (filters.masks[particle] & filterBit) !== 0;
}

/** The same for the point with these weights on three particles. */
export function isPointFiltered(
  filters: CollisionFilters,
  filterBit: u32,
  particles: v128,
  weights: v128,
): bool {
  let filtered: f32 = 0;
  if (isFiltered(filters, filterBit, i32x4.extract_lane(particles, 0)))
    filtered += f32x4.extract_lane(weights, 0);
  if (isFiltered(filters, filterBit, i32x4.extract_lane(particles, 1)))
    filtered += f32x4.extract_lane(weights, 1);
  if (isFiltered(filters, filterBit, i32x4.extract_lane(particles, 2)))
    filtered += f32x4.extract_lane(weights, 2);
  return filtered > FILTERED_POINT_WEIGHT;
}
