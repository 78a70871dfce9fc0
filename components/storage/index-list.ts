import type { Heap } from './heap.js';

/** A growable list of unsigned integers in the heap, where kernels can read it. */
export class IndexList {
  address = 0;
  length = 0;
  private readonly heap: Heap;
  private readonly owner: number;

  constructor(heap: Heap, owner: number) {
    this.heap = heap;
    this.owner = owner;
  }

  /** A live view, good until the next allocation. */
  view(): Uint32Array {
    return this.heap.u32.subarray(this.address >>> 2, (this.address >>> 2) + this.length);
  }

  at(index: number): number {
    return this.heap.u32[(this.address >>> 2) + index];
  }

  reserve(length: number): void {
    this.address = this.heap.reserve(this.address, 4 * length, this.owner);
  }

  resize(length: number): void {
    this.reserve(length);
    this.length = length;
  }

  /** Replaces the contents. `values` must not be a view of the heap. */
  assign(values: ArrayLike<number>): void {
    this.resize(values.length);
    this.heap.u32.set(values, this.address >>> 2);
  }

  push(value: number): void {
    this.resize(this.length + 1);
    this.heap.u32[(this.address >>> 2) + this.length - 1] = value;
  }

  /** Keeps, in order, the groups of `stride` values whose index passes the test. The test must not allocate. */
  keep(test: (group: number) => boolean, stride: number = 1): void {
    const values = this.view();
    let kept = 0;
    for (let group = 0; group * stride < values.length; group++) {
      if (!test(group)) continue;
      for (let k = 0; k < stride; k++) values[kept++] = values[group * stride + k];
    }
    this.length = kept;
  }
}
