/**
 * bitECS keeps plain arrays by entity id. A write far past the end of one makes the engine turn it into a hash table
 * and back, which takes milliseconds. The first seam of a tear would do that, as it lands beyond ids held in reserve.
 */
import { $internal } from 'bitecs';
import type { InternalWorld, World } from 'bitecs';

function extend(list: number[], length: number): void {
  while (list.length < length) list.push(0);
}

/** Lengthens those arrays to cover the ids below `end`. A zero in them means that the id is not there. */
export function closeGaps(world: World, end: number): void {
  const { entityMasks, queries } = (world as InternalWorld)[$internal];
  for (const masks of entityMasks) extend(masks, end);
  for (const { sparse } of queries) extend(sparse as number[], end);
}
