/** Compiles the inlined kernels and binds them to a heap, synchronously. */
import type { Heap } from '../components/storage/heap.js';
import { BINARY, MEMORY_FLAGS_AT } from './generated/binary.js';
import type { Kernels } from './generated/exports.js';
import { textToBytes } from './text.js';

const SHARED_FLAG = 2;

/** For plain and for shared memory. While a module lives, the engine gives its optimised code to any other of the same bytes. */
const compiled: { bytes: Uint8Array<ArrayBuffer>; module?: WebAssembly.Module }[] = [];

/** Returns nothing where the runtime has no WebAssembly SIMD, and throws where it refuses to compile. */
export function compileKernels(shared: boolean): WebAssembly.Module | undefined {
  if (typeof WebAssembly !== 'object') return undefined;
  const kept = (compiled[Number(shared)] ??= { bytes: textToBytes(BINARY) });
  if (shared) kept.bytes[MEMORY_FLAGS_AT] |= SHARED_FLAG;
  if (WebAssembly.validate(kept.bytes)) return (kept.module = new WebAssembly.Module(kept.bytes));
}

export function bindKernels(module: WebAssembly.Module, heap: Heap): Kernels {
  const imports = {
    env: { memory: heap.memory },
    host: {
      // Sizes arrive as signed integers.
      reserve: (address: number, size: number, owner: number) => heap.reserve(address, size >>> 0, owner),
      take: (size: number, owner: number) => heap.take(size >>> 0, size >>> 0, owner),
      free: heap.free.bind(heap),
    },
  };
  return new WebAssembly.Instance(module, imports).exports as unknown as Kernels;
}
