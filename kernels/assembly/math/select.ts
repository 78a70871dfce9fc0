/** Halves sets of things for building trees. An item is a thing's center, with its index in the last lane. */
import { List } from '../memory';
import { greater, lane0, lane1, lane2, lesser, sub } from './vector';

/** The index lies in the mantissa of a float from 1 to 2, since arithmetic on a subnormal one is slow. */
// @inline
export function itemOf(center: v128, index: u32): v128 {
  return i32x4.replace_lane(center, 3, index | 0x3f800000);
}

// @inline
export function indexOf(item: v128): u32 {
  return i32x4.extract_lane(item, 3) & 0x7fffff;
}

/**
 * Hoare's selection. `axis` is the byte offset of an item's key. Each round first lists the keys at which his two scans would
 * stop, so that no branch depends on a key. `stops` needs room for `2 * count + 2`.
 */
function select(items: List<v128>, count: u32, cut: u32, axis: usize, stops: List<usize>): void {
  // These are the addresses of keys.
  const middle = items.addressOf(cut) + axis;
  for (let left = items.addressOf(0) + axis, right = items.addressOf(count - 1) + axis; left < right;) {
    const pivot = load<f32>(middle);
    let high = stops.addressOf(0);
    let low = stops.addressOf(count + 1);
    store<usize>(low, 0);
    for (let at = left; at <= right; at += 16) {
      const key = load<f32>(at);
      store<usize>(high, at);
      store<usize>(low, at, 4);
      high += 4 * usize(!(key < pivot));
      low += 4 * usize(!(key > pivot));
    }
    store<usize>(high, usize.MAX_VALUE);
    let i: usize = 0;
    let j = usize.MAX_VALUE;
    for (high = stops.addressOf(0); load<usize>(high) < load<usize>(low); high += 4, low -= 4) {
      const item = v128.load((i = load<usize>(high)) - axis);
      v128.store(i - axis, v128.load((j = load<usize>(low)) - axis));
      v128.store(j - axis, item);
    }
    const step: usize = load<usize>(high) === load<usize>(low) ? 16 : 0;
    const after = min(load<usize>(high), j) + step;
    const before = max(load<usize>(low), i) - step;
    if (before < middle) left = after;
    if (after > middle) right = before;
  }
}

/** The rows that `count` items take, with the room for `split` to work in after them. */
// @inline
export function rowsToSplit(count: u32): u32 {
  return count + count / 2 + 1;
}

/** Reorders `count` items so that the first `cut` lie lowest along their longest axis. It overwrites what is at `work`. */
export function split(items: List<v128>, count: u32, cut: u32, work: List<v128>): void {
  if (cut >= count) return;
  let lower = items[0];
  let upper = lower;
  // From both ends, so that each comparison waits for half as many before it.
  for (let i: u32 = 0, j = count; i < j--; i++) {
    lower = lesser(lower, lesser(items[i], items[j]));
    upper = greater(upper, greater(items[i], items[j]));
  }
  const size = sub(upper, lower);
  const axis: usize =
    lane0(size) >= max<f32>(lane1(size), lane2(size)) ? 0 : lane1(size) >= lane2(size) ? 4 : 8;
  select(items, count, cut, axis, changetype<List<usize>>(work));
}
