/** Halves sets of things for building trees. An item is a thing's center, with its index in the last lane. */
import { List } from '../memory';
import { clamp, greater, lane0, lane1, lane2, lesser, splat, sub } from './vector';

/** The index lies in the mantissa of a float from 1 to 2, since arithmetic on a subnormal one is slow. */
// @inline
export function itemOf(center: v128, index: u32): v128 {
  return i32x4.replace_lane(center, 3, index | 0x3f800000);
}

// @inline
export function indexOf(item: v128): u32 {
  return i32x4.extract_lane(item, 3) & 0x7fffff;
}

// @inline
function keyOf(item: v128, axis: usize): f32 {
  return axis === 0 ? lane0(item) : axis === 4 ? lane1(item) : lane2(item);
}

/** Each round of `selectByValue` rules out at least this fraction of the keys' range. */
const LEAST_STEP: f32 = 0.125;

/** Hoare's selection. `axis` is the byte offset of an item's key. */
function selectBySwaps(items: List<v128>, count: u32, cut: u32, axis: usize): void {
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

/** Moves the items whose key is below `pivot` to the front, and returns where they end. It has no branch to mispredict. */
// @inline
function partition(first: usize, end: usize, axis: usize, pivot: f32): usize {
  let next = first;
  for (let at = first; at < end; at += 16) {
    const item = v128.load(at);
    const isBelow = load<f32>(at + axis) < pivot;
    v128.store(at, v128.load(next));
    v128.store(next, item);
    next += 16 * usize(isBelow);
  }
  return next;
}

/**
 * Each pivot is where the cut would be if the keys were evenly spread between their bounds. In a mesh they nearly are, so few
 * rounds are needed.
 */
function selectByValue(left: usize, middle: usize, right: usize, axis: usize, least: f32, most: f32): void {
  for (let isMeasured = true; left < middle && middle < right;) {
    const pivot =
      least + (most - least) * clamp(f32(middle - left) / f32(right - left), LEAST_STEP, 1 - LEAST_STEP);
    const end = partition(left, right, axis, pivot);
    if (end === left || end === right) {
      // Either the keys are equal but for rounding, or the bounds are too wide.
      if (isMeasured) return;
      least = most = load<f32>(left + axis);
      for (let at = left + axis; at < right; at += 16) {
        const key = v128.load32_zero(at);
        least = lane0(lesser(splat(least), key));
        most = lane0(greater(splat(most), key));
      }
      isMeasured = true;
      continue;
    }
    isMeasured = false;
    if (end <= middle) {
      left = end;
      least = pivot;
    } else {
      right = end;
      most = pivot;
    }
  }
}

/**
 * Reorders `count` items so that the first `cut` lie lowest along their longest axis. `byValue` is for a body that is
 * built again after every crack: it takes about half the time, and leaves each part in another order.
 */
export function split(items: List<v128>, count: u32, cut: u32, byValue: bool): void {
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
  if (!byValue) selectBySwaps(items, count, cut, axis);
  else
    selectByValue(
      items.addressOf(0),
      items.addressOf(cut),
      items.addressOf(count),
      axis,
      keyOf(lower, axis),
      keyOf(upper, axis),
    );
}
