/** Parts the cells round a particle in two by a plane in the rest shape, and looks at what that would cut off. */
import { CutMark } from '../../../../components/enums';
import { CRACK_SIDE_BIAS, FRACTURE_ROUGHNESS } from '../../../tolerances/tearing';
import { BodyRecord, isCloth } from '../../layout/body';
import { addProduct, dot, splat, sub, sum, turn } from '../../math/vector';
import { List, NONE } from '../../memory';
import { areJoined, cornerOf, CrackRecord, originalOf } from './crack';
import { groupStar, PART_ALL } from './split';

/** In m: a sum of three triangle waves, each about five cells long, that is 0 at no offset. */
function waveAt(body: BodyRecord, offset: v128): f32 {
  if (isCloth(body)) return 0;
  const cell = sqrt<f32>((2 * body.surface.restArea) / f32(body.surface.triangleCount));
  const phases = addProduct(splat(0.25), addProduct(offset, turn(offset), splat(0.6)), splat(0.2 / cell));
  return FRACTURE_ROUGHNESS * cell * (sum(f32x4.abs(sub(phases, f32x4.nearest(phases)))) * 4 - 3);
}

function offsetOf(crack: CrackRecord, cell: u32, point: v128, normal: v128): f32 {
  const body = crack.body;
  let lowest = f32.MAX_VALUE;
  let highest = -f32.MAX_VALUE;
  for (let k: u32 = 0; k < body.topology.corners; k++) {
    const offset = sub(body.particles.rest[originalOf(crack, cornerOf(body, cell, k))], point);
    const height = dot(offset, normal) + waveAt(body, offset);
    lowest = min<f32>(lowest, height);
    highest = max<f32>(highest, height);
  }
  // Judging a cell by its farthest corner keeps a crack on one row of cells.
  return highest * CRACK_SIDE_BIAS + lowest;
}

/** Moves the smallest group to the other side, where it joins its neighbours. */
function mergeSmallest(crack: CrackRecord, groups: u32): void {
  let smallest: u32 = 0;
  let least = NONE;
  for (let group: u32 = 0; group < groups; group++) {
    let size: u32 = 0;
    for (let i: u32 = 0; i < crack.starSize; i++) size += u32(crack.groups[i] === group);
    if (size >= least) continue;
    least = size;
    smallest = group;
  }
  for (let i: u32 = 0; i < crack.starSize; i++)
    if (crack.groups[i] === smallest) crack.marks[crack.star[i]] ^= u8(CutMark.beyond);
}

/**
 * Marks and groups the current star, and returns whether it has two sides. If `forced`, the plane is first moved to the
 * middle of the cells, which parts even a star that lies all to one side.
 */
export function chooseSides(crack: CrackRecord, point: v128, normal: v128, forced: bool): bool {
  let level: f32 = 0;
  for (let i: u32 = 0; forced && i < crack.starSize; i++)
    level += offsetOf(crack, crack.star[i], point, normal) / f32(crack.starSize);
  for (let i: u32 = 0; i < crack.starSize; i++)
    crack.marks[crack.star[i]] =
      offsetOf(crack, crack.star[i], point, normal) > level ? u8(CutMark.beyond) : 0;
  // A plane that meets an old crack at an angle would leave a shred between the two.
  let groups = groupStar(crack, PART_ALL);
  for (let tries = groups; groups > 2 && tries > 2; tries--) {
    mergeSmallest(crack, groups);
    groups = groupStar(crack, PART_ALL);
  }
  return groups >= 2;
}

/** The group of a cell of the current star, or NONE for any other cell. */
function groupOf(crack: CrackRecord, cell: u32): u32 {
  for (let i: u32 = 0; i < crack.starSize; i++) if (crack.star[i] === cell) return crack.groups[i];
  return NONE;
}

/** Whether the split would leave this group in a piece of fewer than `fewest` cells. `found` has room for that many. */
export function leavesFragment(crack: CrackRecord, group: u32, fewest: u32, found: List<u32>): bool {
  const body = crack.body;
  let seed: u32 = 0;
  while (crack.groups[seed] !== group) seed++;
  found[0] = crack.star[seed];
  let count: u32 = 1;
  for (let next: u32 = 0; next < count; next++) {
    const cell = found[next];
    const own = groupOf(crack, cell);
    // Any neighbour holds one of the first two corners.
    for (let k: u32 = 0; k < 2; k++) {
      const corner = originalOf(crack, cornerOf(body, cell, k));
      for (let i = crack.starStarts[corner]; i < crack.starStarts[corner + 1]; i++) {
        const other = crack.stars[i];
        if (!areJoined(body, cell, other)) continue;
        const theirs = groupOf(crack, other);
        let known = own !== NONE && theirs !== NONE && theirs !== own;
        for (let j: u32 = 0; j < count && !known; j++) known = found[j] === other;
        if (known) continue;
        if (count + 1 >= fewest) return false;
        found[count++] = other;
      }
    }
  }
  return count < fewest;
}
