/** Upper bounds on a collider's size and speed. */
import { normAt } from '../../components/math/vector.js';
import type { Tables } from '../../components/storage/tables.js';

/** No part of a collider is farther from its position, in m. A plane counts as 0. */
export function extentOf({ Collider }: Tables, slot: number): number {
  let squared = 0;
  for (let k = 3 * slot; k < 3 * slot + 3; k++)
    squared += Math.max(Collider.lower[k] * Collider.lower[k], Collider.upper[k] * Collider.upper[k]);
  return Math.sqrt(squared);
}

/** No part of a collider is faster relative to its position, in m/s. */
export function spinSpeed(tables: Tables, slot: number): number {
  return normAt(tables.Anchor.angularVelocity, 3 * slot) * extentOf(tables, slot);
}

/** No part of a collider is faster, in m/s. */
export function topSpeed(tables: Tables, slot: number): number {
  return normAt(tables.Anchor.velocity, 3 * slot) + spinSpeed(tables, slot);
}
