/**
 * Stores the elements: particles, springs and tetrahedra. Each kind has its own rows, so a column is only as long as its
 * kind is many. They become bitECS entities when a game first asks for them, which most never do.
 */
import { Particle } from '../particle.js';
import { Spring } from '../spring.js';
import { Tetrahedron } from '../tetrahedron.js';
import { preallocateIds } from './bitecs-adapter.js';
import { ElementWorld } from './element-world.js';
import type { Owner } from './element-world.js';
import type { Heap } from './heap.js';
import { Store } from './store.js';
import type { Views } from './store.js';

type ColumnName = keyof (typeof Particle & typeof Spring & typeof Tetrahedron);

export class Elements {
  readonly particles: Store<typeof Particle>;
  readonly springs: Store<typeof Spring>;
  readonly tetrahedra: Store<typeof Tetrahedron>;
  // Their columns, by row.
  readonly Particle: Views<typeof Particle>;
  readonly Spring: Views<typeof Spring>;
  readonly Tetrahedron: Views<typeof Tetrahedron>;
  /** The bodies, by entity, from which the game has removed an element since this was last cleared. */
  readonly edited = new Set<number>();
  /** Count it up when their values may have changed, so that what has been worked out from them is dropped. */
  changes = 0;
  /** None until `expose()`. */
  exposed: ElementWorld | undefined;

  private readonly owner: Owner;
  private readonly stores: Store[];

  constructor(heap: Heap, owner: Owner) {
    this.owner = owner;
    this.Particle = (this.particles = new Store(heap, Particle)).rows;
    this.Spring = (this.springs = new Store(heap, Spring)).rows;
    this.Tetrahedron = (this.tetrahedra = new Store(heap, Tetrahedron)).rows;
    this.stores = [this.particles, this.springs, this.tetrahedra];
    heap.onGrow = (): void => this.stores.forEach((store) => store.bind());
    heap.onGrow();
  }

  get count(): number {
    return this.particles.count + this.springs.count + this.tetrahedra.count;
  }

  /** Counts how often the columns have moved in memory. A move invalidates every stored address. */
  get moves(): number {
    return this.particles.moves + this.springs.moves + this.tetrahedra.moves;
  }

  /** Where a column holds a row's value. */
  addressOf(name: ColumnName, row: number = 0): number {
    return (name in Particle ? this.particles : name in Spring ? this.springs : this.tetrahedra).addressOf(
      name,
      row,
    );
  }

  /** Makes the elements entities, from now on. The three kinds then share one range of ids. */
  expose(): ElementWorld {
    if (this.exposed) return this.exposed;
    const { stores, particles } = this;
    // The memory comes first, so that a refusal changes nothing.
    let end = 0;
    for (const store of stores) store.grow((end += store.ids.end));
    const components = stores.map(({ component }) => component);
    const world = new ElementWorld(this.owner, components, this.edited);
    for (const store of stores) store.join(world, particles.ids);
    this.exposed = world;
    this.prepareToAdd();
    return world;
  }

  /** Does bitECS's bookkeeping for all reserved ids in advance, so that the first tear does not stall. */
  prepareToAdd(): void {
    if (this.exposed) preallocateIds(this.exposed.world, this.particles.ids.end);
  }
}
