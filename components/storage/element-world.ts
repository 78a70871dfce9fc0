/** The bitECS world of the elements. They have their own, so that a game's ids and arrays stay small. */
import {
  addComponent,
  createWorld,
  entityExists,
  hasComponent,
  observe,
  onRemove,
  removeComponent,
  removeEntity,
} from 'bitecs';
import { isPlain } from '../plain.js';
import {
  BulkEditor,
  countMatches,
  createEntityWithId,
  gameComponents,
  guardObservers,
} from './bitecs-adapter.js';

/** The simulation counts as busy while a game's observers run, and rethrows their errors once it is consistent. */
export interface Owner {
  ticking: boolean;
  readonly errors: unknown[];
}

type Field = Record<number, unknown>;

/** A component's arrays: itself if it is one, or else those among its fields, and among theirs. */
function fieldsOf(store: unknown): Field[] {
  if (Array.isArray(store) || ArrayBuffer.isView(store)) return [store as Field];
  return isPlain(store) ? Object.values(store).flatMap(fieldsOf) : [];
}

/** Arrays and plain objects are copied, so that two particles never share one. An instance of a class is shared. */
function copyOf(value: unknown): unknown {
  if (Array.isArray(value) || ArrayBuffer.isView(value)) return (value as unknown[]).slice();
  return isPlain(value) ? { ...value } : value;
}

export class ElementWorld {
  readonly world = createWorld();
  /** Counts up whenever entities come or go. */
  revision = 0;

  private readonly owner: Owner;
  private readonly own: readonly object[];
  private readonly bulk: BulkEditor;
  private removing = false;

  /** `edited` gets the body of each element that the game removes. */
  constructor(owner: Owner, own: readonly { body: Uint32Array }[], edited: Set<number>) {
    this.owner = owner;
    this.own = own;
    for (const component of own) {
      observe(this.world, onRemove(component), (entity: number) => {
        if (!this.removing) edited.add(component.body[entity]);
      });
    }
    this.bulk = new BulkEditor(this.world);
  }

  has(entity: number, component: object): boolean {
    return hasComponent(this.world, entity, component);
  }

  countOf(component: object): number {
    return countMatches(this.world, component);
  }

  add(first: number, count: number, component: object): void {
    this.revision++;
    if (this.bulk.usable) return this.bulk.add(first, first + count, component);
    for (let entity = first; entity < first + count; entity++) {
      createEntityWithId(this.world, entity);
      this.observed(() => addComponent(this.world, entity, component));
    }
  }

  remove(first: number, count: number): void {
    this.revision++;
    if (this.bulk.usable) return this.bulk.remove(first, first + count);
    this.removing = true;
    for (let entity = first; entity < first + count; entity++)
      this.observed(() => removeEntity(this.world, entity));
    this.removing = false;
  }

  /**
   * Notes the game's components on `count` consecutive entities, unless it has none. The result gives an entity those of
   * the entity at an index among them, in place of its own.
   */
  note(first: number, count: number): ((index: number, entity: number) => void) | undefined {
    const { world } = this;
    const components = gameComponents(world).filter((component) => !this.own.includes(component));
    if (components.length === 0) return undefined;
    const noted = components.map((component) => {
      const fields = fieldsOf(component);
      const values = Array.from({ length: count }, (_, i) =>
        this.has(first + i, component) ? fields.map((field) => field[first + i]) : undefined,
      );
      return { component, fields, values };
    });
    return (index, entity) => {
      for (const { component, fields, values } of noted) {
        const own = values[index];
        if (!own && !this.has(entity, component)) continue;
        const write = (): void =>
          own?.forEach((value, k) => fields[k][entity] === value || (fields[k][entity] = copyOf(value)));
        // The values are there for an observer to read, and stay even if it gives each new entity defaults.
        write();
        this.observed(
          () =>
            entityExists(world, entity) && (own ? addComponent : removeComponent)(world, entity, component),
        );
        write();
      }
    };
  }

  private observed(call: () => void): void {
    const { owner } = this;
    const { ticking } = owner;
    owner.ticking = true;
    guardObservers(owner.errors, call);
    owner.ticking = ticking;
    this.revision++;
  }
}
