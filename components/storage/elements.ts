/**
 * Stores the elements: particles, springs and tetrahedra. Each field is a column in the heap, indexed by entity id.
 * They have a bitECS world of their own, so that a game's ids and arrays stay small.
 */
import { addComponent, createWorld, observe, onRemove, removeEntity } from 'bitecs';
import type { World } from 'bitecs';
import { Particle } from '../particle.js';
import type { Column } from '../schema.js';
import { Spring } from '../spring.js';
import { Tetrahedron } from '../tetrahedron.js';
import {
  BulkEditor,
  countEntities,
  createEntityWithId,
  guardObservers,
  preallocateIds,
} from './bitecs-adapter.js';
import type { Heap } from './heap.js';
import { Ranges } from './ranges.js';

const DECLARED = { ...Particle, ...Spring, ...Tetrahedron };
export type ColumnName = keyof typeof DECLARED;
const COLUMNS: Record<ColumnName, Column> = DECLARED;
const PARTICLE = Object.keys(Particle) as ColumnName[];

type ArrayOf<Type> = Type extends Float32ArrayConstructor
  ? Float32Array
  : Type extends Uint32ArrayConstructor
    ? Uint32Array
    : Uint8Array;
type Views<C extends Record<string, Column>> = { -readonly [Name in keyof C]: ArrayOf<C[Name]['type']> };

/** The simulation counts as busy while a game's observers run, and rethrows their errors once it is consistent. */
interface Owner {
  ticking: boolean;
  readonly errors: unknown[];
}

const bytesOf = ({ type, width }: Column): number => type.BYTES_PER_ELEMENT * width;

export class Elements {
  readonly world: World;
  // The arrays are replaced whenever the heap grows: read them anew after anything that may allocate.
  readonly Particle = {} as Views<typeof Particle>;
  readonly Spring = {} as Views<typeof Spring>;
  readonly Tetrahedron = {} as Views<typeof Tetrahedron>;
  /** The bodies, by entity, from which the game has removed an element since this was last cleared. */
  readonly edited = new Set<number>();
  /** Counts how often the columns have moved in memory. A move invalidates every stored address. */
  moves = 0;

  private readonly heap: Heap;
  private readonly owner: Owner;
  private readonly bulk: BulkEditor;
  private readonly ids = new Ranges(1);
  private readonly addresses = {} as Record<string, number>;
  private capacity = 0;
  private reserved = 0;
  private removing = false;

  constructor(heap: Heap, owner: Owner) {
    this.owner = owner;
    this.heap = heap;
    this.world = createWorld();
    this.grow(64);
    heap.onGrow = (): void => this.bind();
    for (const component of [this.Particle, this.Spring, this.Tetrahedron]) {
      observe(this.world, onRemove(component), (entity: number) => {
        if (!this.removing) this.edited.add(component.body[entity]);
      });
    }
    this.bulk = new BulkEditor(this.world);
  }

  get count(): number {
    return countEntities(this.world);
  }

  /** Where a column holds an entity's value. */
  addressOf(name: ColumnName, entity: number = 0): number {
    const column = COLUMNS[name];
    return this.addresses[column.overlays ?? name] + entity * bytesOf(column);
  }

  /** Makes room for `count` more ids at once, where several `reserve` calls would each move the columns. */
  expect(count: number): void {
    const needed = this.reserved + count;
    if (needed > this.capacity) this.grow(needed);
  }

  /** Sets aside `count` consecutive ids, their particle columns zeroed, and returns the first. */
  reserve(count: number): number {
    const first = this.ids.take(count);
    try {
      if (this.ids.end > this.capacity) this.grow(this.ids.end);
    } catch (error) {
      this.ids.release(first, count);
      throw error;
    }
    this.reserved += count;
    this.zero(first, count);
    return first;
  }

  /** Does bitECS's bookkeeping for all reserved ids in advance, so that the first tear does not stall. */
  prepareToAdd(): void {
    preallocateIds(this.world, this.ids.end);
  }

  /** Makes `count` consecutive reserved ids entities of a body, with one of the three components. */
  add(first: number, component: { body: Uint32Array }, body: number, count: number = 1): void {
    component.body.fill(body, first, first + count);
    if (this.bulk.usable) return this.bulk.add(first, first + count, component);
    for (let entity = first; entity < first + count; entity++) {
      createEntityWithId(this.world, entity);
      this.observed(() => addComponent(this.world, entity, component));
    }
  }

  /** Removes the entities among `count` consecutive ids, and gives the ids back. */
  release(first: number, count: number = 1): void {
    this.remove(first, count);
    this.ids.release(first, count);
    this.reserved -= count;
  }

  /** Removes the particles among `count` consecutive ids, and leaves the ids as `reserve` gave them. */
  vacate(first: number, count: number): void {
    this.remove(first, count);
    this.zero(first, count);
  }

  /** Copies every particle field of `count` consecutive entities. */
  copyParticles(from: number, to: number, count: number): void {
    for (const name of PARTICLE) {
      this.heap.u8.copyWithin(
        this.addressOf(name, to),
        this.addressOf(name, from),
        this.addressOf(name, from + count),
      );
    }
  }

  private observed(call: () => void): void {
    const { owner } = this;
    const { ticking } = owner;
    owner.ticking = true;
    guardObservers(owner.errors, call);
    owner.ticking = ticking;
  }

  private zero(first: number, count: number): void {
    for (const name of PARTICLE)
      this.heap.u8.fill(0, this.addressOf(name, first), this.addressOf(name, first + count));
  }

  /** Removes the entities among `count` consecutive ids, which stay reserved and keep their fields. */
  remove(first: number, count: number): void {
    if (this.bulk.usable) return this.bulk.remove(first, first + count);
    this.removing = true;
    for (let entity = first; entity < first + count; entity++)
      this.observed(() => removeEntity(this.world, entity));
    this.removing = false;
  }

  private grow(needed: number): void {
    // The margin leaves room for the springs that a tear adds, so that a tear does not copy every column.
    const capacity = Math.ceil(Math.max(needed * 1.03, this.capacity * 1.25));
    try {
      for (const name of Object.keys(COLUMNS) as ColumnName[]) {
        if (COLUMNS[name].overlays) continue;
        this.addresses[name] = this.heap.reserve(
          this.addresses[name] ?? 0,
          capacity * bytesOf(COLUMNS[name]),
        );
      }
      this.capacity = capacity;
    } finally {
      // Some columns have moved even if the memory ran out.
      this.moves++;
      this.bind();
    }
  }

  private bind(): void {
    const components = [
      [this.Particle, Particle],
      [this.Spring, Spring],
      [this.Tetrahedron, Tetrahedron],
    ] as const;
    for (const [component, columns] of components) {
      for (const name of Object.keys(columns) as ColumnName[]) {
        const { type: Type, width } = COLUMNS[name];
        const view = new Type(this.heap.memory.buffer, this.addressOf(name), this.capacity * width);
        Object.assign(component, { [name]: view });
      }
    }
  }
}
