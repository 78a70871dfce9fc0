/** Hands out runs of consecutive integers, first fit. It serves both for bytes and for entity ids. */
export class Ranges {
  /** One past the highest integer in use. */
  end: number;
  /** The free runs below `end`, ascending and never adjacent. */
  private readonly holes: { start: number; end: number }[] = [];

  constructor(first: number) {
    this.end = first;
  }

  /** Returns the start of a free run of `count`, which is `least` or more. `least` must be in use, or 0. */
  take(count: number, least: number = 0): number {
    const index = this.holes.findIndex((hole) => hole.end - hole.start >= count && hole.start >= least);
    if (index < 0) return (this.end += count) - count;
    const hole = this.holes[index];
    hole.start += count;
    if (hole.start === hole.end) this.holes.splice(index, 1);
    return hole.start - count;
  }

  /** Takes over the integers that another has in use, moved up past its own. Returns by how much they have moved. */
  append(other: Ranges): number {
    const shift = this.end;
    for (const { start, end } of other.holes) this.holes.push({ start: start + shift, end: end + shift });
    this.end += other.end;
    return shift;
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
