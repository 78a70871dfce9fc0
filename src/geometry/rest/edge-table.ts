/** Numbers the distinct pairs of particles, in the order in which they are first met. */
export class EdgeTable {
  count = 0;
  /** The lower and the higher particle of each edge. */
  readonly ends: Uint32Array;
  private readonly heads: Int32Array;
  private readonly nexts: Int32Array;

  constructor(capacity: number) {
    this.ends = new Uint32Array(2 * capacity);
    this.nexts = new Int32Array(capacity);
    this.heads = new Int32Array(1 << (32 - Math.clz32(capacity))).fill(-1);
  }

  /** The edge's number, or −1. */
  find(a: number, b: number): number {
    const low = Math.min(a, b);
    const high = Math.max(a, b);
    let edge = this.heads[this.bucket(low, high)];
    while (edge >= 0 && (this.ends[2 * edge] !== low || this.ends[2 * edge + 1] !== high))
      edge = this.nexts[edge];
    return edge;
  }

  /** The edge's number, which is new if the pair is. */
  add(a: number, b: number): number {
    const known = this.find(a, b);
    if (known >= 0) return known;
    const edge = this.count++;
    const low = (this.ends[2 * edge] = Math.min(a, b));
    const high = (this.ends[2 * edge + 1] = Math.max(a, b));
    const bucket = this.bucket(low, high);
    this.nexts[edge] = this.heads[bucket];
    this.heads[bucket] = edge;
    return edge;
  }

  private bucket(low: number, high: number): number {
    return (Math.imul(low, 5) + Math.imul(high - low, 0x9e3779b1)) & (this.heads.length - 1);
  }
}
