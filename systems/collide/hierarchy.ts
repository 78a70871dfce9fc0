/** Builds a bounding volume hierarchy, by halving the longest side of the box around the items' middles. */
import type { Heap } from '../../components/storage/heap.js';
import { NodeRecord } from '../../kernels/generated/records.js';

const LEAF_SIZE = 4;
/** An item is its box, lower then upper, and then its bend and curvature. A node has the extremes of all eight. */
export const ITEM_WIDTH = 8;

export interface Hierarchy {
  /** The items in the order that the leaves count them. */
  order: Uint32Array;
  nodes: number;
  nodeCount: number;
}

/** Puts the items on either side of a cut, and returns where the second side starts. */
function split(items: Float32Array, order: Uint32Array, first: number, end: number): number {
  const middleOf = (i: number, axis: number): number =>
    items[ITEM_WIDTH * order[i] + axis] + items[ITEM_WIDTH * order[i] + 3 + axis];
  let [axis, cut, widest] = [0, 0, 0];
  for (let k = 0; k < 3; k++) {
    let least = Infinity;
    let most = -Infinity;
    for (let i = first; i < end; i++) {
      const middle = middleOf(i, k);
      if (middle < least) least = middle;
      if (middle > most) most = middle;
    }
    if (most - least > widest) [axis, cut, widest] = [k, (least + most) / 2, most - least];
  }
  let second = first;
  for (let i = first; i < end; i++) {
    if (middleOf(i, axis) >= cut) continue;
    const item = order[i];
    order[i] = order[second];
    order[second++] = item;
  }
  return second === first || second === end ? (first + end) >>> 1 : second;
}

/** The nodes are allocated in the heap, and freed with `owner`. */
export function buildHierarchy(heap: Heap, owner: number, items: Float32Array): Hierarchy {
  const order = new Uint32Array(items.length / ITEM_WIDTH).map((_, i) => i);
  const extremes = new Float32Array(2 * items.length);
  const links: number[] = [];
  const include = (node: number, from: Float32Array, row: number, isFirst: boolean): void => {
    for (let k = 0, at = ITEM_WIDTH * node; k < ITEM_WIDTH; k++, at++) {
      const value = from[ITEM_WIDTH * row + k];
      if (isFirst || (k < 3 ? value < extremes[at] : value > extremes[at])) extremes[at] = value;
    }
  };
  const build = (first: number, end: number): number => {
    const node = links.length / 3;
    const isLeaf = end - first <= LEAF_SIZE;
    links.push(0, first, isLeaf ? end - first : 0);
    if (isLeaf) {
      for (let i = first; i < end; i++) include(node, items, order[i], i === first);
    } else {
      const second = split(items, order, first, end);
      include(node, extremes, build(first, second), true);
      include(node, extremes, build(second, end), false);
    }
    links[3 * node] = links.length / 3;
    return node;
  };
  if (order.length > 0) build(0, order.length);

  const nodeCount = links.length / 3;
  const nodes = heap.allocate(nodeCount * NodeRecord.BYTES, owner);
  const record = new NodeRecord(heap, nodes);
  for (let node = 0, at = 0; node < nodeCount; node++, at += ITEM_WIDTH, record.address += NodeRecord.BYTES) {
    record.setLower(extremes[at], extremes[at + 1], extremes[at + 2]);
    record.setUpper(extremes[at + 3], extremes[at + 4], extremes[at + 5]);
    record.bend = extremes[at + 6];
    record.curvature = extremes[at + 7];
    record.after = links[3 * node];
    record.first = links[3 * node + 1];
    record.count = links[3 * node + 2];
  }
  return { order, nodes, nodeCount };
}
