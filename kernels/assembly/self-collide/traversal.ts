/** Finds the features of two trees whose boxes overlap, by descending both at once, sixteen tests to a step. */
import { MAX_TRAVERSAL_WORK } from '../../tolerances/self-collide';
import { ContactPair } from '../layout/contact-pair';
import { LEAF, MAX_RUN, Search, Tree, TreeNode } from '../layout/search';
import { add, cube, greater, lesser, spread0, spread1, spread2, sub, zero } from '../math/vector';
import { growList } from '../memory';
import { childrenOf, driftOf } from './tree';

/** A step leaves at most fifteen more on the stack, and two trees have under this many levels. */
const MAX_LEVELS: u32 = 32;

/** Sets of tests, in which bit 4 i + j stands for the first node's child i and the second's child j. */
const ALL: u32 = 0xffff;
const FIRST_ROW: u32 = 0x000f;
const FIRST_COLUMN: u32 = 0x1111;
const UPPER_TRIANGLE: u32 = 0x8cef;

/** Along one axis: all ones for each of four boxes that overlaps the box in one lane at `lowers`, once that is widened. */
// @inline
function overlapsAlong(lowers: usize, others: usize, below: v128, above: v128): v128 {
  const uppers = offsetof<TreeNode>('upperX') - offsetof<TreeNode>('lowerX');
  return v128.and(
    f32x4.le(v128.load32_splat(lowers), sub(v128.load(others + uppers), below)),
    f32x4.ge(v128.load32_splat(lowers + uppers), sub(v128.load(others), above)),
  );
}

// @inline
function testChild(first: TreeNode, lane: u32, second: TreeNode, below: v128, above: v128): u32 {
  const x = changetype<usize>(first) + offsetof<TreeNode>('lowerX') + lane * sizeof<f32>();
  const others = changetype<usize>(second) + offsetof<TreeNode>('lowerX');
  const hits = v128.and(
    v128.and(
      overlapsAlong(x, others, spread0(below), spread0(above)),
      overlapsAlong(x + 16, others + 16, spread1(below), spread1(above)),
    ),
    overlapsAlong(x + 32, others + 32, spread2(below), spread2(above)),
  );
  return i32x4.bitmask(hits) << (4 * lane);
}

/** Hands the overlaps to `found` whenever there are `run` or more, while it returns true. */
export function traverse(
  pair: ContactPair,
  search: Search,
  first: Tree,
  second: Tree,
  run: u32,
  found: (pair: ContactPair, search: Search) => bool,
): void {
  // Each tree is fitted in its own body's frame, so the first sweeps the difference too.
  const sweep = sub(driftOf(pair.second), driftOf(pair.first));
  const reach = cube(pair.gap + search.margin);
  const below = sub(add(pair.offset, lesser(zero(), sweep)), reach);
  const above = add(add(pair.offset, greater(zero(), sweep)), reach);
  const overlaps = (search.overlaps = growList(pair.owner, search.overlaps, 2 * MAX_RUN));
  const stack = (search.stack = growList(pair.owner, search.stack, 3 * 16 * MAX_LEVELS));
  stack[0] = stack[1] = 0;
  stack[2] = ALL;
  const allowed: i32 = MAX_TRAVERSAL_WORK * search.count;
  let work: i32 = 0;
  let count: u32 = 0;
  for (let top: u32 = 3; top > 0 && work < allowed; work++) {
    top -= 3;
    const oneIndex = stack[top];
    const otherIndex = stack[top + 1];
    const one = first.nodes[oneIndex];
    const other = second.nodes[otherIndex];
    let hits =
      (one === other ? UPPER_TRIANGLE : stack[top + 2]) &
      (testChild(one, 0, other, below, above) |
        testChild(one, 1, other, below, above) |
        testChild(one, 2, other, below, above) |
        testChild(one, 3, other, below, above));
    for (; hits !== 0; hits &= hits - 1) {
      const bit = ctz<u32>(hits);
      const a = childrenOf(one)[bit >> 2];
      const b = childrenOf(other)[bit & 3];
      if (a & b & LEAF) {
        overlaps[2 * count] = a - LEAF;
        overlaps[2 * count++ + 1] = b - LEAF;
        continue;
      }
      // A feature stays where it is, as one row or column of its node, while the other side descends.
      stack[top] = a & LEAF ? oneIndex : a;
      stack[top + 1] = b & LEAF ? otherIndex : b;
      stack[top + 2] = a & LEAF ? FIRST_ROW << (bit & 12) : b & LEAF ? FIRST_COLUMN << (bit & 3) : ALL;
      top += 3;
    }
    if (count < run) continue;
    work += search.overlapCount = count;
    count = 0;
    if (!found(pair, search)) return;
  }
  if (2 * work > allowed) search.crowded = true;
  search.overlapCount = count;
  if (count > 0) found(pair, search);
}
