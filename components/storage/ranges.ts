/** Hands out runs of consecutive integers, first fit. It serves both for bytes and for entity ids. */
export class Ranges {
  /** One past the highest integer in use. */
  end: number;
  /** The free runs below `end`, ascending and never adjacent. */
  private readonly holes: { start: number; end: number }[] = [];

  constructor(first: number) {
    this.end = first;
  }

  /** Returns the start of a free run of `count`. */
  take(count: number): number {
    const index = this.holes.findIndex((hole) => hole.end - hole.start >= count);
    if (index < 0) return (this.end += count) - count;
    const hole = this.holes[index];
    hole.start += count;
    if (hole.start === hole.end) this.holes.splice(index, 1);
    return hole.start - count;
  }

  release(start: number, count: number): void {
    const { holes } = this;
    let end = start + count;
    let index = 0;
    for (let high = holes.length; index < high;) {
      const middle = (index + high) >>> 1;
      if (holes[middle].start < start) index = middle + 1;
      else high = middle;
    }
    if (holes[index]?.start === end) end = holes.splice(index, 1)[0].end;
    if (index > 0 && holes[index - 1].end === start) start = holes.splice(--index, 1)[0].start;
    if (end === this.end) this.end = start;
    else holes.splice(index, 0, { start, end });
  }
}
