/** Boxes round runs of consecutive particles, made anew each substep, so that no guess at speed can miss a contact. */
import { BodyRecord } from '../layout/body';
import { CollideState } from '../layout/collide-state';
import { PairRecord } from '../layout/collider';
import { boxesApart } from '../math/box';
import { add, dot, greater, lesser, scale, splat, sub } from '../math/vector';
import { localPosition, toBody } from './frame';
import { distanceOf, isConvex, probeShape } from './shapes';

export const BLOCK: u32 = 16;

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

/** Whether the block that starts at `first` stays farther than `range` from the collider all through the substep. */
export function blockIsFar(pair: PairRecord, first: u32, range: f32): bool {
  const blocks = pair.body.collide.blocks;
  const lower = blocks[2 * (first / BLOCK)];
  const upper = blocks[2 * (first / BLOCK) + 1];
  if (boxesApart(sub(lower, splat(range)), add(upper, splat(range)), pair.lower, pair.upper)) return true;
  if (!isConvex(pair.collider)) return false;
  const probe = probeShape(pair.collider, localPosition(pair, scale(add(lower, upper), 0.5)));
  return distanceOf(probe) - dot(f32x4.abs(toBody(pair, probe)), sub(upper, lower)) / 2 > range + pair.sweep;
}

/** As `blockIsFar`, for one particle, and by the boxes alone. */
// @inline
export function pathIsFar(pair: PairRecord, particle: u32, range: f32): bool {
  const from = pair.body.particles.previous[particle];
  const to = pair.body.particles.position[particle];
  const margin = splat(range);
  return boxesApart(sub(lesser(from, to), margin), add(greater(from, to), margin), pair.lower, pair.upper);
}
