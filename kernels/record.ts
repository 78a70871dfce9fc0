/** The base of the record classes, which the build generates from the layouts in the kernels' source. */
import type { Heap } from '../components/storage/heap.js';

export class KernelRecord {
  // Without `declare` each would start as undefined, and the engine would check its type on every read.
  declare readonly heap: Heap;
  declare address: number;

  constructor(heap: Heap, address: number) {
    this.heap = heap;
    this.address = address;
  }
}
