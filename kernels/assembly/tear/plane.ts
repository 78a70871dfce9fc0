/** Chooses how a particle under load comes apart: in two, across the direction in which it is stretched most. */
import { List, NONE } from '../memory';
import {
  add,
  addProduct,
  dot,
  length,
  normalize,
  splat,
  spread0,
  spread1,
  spread2,
  mul,
  sub,
  TINY,
  zero,
} from '../vector';
import { AHEAD, areJoined, cornerOf, CrackRecord, originalOf } from './crack';
import { groupStar, PART_ALL } from './split';

/** In the rest shape: the main axis of Σ strain² d dᵀ over the edges of the star in hand, by power iteration. */
function mainStretch(crack: CrackRecord, particle: u32): v128 {
  const body = crack.body;
  let x = zero();
  let y = zero();
  let z = zero();
  let axis = zero();
  let worst: f32 = -1;
  for (let i: u32 = 0; i < crack.starSize; i++) {
    for (let k: u32 = 0; k < body.corners; k++) {
      const other = originalOf(crack, cornerOf(body, crack.star[i], k));
      if (other === particle) continue;
      const edge = sub(body.rest[other], body.rest[particle]);
      const span = length(sub(body.position[other], body.position[particle]));
      const strain = min<f32>(max<f32>(span / (length(edge) + TINY) - 1, 0), 100);
      const direction = normalize(edge);
      const weighted = mul(direction, splat(strain * strain));
      x = addProduct(x, weighted, spread0(direction));
      y = addProduct(y, weighted, spread1(direction));
      z = addProduct(z, weighted, spread2(direction));
      if (strain <= worst) continue;
      worst = strain;
      axis = direction;
    }
  }
  for (let round = 0; round < 3; round++)
    axis = normalize(addProduct(addProduct(mul(x, spread0(axis)), y, spread1(axis)), z, spread2(axis)));
  return axis;
}

/** How far a cell lies along the axis from the particle, at rest, times its number of corners. */
function offsetOf(crack: CrackRecord, cell: u32, particle: u32, axis: v128): f32 {
  const body = crack.body;
  let total = zero();
  for (let k: u32 = 0; k < body.corners; k++)
    total = add(total, sub(body.rest[originalOf(crack, cornerOf(body, cell, k))], body.rest[particle]));
  return dot(total, axis);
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
    if (crack.groups[i] === smallest) crack.marks[crack.star[i]] ^= AHEAD;
}

/**
 * Marks and groups the star in hand, and returns whether it has two sides. The plane goes through the particle; if
 * `anyhow`, through the middle of its cells, which parts even a star that lies all to one side.
 */
export function chooseSides(crack: CrackRecord, particle: u32, anyhow: bool): bool {
  const axis = mainStretch(crack, particle);
  let level: f32 = 0;
  for (let i: u32 = 0; anyhow && i < crack.starSize; i++)
    level += offsetOf(crack, crack.star[i], particle, axis) / f32(crack.starSize);
  for (let i: u32 = 0; i < crack.starSize; i++)
    crack.marks[crack.star[i]] = offsetOf(crack, crack.star[i], particle, axis) > level ? AHEAD : 0;
  // A plane that meets an old crack at an angle would leave a shred between the two.
  let groups = groupStar(crack, PART_ALL);
  for (let tries = groups; groups > 2 && tries > 2; tries--) {
    mergeSmallest(crack, groups);
    groups = groupStar(crack, PART_ALL);
  }
  return groups >= 2;
}

/** The group of a cell of the star in hand, or NONE for any other cell. */
function groupOf(crack: CrackRecord, cell: u32): u32 {
  for (let i: u32 = 0; i < crack.starSize; i++) if (crack.star[i] === cell) return crack.groups[i];
  return NONE;
}

/** Whether the split would leave this group in a piece of fewer than `fewest` cells. `found` has room for that many. */
export function shedsCrumb(crack: CrackRecord, group: u32, fewest: u32, found: List<u32>): bool {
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
