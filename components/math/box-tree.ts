/** A bounding volume hierarchy over things that do not move: they are sorted by Morton code, and split at its bits (Lauterbach et al. 2009). */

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
  /** Node 0 is the root. */
  readonly boxes: Float64Array;
  /** For each node, the first of its two children, or for a leaf, the complement of its item. */
  private readonly links: Int32Array;

  /** Over cells of `corners` points each, or else over the points. A point has `stride` numbers. */
  constructor(points: ArrayLike<number>, stride: number, cells?: Uint32Array, corners: number = 1) {
    const count = cells ? cells.length / corners : points.length / stride;
    const pointAt = (item: number, k: number): number => stride * (cells ? cells[corners * item + k] : item);
    const boxes = (this.boxes = new Float64Array(12 * count + 6).map((_, i) =>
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
    const links = (this.links = new Int32Array(2 * count));
    let nodes = 1;
    /** The keys from `first` to `last` agree in every bit above `bit`, which is a power of two. */
    const build = (node: number, first: number, last: number, bit: number): void => {
      if (first === last) {
        const item = keys[first] % INDEX_RANGE;
        links[node] = ~item;
        for (let k = 0; k < corners; k++)
          include(boxes, 6 * node, points, pointAt(item, k), pointAt(item, k));
        return;
      }
      const boundary = Math.floor(keys[last] / bit) * bit;
      if (keys[first] >= boundary) return build(node, first, last, bit / 2);
      let middle = first;
      while (keys[middle] < boundary) middle++;
      const child = (links[node] = nodes);
      nodes += 2;
      build(child, first, middle - 1, bit / 2);
      build(child + 1, middle, last, bit / 2);
      for (let at = 6 * child; at < 6 * child + 12; at += 6) include(boxes, 6 * node, boxes, at, at + 3);
    };
    keys.sort();
    if (count > 0) build(0, 0, count - 1, INDEX_RANGE * (1 << (3 * KEY_BITS - 1)));
  }

  /** Visits the items whose bound is within the limit, the likeliest first. `visit` returns the limit from then on. */
  search(bound: Bound, visit: (item: number) => number): void {
    const { boxes, links } = this;
    let limit = Number.MAX_VALUE;
    const descend = (node: number, least: number): void => {
      if (!(least <= limit)) return;
      const child = links[node];
      if (child < 0) return void (limit = Math.min(limit, visit(~child)));
      const first = bound(boxes, 6 * child);
      const second = bound(boxes, 6 * child + 6);
      const nearer = Number(second < first);
      descend(child + nearer, nearer ? second : first);
      descend(child + 1 - nearer, nearer ? first : second);
    };
    if (links.length > 0) descend(0, bound(boxes, 0));
  }
}
