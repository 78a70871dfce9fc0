/**
 * Greedy graph colouring. Constraints of one colour share no particle, so they can be solved four at a time, and the
 * processor need not wait for one before it starts the next. Coloured order also converges far better than row order.
 */
import { free, List, rawList, scratch } from '../memory';

/** Constraints that find all 64 colours taken get this one, and may share particles. */
export const OVERFLOW: u32 = 64;

/**
 * Sorts `count` constraints of `stride` particles by colour, stably. `order` gets their indices, and colour c fills
 * it from `starts[c]` up to `starts[c + 1]`. `starts` needs room for `OVERFLOW + 3`.
 */
export function sortByColour(
  particles: List<u32>,
  count: u32,
  stride: u32,
  particleCount: u32,
  order: List<u32>,
  starts: List<u32>,
): void {
  const taken = scratch<u64>(particleCount);
  const colours = rawList<u8>(count);
  starts.fillBytes(0, OVERFLOW + 3);
  for (let i: u32 = 0; i < count; i++) {
    let used: u64 = 0;
    for (let k: u32 = 0; k < stride; k++) used |= taken[particles[i * stride + k]];
    const lowestFree = ~used & (used + 1);
    for (let k: u32 = 0; k < stride; k++) taken[particles[i * stride + k]] |= lowestFree;
    const colour = u32(ctz<u64>(lowestFree));
    colours[i] = u8(colour);
    starts[colour + 2] += 1;
  }
  for (let colour: u32 = 2; colour < OVERFLOW + 3; colour++) starts[colour] += starts[colour - 1];
  for (let i: u32 = 0; i < count; i++) {
    const cursor = u32(colours[i]) + 1;
    const place = starts[cursor];
    order[place] = i;
    starts[cursor] = place + 1;
  }
  free(colours);
  free(taken);
}

/** The indices of `count` constraints of four particles, in coloured order. The caller frees them. */
export function colouredOrder(particles: List<u32>, count: u32, particleCount: u32): List<u32> {
  const order = rawList<u32>(count);
  const starts = scratch<u32>(OVERFLOW + 3);
  sortByColour(particles, count, 4, particleCount, order, starts);
  free(starts);
  return order;
}
