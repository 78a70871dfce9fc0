/** Hands out runs of consecutive integers, from free lists by size (segregated fit). It serves both for bytes and for entity ids. */

interface Hole {
  readonly start: number;
  readonly end: number;
  /** Its place in its bin. */
  index: number;
}

/** Four bins for each doubling. */
function binOf(count: number): number {
  const zeros = Math.clz32(count);
  return 4 * (32 - zeros) + (((count << zeros) >>> 29) & 3);
}

export class Ranges {
  /** One past the highest integer in use. */
  end: number;
  /** The free runs below `end`. They are never adjacent, so no two share a boundary, and each is listed by both of its own. */
  private readonly holes = new Map<number, Hole>();
  private readonly bins: Hole[][] = [];

  constructor(first: number) {
    this.end = first;
  }

  /** Returns the start of a free run of `count`, which is `least` or more. `least` must be in use, or 0. */
  take(count: number, least: number = 0): number {
    for (let bin = binOf(count); bin < this.bins.length; bin++) {
      const hole = this.bins[bin]?.findLast(({ start, end }) => end - start >= count && start >= least);
      if (!hole) continue;
      this.unbin(hole, hole.start);
      if (hole.start + count < hole.end) this.dig(hole.start + count, hole.end);
      else this.holes.delete(hole.end);
      return hole.start;
    }
    return (this.end += count) - count;
  }

  /** Takes over the integers that another has in use, moved up past its own. Returns by how much they have moved. */
  append(other: Ranges): number {
    const shift = this.end;
    for (const { start, end } of other.bins.flat()) this.dig(start + shift, end + shift);
    this.end += other.end;
    return shift;
  }

  release(first: number, count: number): void {
    if (count === 0) return;
    const [before, after] = [this.holes.get(first), this.holes.get(first + count)];
    if (before) this.unbin(before, first);
    if (after) this.unbin(after, first + count);
    const [start, end] = [before?.start ?? first, after?.end ?? first + count];
    if (end < this.end) return this.dig(start, end);
    this.holes.delete((this.end = start));
  }

  private dig(start: number, end: number): void {
    const bin = (this.bins[binOf(end - start)] ??= []);
    const hole = { start, end, index: bin.length };
    bin.push(hole);
    this.holes.set(start, hole).set(end, hole);
  }

  /** Forgets a hole and one of its boundaries. The other is about to be reused: V8 is slow to delete and set one key again and again. */
  private unbin(hole: Hole, boundary: number): void {
    const bin = this.bins[binOf(hole.end - hole.start)];
    const last = bin.pop() as Hole;
    if (last !== hole) bin[(last.index = hole.index)] = last;
    this.holes.delete(boundary);
  }
}
