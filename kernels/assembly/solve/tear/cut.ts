/** Cuts a body with a triangular blade, along the edges or faces that lie nearest to it. */
import { BodyRecord } from '../../layout/body';
import { addProduct, dot, length, mul, splat, sub, sums, zero } from '../../math/vector';
import { List, NONE } from '../../memory';
import {
  AHEAD,
  beginCrack,
  cornerOf,
  CrackRecord,
  CUT,
  listOf,
  originalOf,
  sideOfPlane,
  SPLIT,
} from './crack';
import { PART_ALL, PART_CUT, split } from './split';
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
function isCut(body: BodyRecord, blade: BladeRecord, heights: List<f32>, cell: u32): bool {
  let least = splat(f32.MAX_VALUE);
  let most = splat(-f32.MAX_VALUE);
  for (let i: u32 = 0; i < body.topology.corners; i++) {
    for (let j: u32 = 0; j < body.topology.corners; j++) {
      const above = cornerOf(body, cell, i);
      const below = cornerOf(body, cell, j);
      if (heights[above] < 0 || heights[below] >= 0) continue;
      const along = splat(heights[above] / (heights[above] - heights[below]));
      const x = addProduct(
        body.particles.position[above],
        sub(body.particles.position[below], body.particles.position[above]),
        along,
      );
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
  for (let k: u32 = 0; k < body.topology.corners; k++) {
    const corner = cornerOf(body, cell, k);
    const height = heights[corner];
    lowest = min<f32>(lowest, height);
    highest = max<f32>(highest, height);
    if (body.particles.pinned[corner] && height > 0) pinAbove = true;
    if (body.particles.pinned[corner] && height < 0) pinBelow = true;
  }
  const ahead = pinAbove !== pinBelow ? pinAbove : sideOfPlane(lowest, highest) >= 0;
  const cut = lowest < 0 && highest >= 0 && isCut(body, blade, heights, cell);
  crack.marks[cell] = (ahead ? AHEAD : 0) | (cut ? CUT : 0);
}

/** A nick shorter than two cells parts no star. It splits the nearest particle, so that short strokes add up. */
function splitNearestCorner(crack: CrackRecord, heights: List<f32>, cell: u32): void {
  let nearest = NONE;
  for (let k: u32 = 0; k < crack.body.topology.corners; k++) {
    const corner = cornerOf(crack.body, cell, k);
    if (crack.touched[originalOf(crack, corner)] === SPLIT) return;
    if (nearest === NONE || abs(heights[corner]) < abs(heights[nearest])) nearest = corner;
  }
  split(crack, nearest, PART_ALL);
}

/** Returns a CrackRecord. `source` is the particles' column, and `maxCopies` the most particles that may be added. */
export function cutBody(body: BodyRecord, blade: BladeRecord, source: List<u32>, maxCopies: u32): usize {
  const crack = beginCrack(body, source, maxCopies);
  const heights = listOf<f32>(crack, body.particles.count);
  for (let p: u32 = 0; p < body.particles.count; p++) {
    const height = dot(body.particles.position[p], blade.normal) + blade.height;
    heights[p] =
      abs<f32>(height) > FLUSH * (length(body.particles.position[p]) + sqrt<f32>(body.surface.restArea))
        ? height
        : 0;
  }
  for (let cell: u32 = 0; cell < body.topology.cellCount; cell++) markCell(crack, blade, heights, cell);
  const tried = listOf<u8>(crack, body.particles.count);
  for (let cell: u32 = 0; cell < body.topology.cellCount; cell++) {
    for (let k: u32 = 0; crack.marks[cell] & CUT && k < body.topology.corners; k++) {
      const corner = cornerOf(body, cell, k);
      if (corner >= body.particles.count || tried[corner]) continue;
      tried[corner] = 1;
      split(crack, corner, PART_CUT);
    }
  }
  for (let cell: u32 = 0; cell < body.topology.cellCount; cell++)
    if (crack.marks[cell] & CUT) splitNearestCorner(crack, heights, cell);
  return finishCrack(crack);
}
