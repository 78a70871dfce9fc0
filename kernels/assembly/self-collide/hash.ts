/**
 * A spatial hash that finds which patches' boxes overlap. Each box is entered in every cell that it touches, as six bytes
 * measured within that cell, so one comparison tests sixteen boxes. A pair is reported only by the cell that holds the
 * lower corner of its overlap, and so only once.
 */
import {
  HASH_CELL_FACTOR,
  MAX_HASH_CELLS_PER_BOX,
  MAX_HASH_OVERLAPS,
  MAX_HASH_TESTS,
} from '../../tolerances/self-collide';
import { ContactPair } from '../layout/contact-pair';
import { MAX_RUN, RUN, Search } from '../layout/search';
import { add, greater, lane0, lane1, lane2, lesser, mul, splat, sub, sum, zero } from '../math/vector';
import { growList, growRows } from '../memory';

/** The steps into which a cell's side is divided, as a shift. */
const STEP_BITS = 7;
/** Keeps a count of steps exact in a float. */
const MAX_CELLS_A_SIDE: f32 = 65536;

/** Empties the grid, and makes room for `count` boxes. */
export function clearHash<Owner>(owner: Owner, search: Search, count: u32): void {
  search.boxes = growRows(owner, search.boxes, count);
  search.features = growList(owner, search.features, count);
  search.count = 0;
}

// @inline
function cellOf(steps: v128): v128 {
  return i32x4.shr_s(steps, STEP_BITS);
}

// @inline
function within(point: v128, lower: v128, upper: v128): v128 {
  return lesser(upper, greater(lower, point));
}

/** Truncates floats from 0 to 2²³, in fewer instructions than the saturating conversion. */
// @inline
function whole(values: v128): v128 {
  const shift = splat(8388608);
  return i32x4.sub(add(f32x4.floor(values), shift), shift);
}

/** Measures the boxes in steps of a cell of this side, and returns how many entries they make. */
function measureBoxes(search: Search, lower: v128, upper: v128, side: f32): f32 {
  const perMetre = splat(f32(1 << STEP_BITS) / side);
  let entries: f64 = 0;
  for (let i: u32 = 0; i < search.count; i++) {
    const box = search.boxes[i];
    const from = whole(mul(sub(within(box.lower, lower, upper), lower), perMetre));
    const to = whole(mul(sub(within(box.upper, lower, upper), lower), perMetre));
    search.steps[i].lower = from;
    search.steps[i].upper = to;
    const cells = add(f32x4.convert_i32x4_s(i32x4.sub(cellOf(to), cellOf(from))), splat(1));
    entries += lane0(cells) * lane1(cells) * lane2(cells);
  }
  return f32(entries);
}

/** Chooses the cells' size, and returns how many entries there will be. */
function fitCells(search: Search, lower: v128, upper: v128): u32 {
  let sides = zero();
  for (let i: u32 = 0; i < search.count; i++)
    sides = add(
      sides,
      sub(within(search.boxes[i].upper, lower, upper), within(search.boxes[i].lower, lower, upper)),
    );
  const count = f32(search.count);
  let side = max<f32>(
    (HASH_CELL_FACTOR * sum(sides)) / (3 * count),
    sum(sub(upper, lower)) / MAX_CELLS_A_SIDE + 1e-9,
  );
  let entries = measureBoxes(search, lower, upper, side);
  while (entries > MAX_HASH_CELLS_PER_BOX * count)
    entries = measureBoxes(search, lower, upper, (side *= 1.5));
  return u32(entries * 1.001) + 1;
}

/** A counting sort's two passes: the first counts each bucket's entries, and the second writes them. */
// @inline
function enter(search: Search, writing: bool): void {
  const ends = search.ends;
  const shift = search.bucketShift;
  const stride = search.stride;
  const bounds = search.entryBounds;
  for (let i: u32 = 0, count = search.count; i < count; i++) {
    const box = search.steps[i];
    const from = cellOf(box.lower);
    const to = cellOf(box.upper);
    for (let z = i32x4.extract_lane(from, 2); z <= i32x4.extract_lane(to, 2); z++) {
      for (let y = i32x4.extract_lane(from, 1); y <= i32x4.extract_lane(to, 1); y++) {
        for (let x = i32x4.extract_lane(from, 0); x <= i32x4.extract_lane(to, 0); x++) {
          const cell = u32(x) * 0x9e3779b1 + u32(y) * 0x85ebca77 + u32(z) * 0xc2b2ae3d;
          const list = cell >> shift;
          const entry = ends[list];
          ends[list] = entry + 1;
          if (!writing) continue;
          search.entryFeatures[entry] = search.features[i];
          search.entryCells[entry] = cell;
          // Steps count from 1, and saturate: 0 marks a box that began in an earlier cell.
          const corner = i32x4.sub(i32x4.shl(i32x4(x, y, z, 0), STEP_BITS), i32x4.splat(1));
          const halves = i16x8.narrow_i32x4_s(i32x4.sub(box.lower, corner), i32x4.sub(box.upper, corner));
          const bytes = i8x16.narrow_i16x8_u(halves, halves);
          v128.store8_lane(bounds.addressOf(entry), bytes, 0);
          v128.store8_lane(bounds.addressOf(entry + stride), bytes, 4);
          v128.store8_lane(bounds.addressOf(entry + 2 * stride), bytes, 1);
          v128.store8_lane(bounds.addressOf(entry + 3 * stride), bytes, 5);
          v128.store8_lane(bounds.addressOf(entry + 4 * stride), bytes, 2);
          v128.store8_lane(bounds.addressOf(entry + 5 * stride), bytes, 6);
        }
      }
    }
  }
}

/** Sorts the boxes into buckets, and returns how many buckets there are. */
function fillBuckets<Owner>(owner: Owner, search: Search, lower: v128, upper: v128): u32 {
  search.steps = growRows(owner, search.steps, search.count);
  const entries = fitCells(search, lower, upper);
  search.bucketShift = clz<u32>((entries >> 2) | 1);
  const buckets: u32 = 1 << (32 - search.bucketShift);
  search.stride = entries + 16;
  search.entryFeatures = growList(owner, search.entryFeatures, entries);
  search.entryCells = growList(owner, search.entryCells, entries);
  search.entryBounds = growList(owner, search.entryBounds, 6 * search.stride);
  const ends = (search.ends = growList(owner, search.ends, buckets));
  ends.fillBytes(0, buckets);
  enter(search, false);
  for (let list: u32 = 0, start: u32 = 0; list < buckets; list++) {
    const size = ends[list];
    ends[list] = start;
    start += size;
  }
  enter(search, true);
  return buckets;
}

/** Along one axis: all ones for each of sixteen entries that does not overlap this one from within their cell. */
// @inline
function apart(lowers: usize, stride: u32, entry: u32, others: u32): v128 {
  const from = i8x16.max_u(v128.load8_splat(lowers + entry), v128.load(lowers + others));
  const to = i8x16.min_u(v128.load8_splat(lowers + stride + entry), v128.load(lowers + stride + others));
  // Taking 1 from 0 wraps to 255, which nothing exceeds.
  return i8x16.ge_u(i8x16.sub(from, i8x16.splat(1)), to);
}

/** Lists the overlaps of an entry with those from `start` up to `end`, stopping soon after `most`. */
// @inline
function testEntry(search: Search, entry: u32, start: u32, end: u32, most: u32): u32 {
  const stride = search.stride;
  const x = search.entryBounds.addressOf(0);
  const features = search.entryFeatures;
  const cells = search.entryCells;
  const overlaps = search.overlaps;
  const feature = features[entry];
  const cell = cells[entry];
  const before = search.overlapCount;
  let count = before;
  for (let others = start; others < end && count - before < most; others += 16) {
    const missed = v128.or(
      v128.or(apart(x, stride, entry, others), apart(x + 2 * stride, stride, entry, others)),
      apart(x + 4 * stride, stride, entry, others),
    );
    let hits: u32 = ~i8x16.bitmask(missed) & ((1 << min<u32>(16, end - others)) - 1);
    for (; hits !== 0; hits &= hits - 1) {
      const other = others + ctz<u32>(hits);
      overlaps[2 * count] = feature;
      overlaps[2 * count + 1] = features[other];
      count += u32(cells[other] === cell);
    }
  }
  search.overlapCount = count;
  return count - before;
}

/** Finds the boxes that overlap within the region, and hands them to `found` a run at a time while it returns true. */
export function findOverlaps(
  pair: ContactPair,
  search: Search,
  found: (pair: ContactPair, search: Search) => bool,
): void {
  const buckets = fillBuckets(pair.owner, search, search.lower, search.upper);
  search.overlaps = growList(pair.owner, search.overlaps, 2 * MAX_RUN);
  search.overlapCount = 0;
  for (let bucket: u32 = 0, start: u32 = 0; bucket < buckets; bucket++) {
    const end = search.ends[bucket];
    let allowed: i32 = MAX_HASH_OVERLAPS * (end - start);
    for (let entry = start; entry < end; entry++) {
      const from = entry + 1;
      allowed = max<i32>(allowed, 0) + MAX_HASH_OVERLAPS;
      allowed -= testEntry(search, entry, from, min<u32>(end, from + MAX_HASH_TESTS), allowed);
      if (search.overlapCount < RUN) continue;
      if (!found(pair, search)) return;
      search.overlapCount = 0;
    }
    start = end;
  }
  if (search.overlapCount > 0) found(pair, search);
}
