/** Boxes round runs of consecutive particles, made anew each substep, so that no guess at speed can miss a contact. */
import { BodyRecord } from '../layout/body';
import { CollideState } from '../layout/collide-state';
import { PairRecord } from '../layout/collider';
import { boxesApart } from '../math/box';
import { dots, xs, ys, zs } from '../math/lanes';
import { add, greater, lesser, scale, splat, spread0, spread1, spread2, sub } from '../math/vector';
import { skip } from '../memory';
import { beginProbes, probeLanes } from './lane-probe';
import { isConvex } from './shapes';

export const BLOCK: u32 = 8;

/** One past the last particle of the block that starts at `first`. */
// @inline
export function blockEnd(body: BodyRecord, first: u32): u32 {
  return min<u32>(first + BLOCK, body.particles.count);
}

export function boxBlocks(body: BodyRecord): void {
  const blocks = body.collide.blocks;
  const position = body.particles.position;
  const previous = body.particles.previous;
  for (let p: u32 = 0, at: u32 = 0; p < body.particles.count; at += 2) {
    let lower = splat(1e30);
    let upper = splat(-1e30);
    for (const end = blockEnd(body, p); p < end; p++) {
      lower = lesser(lower, lesser(position[p], previous[p]));
      upper = greater(upper, greater(position[p], previous[p]));
    }
    blocks[at] = lower;
    blocks[at + 1] = upper;
  }
}

// @inline
export function growBlock(state: CollideState, particle: u32, position: v128): void {
  const at = 2 * (particle / BLOCK);
  state.blocks[at] = lesser(state.blocks[at], position);
  state.blocks[at + 1] = greater(state.blocks[at + 1], position);
}

/** Finds at most how near each block comes to the collider in the substep: four at a time, by its box and then its shape. */
function measureBlocks(pair: PairRecord, range: f32): void {
  const state = pair.body.collide;
  const blockCount = (pair.body.particles.count + BLOCK - 1) / BLOCK;
  const below = pair.lower;
  const above = pair.upper;
  state.measuredRange = range;
  beginProbes(pair);
  for (let block: u32 = 0; block < blockCount; block += 4) {
    const boxes = skip(state.blocks, 2 * block);
    const lowerX = xs(boxes[0], boxes[2], boxes[4], boxes[6]);
    const lowerY = ys(boxes[0], boxes[2], boxes[4], boxes[6]);
    const lowerZ = zs(boxes[0], boxes[2], boxes[4], boxes[6]);
    const upperX = xs(boxes[1], boxes[3], boxes[5], boxes[7]);
    const upperY = ys(boxes[1], boxes[3], boxes[5], boxes[7]);
    const upperZ = zs(boxes[1], boxes[3], boxes[5], boxes[7]);
    let gaps = greater(
      greater(
        greater(sub(lowerX, spread0(above)), sub(spread0(below), upperX)),
        greater(sub(lowerY, spread1(above)), sub(spread1(below), upperY)),
      ),
      greater(sub(lowerZ, spread2(above)), sub(spread2(below), upperZ)),
    );
    if (isConvex(pair.collider) && !i32x4.all_true(f32x4.gt(gaps, splat(range)))) {
      const halfX = scale(sub(upperX, lowerX), 0.5);
      const halfY = scale(sub(upperY, lowerY), 0.5);
      const halfZ = scale(sub(upperZ, lowerZ), 0.5);
      const distances = probeLanes(
        pair,
        sub(add(lowerX, halfX), spread0(pair.center)),
        sub(add(lowerY, halfY), spread1(pair.center)),
        sub(add(lowerZ, halfZ), spread2(pair.center)),
      );
      const reaches = dots(
        halfX,
        halfY,
        halfZ,
        f32x4.abs(pair.normalX),
        f32x4.abs(pair.normalY),
        f32x4.abs(pair.normalZ),
      );
      gaps = greater(gaps, sub(sub(distances, reaches), splat(pair.sweep)));
    }
    v128.store(state.blockGaps.addressOf(block), gaps);
  }
}

/** Lists in the body's `nearBlocks` the blocks that may come within `range` of the collider, and returns how many there are. */
export function listNearBlocks(pair: PairRecord, range: f32): u32 {
  const state = pair.body.collide;
  if (!(range <= state.measuredRange)) measureBlocks(pair, range);
  let count: u32 = 0;
  for (let block: u32 = 0, end = (pair.body.particles.count + BLOCK - 1) / BLOCK; block < end; block++) {
    state.nearBlocks[count] = block * BLOCK;
    count += u32(!(state.blockGaps[block] > range));
  }
  return count;
}

/** Whether a particle stays farther than `range` from the collider's box all through the substep. */
// @inline
export function pathIsFar(pair: PairRecord, particle: u32, range: f32): bool {
  const from = pair.body.particles.previous[particle];
  const to = pair.body.particles.position[particle];
  const margin = splat(range);
  return boxesApart(sub(lesser(from, to), margin), add(greater(from, to), margin), pair.lower, pair.upper);
}
