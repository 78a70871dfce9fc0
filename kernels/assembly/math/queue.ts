/**
 * A binary min-heap of (distance, particle). Slot 0 holds the count. Floats that are not negative sort as their bits
 * do.
 */
import { List } from '../memory';

// @inline
export function push(queue: List<u64>, distance: f32, particle: u32): void {
  pushKey(queue, (u64(reinterpret<u32>(distance)) << 32) | u64(particle));
}

/** The low half of the key is what `pop` returns. */
export function pushKey(queue: List<u64>, key: u64): void {
  let at = u32(queue[0]) + 1;
  queue[0] = at;
  for (; at > 1 && queue[at >> 1] > key; at >>= 1) queue[at] = queue[at >> 1];
  queue[at] = key;
}

/** Removes the nearest particle, and returns it. */
export function pop(queue: List<u64>): u32 {
  const particle = u32(queue[1]);
  const count = u32(queue[0]) - 1;
  const key = queue[count + 1];
  queue[0] = count;
  let at: u32 = 1;
  while (at * 2 <= count) {
    // The slot after the last still holds `key`, so reading one too far is harmless.
    const child: u32 = 2 * at + u32(queue[2 * at + 1] < queue[2 * at]);
    if (queue[child] >= key) break;
    queue[at] = queue[child];
    at = child;
  }
  queue[at] = key;
  return particle;
}
