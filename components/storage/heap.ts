/** One simulation's WebAssembly memory, and the only place where it is allocated or grows. */
import { Ranges } from './ranges.js';

const PAGE = 65536;
/** Just under 2 GiB, so that every address is a positive 32-bit integer. */
export const MAX_PAGES = 32767;
/** 256 MiB. A runtime may reserve a memory's whole maximum at once, and iOS refuses a large one. */
const MIN_PAGES = 4095;
/** The kernels' constants lie below this address. */
const HEAP_START = 16384;
/** A cache line: blocks that different threads write never share one. */
const ALIGNMENT = 64;

/**
 * The fraction by which the memory grows. V8 collects all garbage at each growth, so the fraction doubles at each that
 * comes in mid-play, as when contacts pile up. Adding things grows it by the least, which wastes little.
 */
const LEAST_GROWTH = 1 / 16;
const MOST_GROWTH = 1 / 2;

/** The owner of a block that belongs to no other block. */
export const NO_OWNER = 0;

/** The blocks that one block owns are a linked list, so that a block costs one small object. */
interface Allocation {
  readonly address: number;
  readonly bytes: number;
  readonly owner: Allocation | undefined;
  firstOwned: Allocation | undefined;
  next: Allocation | undefined;
  previous: Allocation | undefined;
}

export class Heap {
  readonly memory!: WebAssembly.Memory;
  /** False where shared memory was not asked for, or was refused. */
  readonly shared: boolean;
  private readonly maxPages: number;
  // Growing detaches every view. These are rebound, so read them anew after anything that may allocate.
  u8!: Uint8Array;
  u32!: Uint32Array;
  i32!: Int32Array;
  f32!: Float32Array;
  f64!: Float64Array;
  /** Called after growth, to rebind views that are kept elsewhere. */
  onGrow: () => void = () => {};

  /** The ticks that have ended since something was last added. The first of them cooks it. */
  steadyTicks: number = 0;

  private growth: number = LEAST_GROWTH;
  private readonly ranges = new Ranges(HEAP_START);
  private readonly allocations = new Map<number, Allocation>();

  private readonly refusal: (bytes: number) => Error;

  /** `refusal` makes what is thrown when the runtime has no memory of that size to give. */
  constructor(shared: boolean, refusal: (bytes: number) => Error) {
    this.refusal = refusal;
    let maximum = MAX_PAGES;
    while (!this.memory) {
      try {
        this.memory = new WebAssembly.Memory({ initial: 1, maximum, shared });
      } catch {
        if (maximum > MIN_PAGES) maximum >>= 1;
        else if (shared) [shared, maximum] = [false, MAX_PAGES];
        else throw refusal(PAGE);
      }
    }
    this.shared = shared;
    this.maxPages = maximum;
    this.bind();
  }

  /** Returns the address of zeroed bytes. Freeing `owner`, the address of another block, frees them too. */
  allocate(size: number, owner: number = NO_OWNER): number {
    return this.take(size, 0, owner);
  }

  /** As `allocate`, but the first `written` bytes may hold anything, since the caller writes them before it reads them. */
  take(size: number, written: number, owner: number): number {
    const bytes = Math.max(1, Math.ceil(size / ALIGNMENT)) * ALIGNMENT;
    const address = this.ranges.take(bytes);
    if (this.ranges.end > this.u8.length) {
      try {
        this.grow(this.ranges.end);
      } catch {
        const needed = this.ranges.end;
        this.ranges.release(address, bytes);
        throw this.refusal(needed);
      }
    }
    this.u8.fill(0, address + written, address + bytes);
    const parent = this.allocations.get(owner);
    const next = parent?.firstOwned;
    const allocation = { address, bytes, owner: parent, firstOwned: undefined, next, previous: undefined };
    if (parent) parent.firstOwned = allocation;
    if (next) next.previous = allocation;
    this.allocations.set(address, allocation);
    return address;
  }

  /** Returns a block of at least `size` with the contents of the one at `address`, which may be 0 for none. */
  reserve(address: number, size: number, owner: number = NO_OWNER): number {
    const old = this.allocations.get(address);
    if (!old) return this.allocate(size, owner);
    if (old.bytes >= size) return address;
    // A block that grew once will grow again; the slack keeps the copying linear.
    const moved = this.take(Math.max(size, old.bytes * 1.125), old.bytes, owner);
    this.u8.copyWithin(moved, address, address + old.bytes);
    this.free(address);
    return moved;
  }

  free(address: number): void {
    const allocation = this.allocations.get(address);
    if (!allocation) return;
    const { owner, next, previous } = allocation;
    if (next) next.previous = previous;
    if (previous) previous.next = next;
    else if (owner) owner.firstOwned = next;
    this.release(allocation);
  }

  private release({ address, bytes, firstOwned }: Allocation): void {
    for (let owned = firstOwned; owned; owned = owned.next) this.release(owned);
    this.allocations.delete(address);
    this.ranges.release(address, bytes);
  }

  private grow(needed: number): void {
    const pages = this.u8.length / PAGE;
    const least = Math.ceil(needed / PAGE) - pages;
    this.growth = this.steadyTicks > 0 ? Math.min(MOST_GROWTH, 2 * this.growth) : LEAST_GROWTH;
    try {
      this.memory.grow(Math.max(least, Math.min(this.maxPages - pages, Math.ceil(pages * this.growth))));
    } catch {
      this.memory.grow(least);
    }
    this.bind();
    this.onGrow();
  }

  private bind(): void {
    const { buffer } = this.memory;
    this.u8 = new Uint8Array(buffer);
    this.u32 = new Uint32Array(buffer);
    this.i32 = new Int32Array(buffer);
    this.f32 = new Float32Array(buffer);
    this.f64 = new Float64Array(buffer);
  }
}
