/** Cuts a body with a triangular blade, along the edges or faces that lie nearest to it. */
import { List, NONE } from '../memory';
import { BodyRecord } from '../records';
import { addProduct, dot, length, mul, splat, sub, sums, zero } from '../vector';
import {
  AHEAD,
  beginCrack,
  cornerOf,
  CrackRecord,
  leaning,
  listOf,
  originalOf,
  SPLIT,
  STRUCK,
} from './crack';
import { PART_ALL, PART_STRUCK, split } from './split';
import { finishCrack } from './springs';

/** In the body's frame. The systems work it out in doubles, since its corners may be far away. */
@unmanaged
export class BladeRecord {
  /** Its plane: a unit normal, and the height of the body's origin above it, in m. */
  normal: v128;
  /** The gradient of each corner's barycentric weight, in 1/m, and the three weights at the body's origin. */
  towardsA: v128;
  towardsB: v128;
  towardsC: v128;
  weights: v128;
  height: f32;
}

/** A height under this share of the body's reach from its origin is rounding. */
const FLUSH: f32 = 1e-5;

/** Whether the cell's section by the blade's plane overlaps the blade. */
function isStruck(body: BodyRecord, blade: BladeRecord, heights: List<f32>, cell: u32): bool {
  let least = splat(f32.MAX_VALUE);
  let most = splat(-f32.MAX_VALUE);
  for (let i: u32 = 0; i < body.corners; i++) {
    for (let j: u32 = 0; j < body.corners; j++) {
      const above = cornerOf(body, cell, i);
      const below = cornerOf(body, cell, j);
      if (heights[above] < 0 || heights[below] >= 0) continue;
      const along = splat(heights[above] / (heights[above] - heights[below]));
      const x = addProduct(body.position[above], sub(body.position[below], body.position[above]), along);
      const weights = f32x4.add(
        blade.weights,
        sums(mul(x, blade.towardsA), mul(x, blade.towardsB), mul(x, blade.towardsC), zero()),
      );
      least = f32x4.pmin(least, weights);
      most = f32x4.pmax(most, weights);
    }
  }
  // It misses if it lies wholly outside one of the blade's edges, or beyond one of its corners.
  return i32x4.all_true(v128.and(f32x4.ge(most, zero()), f32x4.le(least, splat(1))));
}

/** A cell with pins on one side goes with them, so that what is cut off falls. */
function markCell(crack: CrackRecord, blade: BladeRecord, heights: List<f32>, cell: u32): void {
  const body = crack.body;
  let lowest = f32.MAX_VALUE;
  let highest = -f32.MAX_VALUE;
  let pinAbove = false;
  let pinBelow = false;
  for (let k: u32 = 0; k < body.corners; k++) {
    const corner = cornerOf(body, cell, k);
    const height = heights[corner];
    lowest = min<f32>(lowest, height);
    highest = max<f32>(highest, height);
    if (body.pinned[corner] && height > 0) pinAbove = true;
    if (body.pinned[corner] && height < 0) pinBelow = true;
  }
  const ahead = pinAbove !== pinBelow ? pinAbove : leaning(lowest, highest) >= 0;
  const struck = lowest < 0 && highest >= 0 && isStruck(body, blade, heights, cell);
  crack.marks[cell] = (ahead ? AHEAD : 0) | (struck ? STRUCK : 0);
}

/** A nick shorter than two cells parts no star. It splits the nearest particle, so that short strokes add up. */
function nick(crack: CrackRecord, heights: List<f32>, cell: u32): void {
  let nearest = NONE;
  for (let k: u32 = 0; k < crack.body.corners; k++) {
    const corner = cornerOf(crack.body, cell, k);
    if (crack.touched[originalOf(crack, corner)] === SPLIT) return;
    if (nearest === NONE || abs(heights[corner]) < abs(heights[nearest])) nearest = corner;
  }
  split(crack, nearest, PART_ALL);
}

/** Returns a CrackRecord. `source` is the particles' column, and `room` the most particles that may be added. */
export function cutBody(body: BodyRecord, blade: BladeRecord, source: List<u32>, room: u32): usize {
  const crack = beginCrack(body, source, room);
  const heights = listOf<f32>(crack, body.particleCount);
  for (let p: u32 = 0; p < body.particleCount; p++) {
    const height = dot(body.position[p], blade.normal) + blade.height;
    heights[p] =
      abs<f32>(height) > FLUSH * (length(body.position[p]) + sqrt<f32>(body.restArea)) ? height : 0;
  }
  for (let cell: u32 = 0; cell < body.cellCount; cell++) markCell(crack, blade, heights, cell);
  const tried = listOf<u8>(crack, body.particleCount);
  for (let cell: u32 = 0; cell < body.cellCount; cell++) {
    for (let k: u32 = 0; crack.marks[cell] & STRUCK && k < body.corners; k++) {
      const corner = cornerOf(body, cell, k);
      if (corner >= body.particleCount || tried[corner]) continue;
      tried[corner] = 1;
      split(crack, corner, PART_STRUCK);
    }
  }
  for (let cell: u32 = 0; cell < body.cellCount; cell++)
    if (crack.marks[cell] & STRUCK) nick(crack, heights, cell);
  return finishCrack(crack);
}
