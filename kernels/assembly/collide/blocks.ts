/** Boxes round runs of consecutive particles, made anew each substep, so that no guess at speed can miss a contact. */
import { BodyRecord } from '../records';
import { add, dot, greater, lesser, scale, splat, sub } from '../vector';
import { boxesApart } from './closest';
import { placeOf, toBody } from './frame';
import { PairRecord, Shape, TouchRecord } from './records';
import { distanceOf, probeShape } from './shapes';

export const BLOCK: u32 = 16;

/** One past the last particle of the block that starts at `first`. */
// @inline
export function blockEnd(body: BodyRecord, first: u32): u32 {
  return min<u32>(first + BLOCK, body.particleCount);
}

export function boxBlocks(body: BodyRecord): void {
  const blocks = body.touch.blocks;
  const position = body.position;
  const previous = body.previous;
  for (let p: u32 = 0, at: u32 = 0; p < body.particleCount; at += 2) {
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
export function growBlock(touch: TouchRecord, particle: u32, position: v128): void {
  const at = 2 * (particle / BLOCK);
  touch.blocks[at] = lesser(touch.blocks[at], position);
  touch.blocks[at + 1] = greater(touch.blocks[at + 1], position);
}

/** Whether the block that starts at `first` stays farther than `range` from the collider all through the substep. */
// @inline
export function blockIsFar(pair: PairRecord, first: u32, range: f32): bool {
  const blocks = pair.body.touch.blocks;
  const lower = blocks[2 * (first / BLOCK)];
  const upper = blocks[2 * (first / BLOCK) + 1];
  if (boxesApart(sub(lower, splat(range)), add(upper, splat(range)), pair.lower, pair.upper)) return true;
  if (pair.collider.shape === Shape.mesh) return false;
  const probe = probeShape(pair.collider, placeOf(pair, scale(add(lower, upper), 0.5)));
  return distanceOf(probe) - dot(f32x4.abs(toBody(pair, probe)), sub(upper, lower)) / 2 > range + pair.sweep;
}

/** As `blockIsFar`, for one particle, and by the boxes alone. */
// @inline
export function pathIsFar(pair: PairRecord, particle: u32, range: f32): bool {
  const from = pair.body.previous[particle];
  const to = pair.body.position[particle];
  const margin = splat(range);
  return boxesApart(sub(lesser(from, to), margin), add(greater(from, to), margin), pair.lower, pair.upper);
}
