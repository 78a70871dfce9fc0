/** Gives a record class its accessors, from the layout that the build has read out of the kernels' source. */
import type { Heap } from '../components/storage/heap.js';

export class KernelRecord {
  readonly heap: Heap;
  address: number;

  constructor(heap: Heap, address: number) {
    this.heap = heap;
    this.address = address;
  }
}

export type FieldType = 'u32' | 'i32' | 'f32' | 'f64' | 'bool' | 'v128';
/** The byte offset of each field, by type. A pointer is a u32. */
export type Layout = Partial<Record<FieldType, Record<string, number>>>;

type Accessor = (offset: number) => PropertyDescriptor & ThisType<KernelRecord>;

// One function for each view, so that the engine meets one kind of array in each, and inlines it.
const ACCESSORS: Record<FieldType, Accessor> = {
  u32: (offset) => ({
    get(): number {
      return this.heap.u32[(this.address + offset) >>> 2];
    },
    set(value: number): void {
      this.heap.u32[(this.address + offset) >>> 2] = value;
    },
  }),
  i32: (offset) => ({
    get(): number {
      return this.heap.i32[(this.address + offset) >>> 2];
    },
    set(value: number): void {
      this.heap.i32[(this.address + offset) >>> 2] = value;
    },
  }),
  f32: (offset) => ({
    get(): number {
      return this.heap.f32[(this.address + offset) >>> 2];
    },
    set(value: number): void {
      this.heap.f32[(this.address + offset) >>> 2] = value;
    },
  }),
  f64: (offset) => ({
    get(): number {
      return this.heap.f64[(this.address + offset) >>> 3];
    },
    set(value: number): void {
      this.heap.f64[(this.address + offset) >>> 3] = value;
    },
  }),
  bool: (offset) => ({
    get(): boolean {
      return this.heap.u8[this.address + offset] !== 0;
    },
    set(value: boolean): void {
      this.heap.u8[this.address + offset] = value ? 1 : 0;
    },
  }),
  v128: (offset) => ({
    value(this: KernelRecord, lane: number): number {
      return this.heap.f32[((this.address + offset) >>> 2) + lane];
    },
  }),
};

const vectorSetter: Accessor = (offset) => ({
  value(this: KernelRecord, x: number, y: number, z: number, w: number = 0): void {
    const { f32 } = this.heap;
    const at = (this.address + offset) >>> 2;
    f32[at] = x;
    f32[at + 1] = y;
    f32[at + 2] = z;
    f32[at + 3] = w;
  },
});

export function setterName(field: string): string {
  return `set${field[0].toUpperCase()}${field.slice(1)}`;
}

/** For what runs many times a tick: a float passed to a setter that the engine has not inlined is boxed. */
const vectorIndex: Accessor = (offset) => ({
  get(): number {
    return (this.address + offset) >>> 2;
  },
});

export function addAccessors({ prototype }: typeof KernelRecord, layout: Layout): void {
  for (const [type, fields] of Object.entries(layout)) {
    for (const [name, offset] of Object.entries(fields)) {
      Object.defineProperty(prototype, name, ACCESSORS[type as FieldType](offset));
      if (type !== 'v128') continue;
      Object.defineProperty(prototype, setterName(name), vectorSetter(offset));
      Object.defineProperty(prototype, `${name}At`, vectorIndex(offset));
    }
  }
}
