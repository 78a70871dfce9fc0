/** A bounding volume hierarchy over things that do not move: a complete binary tree, with its leaves in Morton order. */

/** Of each coordinate. Thirty bits of key and 23 of index fit in a double. */
const KEY_BITS = 10;
const INDEX_RANGE = 0x800000;

/** A lower bound on the cost of whatever lies in the box at `boxes[at]`: lower x, y, z, then upper. Infinity leaves it out. */
export type Bound = (boxes: Float64Array, at: number) => number;

export function squaredDistanceToBox(point: ArrayLike<number>, boxes: Float64Array, at: number): number {
  let squared = 0;
  for (let k = 0; k < 3; k++) {
    const gap = Math.max(boxes[at + k] - point[k], 0, point[k] - boxes[at + 3 + k]);
    squared += gap * gap;
  }
  return squared;
}

/** Widens a box to take in the corners at `lower` and `upper`. It passes over NaN. */
function include(
  boxes: Float64Array,
  at: number,
  from: ArrayLike<number>,
  lower: number,
  upper: number,
): void {
  for (let k = 0; k < 3; k++) {
    if (from[lower + k] < boxes[at + k]) boxes[at + k] = from[lower + k];
    if (from[upper + k] > boxes[at + 3 + k]) boxes[at + 3 + k] = from[upper + k];
  }
}

export class BoxTree {
  /** Node 1 is the root, node n has the children 2n and 2n + 1, and the leaves start at `order.length`. */
  readonly boxes: Float64Array;
  private readonly order: Float64Array;

  /** Over cells of `corners` points each, or else over the points. A point has `stride` numbers. */
  constructor(points: ArrayLike<number>, stride: number, cells?: Uint32Array, corners: number = 1) {
    const count = cells ? cells.length / corners : points.length / stride;
    const pointAt = (item: number, k: number): number => stride * (cells ? cells[corners * item + k] : item);
    const boxes = (this.boxes = new Float64Array(12 * count + 12).map((_, i) =>
      i % 6 < 3 ? Infinity : -Infinity,
    ));
    for (let at = 0; at < points.length; at += stride) include(boxes, 0, points, at, at);
    const size = Math.max(boxes[3] - boxes[0], boxes[4] - boxes[1], boxes[5] - boxes[2]);
    const keys = new Float64Array(count).map((_, item) => {
      let key = 0;
      for (let k = 0; k < 3; k++) {
        const cell = ((points[pointAt(item, 0) + k] - boxes[k]) / size) * ((1 << KEY_BITS) - 1);
        for (let bit = 0; bit < KEY_BITS; bit++) key |= ((cell >> bit) & 1) << (3 * bit + k);
      }
      return key * INDEX_RANGE + item;
    });
    this.order = keys.sort().map((key) => key % INDEX_RANGE);
    this.order.forEach((item, leaf) => {
      for (let k = 0; k < corners; k++)
        include(boxes, 6 * (count + leaf), points, pointAt(item, k), pointAt(item, k));
    });
    for (let node = 2 * count - 1; node > 1; node--)
      include(boxes, 6 * (node >> 1), boxes, 6 * node, 6 * node + 3);
  }

  /** Visits the items whose bound is within the limit, the likeliest first. `visit` returns the limit from then on. */
  search(bound: Bound, visit: (item: number) => number): void {
    const { boxes, order } = this;
    let limit = Number.MAX_VALUE;
    const descend = (node: number, least: number): void => {
      if (!(least <= limit)) return;
      if (node >= order.length) return void (limit = Math.min(limit, visit(order[node - order.length])));
      const first = bound(boxes, 12 * node);
      const second = bound(boxes, 12 * node + 6);
      const nearer = Number(second < first);
      descend(2 * node + nearer, nearer ? second : first);
      descend(2 * node + 1 - nearer, nearer ? first : second);
    };
    if (order.length > 0) descend(1, bound(boxes, 6));
  }
}
