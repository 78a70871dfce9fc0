/** Typed views of raw memory, and allocation through the host's heap. Kernels create no objects. */
import { free as hostFree, reserve as hostReserve, take } from './host';

/** Marks an index that is absent. */
export const NONE: u32 = 0xffffffff;

/** Numbers or SIMD values, side by side. */
@unmanaged
export class List<T> {
  @inline
  @operator('[]')
  get(index: u32): T {
    return load<T>(changetype<usize>(this) + index * sizeof<T>());
  }

  @inline
  @operator('[]=')
  set(index: u32, value: T): void {
    store<T>(changetype<usize>(this) + index * sizeof<T>(), value);
  }

  @inline
  addressOf(index: u32): usize {
    return changetype<usize>(this) + index * sizeof<T>();
  }

  /** Sets every byte of the first `count` values: 0 for zeros, 0xff for NONE. */
  @inline
  fillBytes(byte: u8, count: u32): void {
    memory.fill(changetype<usize>(this), byte, count * sizeof<T>());
  }
}

/** Records, side by side. */
@unmanaged
export class Rows<T> {
  @inline
  @operator('[]')
  get(index: u32): T {
    return changetype<T>(changetype<usize>(this) + index * offsetof<T>());
  }
}

/** The record after this one. */
// @inline
export function next<T>(row: T): T {
  return changetype<T>(changetype<usize>(row) + offsetof<T>());
}

/** The record before this one. */
// @inline
export function previous<T>(row: T): T {
  return changetype<T>(changetype<usize>(row) - offsetof<T>());
}

/** The rest of a list, after its first `count` values. */
// @inline
export function skip<T>(list: List<T>, count: u32): List<T> {
  return changetype<List<T>>(list.addressOf(count));
}

/** A list with room for `count`, holding what `list` held, and zeros where it is new. It is freed with `owner`. */
// @inline
export function reserveList<T, Owner>(owner: Owner, list: List<T>, count: u32): List<T> {
  return changetype<List<T>>(
    hostReserve(changetype<usize>(list), count * sizeof<T>(), changetype<usize>(owner)),
  );
}

/** As `reserveList`, for records. */
// @inline
export function reserveRows<T, Owner>(owner: Owner, rows: Rows<T>, count: u32): Rows<T> {
  return changetype<Rows<T>>(
    hostReserve(changetype<usize>(rows), count * offsetof<T>(), changetype<usize>(owner)),
  );
}

/** A zeroed list, which is freed with `owner`. */
// @inline
export function newList<T, Owner>(owner: Owner, count: u32): List<T> {
  return changetype<List<T>>(hostReserve(0, count * sizeof<T>(), changetype<usize>(owner)));
}

/** A zeroed record, which is freed with `owner`. */
// @inline
export function newRecord<T>(owner: usize): T {
  return changetype<T>(hostReserve(0, offsetof<T>(), owner));
}

/** A copy of some bytes, which is freed with `owner`. */
export function clone<T, Owner>(owner: Owner, from: T, bytes: usize): T {
  const copy = take(bytes, changetype<usize>(owner));
  memory.copy(copy, changetype<usize>(from), bytes);
  return changetype<T>(copy);
}

/** Whether a list or a record has been allocated. */
// @inline
export function exists<T>(block: T): bool {
  return changetype<usize>(block) !== 0;
}

/** A growing block starts with its size, in a header that keeps the rest aligned. */
const HEADER: usize = 16;

/** A block up to this many bytes doubles when it grows. A larger one grows by less. */
const SMALL: usize = 4096;

function enlarge(owner: usize, address: usize, bytes: usize): usize {
  const roomy = bytes + max<usize>(bytes >> 2, min<usize>(bytes, SMALL));
  const block = hostReserve(address ? address - HEADER : 0, HEADER + roomy, owner);
  store<usize>(block, roomy);
  return block + HEADER;
}

// @inline
function grow(owner: usize, address: usize, bytes: usize): usize {
  return address && load<usize>(address - HEADER) >= bytes ? address : enlarge(owner, address, bytes);
}

/**
 * As `reserveList`, for use during the substeps: it calls the host only when the list is full, since a worker then waits
 * for the main thread. A list that is made by this must always be grown by this.
 */
// @inline
export function growList<T, Owner>(owner: Owner, list: List<T>, count: u32): List<T> {
  return changetype<List<T>>(grow(changetype<usize>(owner), changetype<usize>(list), count * sizeof<T>()));
}

/** As `growList`, for records. */
// @inline
export function growRows<T, Owner>(owner: Owner, rows: Rows<T>, count: u32): Rows<T> {
  return changetype<Rows<T>>(grow(changetype<usize>(owner), changetype<usize>(rows), count * offsetof<T>()));
}

/** A zeroed list, which the caller must `free`. */
// @inline
export function scratch<T>(count: u32): List<T> {
  return changetype<List<T>>(hostReserve(0, count * sizeof<T>(), 0));
}

/** A list that may hold anything, for what is written before it is read. Zeroing it would cost time, and empty the cache. It is freed with `owner`, or by the caller if that is 0. */
// @inline
export function rawList<T>(count: u32, owner: usize = 0): List<T> {
  return changetype<List<T>>(take(count * sizeof<T>(), owner));
}

// @inline
export function free<T>(block: T): void {
  hostFree(changetype<usize>(block));
}
