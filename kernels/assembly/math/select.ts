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

/** Reorders `count` items so that the first `cut` lie lowest along their longest axis (Hoare's selection). */
export function split(items: List<v128>, count: u32, cut: u32): void {
  if (cut >= count) return;
  let lower = items[0];
  let upper = lower;
  for (let i: u32 = 1; i < count; i++) {
    lower = lesser(lower, items[i]);
    upper = greater(upper, items[i]);
  }
  const size = sub(upper, lower);
  const axis: usize =
    lane0(size) >= max<f32>(lane1(size), lane2(size)) ? 0 : lane1(size) >= lane2(size) ? 4 : 8;
  // These are the addresses of keys.
  const middle = items.addressOf(cut) + axis;
  for (let left = items.addressOf(0) + axis, right = items.addressOf(count - 1) + axis; left < right;) {
    const pivot = load<f32>(middle);
    let i = left;
    let j = right;
    while (i <= j) {
      while (load<f32>(i) < pivot) i += 16;
      while (load<f32>(j) > pivot) j -= 16;
      if (i > j) break;
      const item = v128.load(i - axis);
      v128.store(i - axis, v128.load(j - axis));
      v128.store(j - axis, item);
      i += 16;
      j -= 16;
    }
    if (j < middle) left = i;
    if (i > middle) right = j;
  }
}
