/** Adjacency lists in compressed sparse row form. */
import { Family } from '../../../components/enums';
import { BodyRecord } from '../layout/body';
import { exists, List } from '../memory';

/** A bit for each of the four corners from `cells[first]` on that is this particle. */
// @inline
export function cornersIn(cells: List<u32>, first: u32, particle: u32): u32 {
  return i32x4.bitmask(i32x4.eq(v128.load(cells.addressOf(first)), i32x4.splat(particle)));
}

/**
 * Lists the ends of a family's springs, and returns their count. If `indices` exists, it gets their places in the body's
 * list, and only those that are `wanted` are listed.
 */
export function listFamily(
  body: BodyRecord,
  family: Family,
  ends: List<u32>,
  indices: List<u32>,
  wanted: List<bool>,
): u32 {
  const topology = body.topology;
  const entities = topology.springEntities;
  const families = topology.springFamily;
  const weights = topology.springWeight;
  const pairs = changetype<List<u64>>(topology.springEnds);
  let count: u32 = 0;
  for (let i: u32 = 0, total = topology.springCount; i < total; i++) {
    // After a crack few are wanted, so the others are passed over 16 at a time.
    while (exists(wanted) && i + 16 < total && !v128.any_true(v128.load(wanted.addressOf(i)))) i += 16;
    if (exists(wanted) && !wanted[i]) continue;
    const spring = entities[i];
    if (families[spring] !== family || !(weights[spring] > 0)) continue;
    if (exists(indices)) indices[count] = i;
    changetype<List<u64>>(ends)[count++] = pairs[spring];
  }
  return count;
}

/**
 * Inverts a list of groups of `stride` particles: particle p is in the groups `members[starts[p]]` up to
 * `members[starts[p + 1]]`, ascending. `starts` needs room for `particleCount + 2`.
 */
export function invert(
  groups: List<u32>,
  groupCount: u32,
  stride: u32,
  particleCount: u32,
  starts: List<u32>,
  members: List<u32>,
): void {
  starts.fillBytes(0, particleCount + 2);
  for (let i: u32 = 0; i < groupCount * stride; i++) starts[groups[i] + 2] += 1;
  for (let p: u32 = 2, sum: u32 = 0; p < particleCount + 2; p++) starts[p] = sum += starts[p];
  for (let i: u32 = 0, group: u32 = 0, end = stride; i < groupCount * stride; i++) {
    if (i === end) {
      group++;
      end += stride;
    }
    const cursor = groups[i] + 1;
    const place = starts[cursor];
    members[place] = group;
    starts[cursor] = place + 1;
  }
}
