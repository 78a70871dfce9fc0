/** Stores one kind of element. Each field is a column in the heap, with a row for each element. */
import type { Column } from '../schema.js';
import type { Heap } from './heap.js';
import { Ranges } from './ranges.js';
import type { ElementWorld } from './element-world.js';

/** In rows. */
const LONG_RUN = 64;
type ArrayOf<Type> = Type extends Float32ArrayConstructor
  ? Float32Array
  : Type extends Uint32ArrayConstructor
    ? Uint32Array
    : Uint8Array;
type Columns = Record<string, Column> & { body: { type: Uint32ArrayConstructor } };
export type Views<C extends Columns> = { -readonly [Name in keyof C]: ArrayOf<C[Name]['type']> };

/** Room for the rows that a tear adds, so that a tear does not copy every column. */
const MARGIN = 1.03;
const GROWTH = 1.25;

const bytesOf = ({ type, width }: Column): number => type.BYTES_PER_ELEMENT * width;

export class Store<C extends Columns = Columns> {
  // The arrays are replaced whenever the heap grows: read them anew after anything that may allocate.
  /** The columns by row. */
  readonly rows = {} as Views<C>;
  /** The game's bitECS component: the same columns, by entity. */
  readonly component = {} as Views<C>;
  /** An element's entity is its row plus this. It is 0 for particles. */
  offset = 0;
  /** The entities that are reserved. */
  ids = new Ranges(1);
  /** Counts how often the columns have moved in memory. */
  moves = 0;
  /** Once a game has asked for the entities. */
  world: ElementWorld | undefined;

  private readonly heap: Heap;
  private readonly columns: C;
  private readonly addresses: Record<string, number> = {};
  /** In entities. */
  private capacity = 0;
  /** The number of elements, until there is a world to count them. */
  private present = 0;

  constructor(heap: Heap, columns: C) {
    this.heap = heap;
    this.columns = columns;
    this.grow(64);
  }

  get count(): number {
    return this.world?.countOf(this.component) ?? this.present;
  }

  /** Where a column holds a row's value. */
  addressOf(name: string, row: number): number {
    return this.addresses[name] + (this.offset + row) * bytesOf(this.columns[name]);
  }

  /** Whether a reserved row is an element. */
  has(row: number): boolean {
    return this.world?.has(this.offset + row, this.component) ?? this.rows.body[row] !== 0;
  }

  /** Sets aside `count` consecutive zeroed rows, and returns the first. */
  reserve(count: number): number {
    const first = this.ids.take(count, this.offset);
    try {
      this.grow(first + count);
    } catch (error) {
      this.ids.release(first, count);
      throw error;
    }
    this.zero(first - this.offset, count);
    return first - this.offset;
  }

  /** Makes `count` consecutive reserved rows elements of a body, which is given by its entity. */
  add(first: number, body: number, count: number = 1): void {
    this.setBody(first, count, body);
    this.world?.add(this.offset + first, count, this.component);
  }

  /** Removes the elements among `count` consecutive rows, which stay reserved and keep their fields. */
  remove(first: number, count: number = 1): void {
    this.world?.remove(this.offset + first, count);
    this.setBody(first, count, 0);
  }

  /** Removes the elements among `count` consecutive rows, and gives the rows back. */
  release(first: number, count: number = 1): void {
    this.remove(first, count);
    this.ids.release(this.offset + first, count);
  }

  /** Removes the elements among `count` consecutive rows, and leaves the rows as `reserve` gave them. */
  vacate(first: number, count: number): void {
    this.remove(first, count);
    this.zero(first, count);
  }

  /** Copies `count` consecutive rows, but for their `body`. */
  copy(from: number, to: number, count: number): void {
    for (const name in this.columns) {
      if (name === 'body') continue;
      const [start, end] = [this.addressOf(name, from), this.addressOf(name, from + count)];
      this.heap.u8.copyWithin(this.addressOf(name, to), start, end);
    }
  }

  /** Makes room for the entities below `end`. */
  grow(end: number): void {
    if (end <= this.capacity) return;
    const capacity = Math.ceil(Math.max(end * MARGIN, this.capacity * GROWTH));
    try {
      for (const name in this.columns)
        this.addresses[name] = this.heap.reserve(
          this.addresses[name],
          capacity * bytesOf(this.columns[name]),
        );
      this.capacity = capacity;
    } finally {
      // Some columns have moved even if the memory ran out.
      this.moves++;
      this.bind();
    }
  }

  /** Makes its elements entities of a world. Their ids go after those in `ids`, and it must have room for that. */
  join(world: ElementWorld, ids: Ranges): void {
    const { end } = this.ids;
    if (ids !== this.ids) {
      const offset = ids.append(this.ids);
      for (const name in this.columns) {
        const start = this.addressOf(name, 0);
        this.heap.u8.copyWithin(this.addressOf(name, offset), start, this.addressOf(name, end));
        this.heap.u8.fill(0, start, this.addressOf(name, offset));
      }
      this.offset = offset;
      this.ids = ids;
      this.moves++;
      this.bind();
    }
    this.world = world;
    const { body } = this.rows;
    for (let first = 0, row = 0; row <= end; row++) {
      if (row < end && body[row]) continue;
      if (row > first) world.add(this.offset + first, row - first, this.component);
      first = row + 1;
    }
  }

  bind(): void {
    for (const [name, { type: Type, width }] of Object.entries<Column>(this.columns)) {
      const view = new Type(this.heap.memory.buffer, this.addresses[name], this.capacity * width);
      // This leaves alone a field that the component works out when it is read.
      Reflect.set(this.component, name, view);
      Reflect.set(this.rows, name, view.subarray(this.offset * width));
    }
  }

  private setBody(first: number, count: number, body: number): void {
    const column = this.rows.body;
    // A long run is one body's, and nearly always all there or all absent. A native search tells that much faster than a loop.
    const run = count > LONG_RUN ? column.subarray(first, first + count) : undefined;
    const isEmpty = body !== 0 && run?.includes(body) === false;
    let had = !isEmpty && run?.includes(0) === false ? count : 0;
    if (!isEmpty && had === 0) for (let row = first; row < first + count; row++) if (column[row] !== 0) had++;
    this.present += (body === 0 ? 0 : count) - had;
    column.fill(body, first, first + count);
  }

  private zero(first: number, count: number): void {
    for (const name in this.columns)
      this.heap.u8.fill(0, this.addressOf(name, first), this.addressOf(name, first + count));
  }
}
