/**
 * Particle, Spring and Tetrahedron: the components of the small, many things. Each field is a column in the heap,
 * indexed by entity id. They have a bitECS world of their own, so that a game's ids and arrays stay small.
 */
import {
  addComponent,
  addEntity,
  createEntityIndex,
  createWorld,
  observe,
  onRemove,
  removeEntity,
} from 'bitecs';
import type { World } from 'bitecs';
import { closeGaps } from './gaps.js';
import type { Heap } from './heap.js';
import { insist } from './insist.js';
import { Ranges } from './ranges.js';

/** Each column's array type and its numbers an entity. A vector takes four, the last 0, to load as one SIMD value. */
const COLUMNS = {
  /** The entity of the body. The three components share this column. */
  body: [Uint32Array, 1],
  /** In m from the body's origin, which follows it because 32-bit floats lose gravity far from zero. */
  position: [Float32Array, 4],
  /** In m/s. */
  velocity: [Float32Array, 4],
  /** In N, gathered until the next integration. */
  force: [Float32Array, 4],
  /** In m from the middle of the mesh, in the mesh's own space. */
  rest: [Float32Array, 4],
  /** In kg: its share of the cells round it. */
  mass: [Float32Array, 1],
  /** In 1/kg; 0 where it is pinned or in no cell. */
  inverseMass: [Float32Array, 1],
  /** The particle of the untorn mesh that it is, or was torn from. */
  source: [Uint32Array, 1],
  pinned: [Uint8Array, 1],
  /** Two particles, counted from the body's first. */
  ends: [Uint32Array, 2],
  /** In m. */
  restLength: [Float32Array, 1],
  /** Its stiffness over its family's in the material: no unit in cloth, m in a solid. */
  weight: [Float32Array, 1],
  family: [Uint8Array, 1],
  /** Four particles, counted from the body's first, in the order that gives a positive rest volume. */
  corners: [Uint32Array, 4],
} as const;

export type ColumnName = keyof typeof COLUMNS;
type ArrayOf<Type> = Type extends Float32ArrayConstructor
  ? Float32Array
  : Type extends Uint32ArrayConstructor
    ? Uint32Array
    : Uint8Array;
type Columns<Names extends ColumnName> = { [Name in Names]: ArrayOf<(typeof COLUMNS)[Name][0]> };

const PARTICLE = [
  'body',
  'position',
  'velocity',
  'force',
  'rest',
  'mass',
  'inverseMass',
  'source',
  'pinned',
] as const;
const SPRING = ['body', 'ends', 'restLength', 'weight', 'family'] as const;
const TETRAHEDRON = ['body', 'corners'] as const;

/** An element is of one kind only, so these columns lie over a particle's private ones of the same width. */
const OVERLAYS: Partial<Record<ColumnName, ColumnName>> = {
  restLength: 'inverseMass',
  weight: 'source',
  family: 'pinned',
  corners: 'rest',
};

const bytesOf = (name: ColumnName): number => COLUMNS[name][0].BYTES_PER_ELEMENT * COLUMNS[name][1];

export class Elements {
  readonly world: World;
  // The arrays are replaced whenever the heap grows: read them anew after anything that may allocate.
  readonly Particle = {} as Columns<(typeof PARTICLE)[number]>;
  readonly Spring = {} as Columns<(typeof SPRING)[number]>;
  readonly Tetrahedron = {} as Columns<(typeof TETRAHEDRON)[number]>;
  /** The bodies, by entity, from which the game has removed an element since this was last cleared. */
  readonly edited = new Set<number>();
  /** Counts the times the columns have moved. Whatever holds their addresses is then stale. */
  moves = 0;

  /** The simulation, which is busy while a game's observers run, and throws what they threw once it is whole. */
  owner = { ticking: false, errors: [] as unknown[] };

  private readonly heap: Heap;
  private readonly index = createEntityIndex();
  private readonly ids = new Ranges(1);
  private readonly addresses = {} as Record<ColumnName, number>;
  private capacity = 0;
  private reserved = 0;
  private removing = false;

  constructor(heap: Heap) {
    this.heap = heap;
    this.world = createWorld(this.index);
    this.grow(64);
    heap.onGrow = (): void => this.bind();
    for (const component of [this.Particle, this.Spring, this.Tetrahedron]) {
      observe(this.world, onRemove(component), (entity: number) => {
        if (!this.removing) this.edited.add(component.body[entity]);
      });
    }
  }

  get count(): number {
    return this.index.aliveCount;
  }

  /** Where a column holds an entity's value. */
  addressOf(name: ColumnName, entity: number = 0): number {
    return this.addresses[OVERLAYS[name] ?? name] + entity * bytesOf(name);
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

  /** Does now the bookkeeping that adding the next id would cost, so that a tear need not wait for it. */
  prepareToAdd(): void {
    this.listIds(this.ids.end - 1);
    closeGaps(this.world, this.ids.end);
  }

  /** Makes a reserved id an entity of a body, with one of the three components. */
  add(entity: number, component: { body: Uint32Array }, body: number): void {
    // Kernels need a body's particles side by side, but bitECS hands out the id that was freed last.
    // So put the one we want at the head of its free list.
    const { index } = this;
    const { dense, sparse } = index;
    this.listIds(entity);
    const head = index.aliveCount;
    const place = sparse[entity];
    if (place >= head) {
      dense[place] = dense[head];
      sparse[dense[place]] = place;
      dense[head] = entity;
      addEntity(this.world);
    }
    component.body[entity] = body;
    this.observed(() => addComponent(this.world, entity, component));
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

  /** Puts the ids up to `last` that bitECS has never handed out on its free list. */
  private listIds(last: number): void {
    const { index } = this;
    while (index.maxId < last) index.sparse[++index.maxId] = index.dense.push(index.maxId) - 1;
  }

  private observed(call: () => void): void {
    const { owner } = this;
    const { ticking } = owner;
    owner.ticking = true;
    insist(owner.errors, call);
    owner.ticking = ticking;
  }

  private zero(first: number, count: number): void {
    for (const name of PARTICLE)
      this.heap.u8.fill(0, this.addressOf(name, first), this.addressOf(name, first + count));
  }

  /** Removes the entities among `count` consecutive ids, which stay reserved and keep their fields. */
  remove(first: number, count: number): void {
    this.removing = true;
    for (let entity = first; entity < first + count; entity++)
      this.observed(() => removeEntity(this.world, entity));
    this.removing = false;
  }

  private grow(needed: number): void {
    // The margin leaves room for the seams of a tear, which must not have to wait for a copy of everything.
    const capacity = Math.ceil(Math.max(needed * 1.03, this.capacity * 1.25));
    try {
      for (const name of Object.keys(COLUMNS) as ColumnName[]) {
        if (OVERLAYS[name]) continue;
        this.addresses[name] = this.heap.reserve(this.addresses[name] ?? 0, capacity * bytesOf(name));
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
      [this.Particle, PARTICLE],
      [this.Spring, SPRING],
      [this.Tetrahedron, TETRAHEDRON],
    ] as const;
    for (const [component, names] of components) {
      for (const name of names) {
        const [Type, width] = COLUMNS[name];
        const view = new Type(this.heap.memory.buffer, this.addressOf(name), this.capacity * width);
        Object.assign(component, { [name]: view });
      }
    }
  }
}
