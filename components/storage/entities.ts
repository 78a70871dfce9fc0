/**
 * A simulation's entity records, and queries over them in creation order. bitECS's `query()` cannot serve: removals
 * reorder its result, which would change the solver's order, and a game's world is told of changes only afterwards.
 */
import type { EntityRecord } from '../entity.js';

/** Matches the entities that have every component in `all` and none in `none`. Declare each query once. */
export interface Query<T extends EntityRecord = EntityRecord> {
  readonly all: number;
  readonly none: number;
  /** Never set: it carries the type of the matches. */
  readonly match?: T;
}

export function defineQuery<T extends EntityRecord>(all: number, none: number = 0): Query<T> {
  return { all, none };
}

function matches({ all, none }: Query, components: number): boolean {
  return (components & all) === all && (components & none) === 0;
}

/** Where a serial is, or belongs, in a list in creation order. */
function indexOfSerial(list: readonly EntityRecord[], serial: number): number {
  let low = 0;
  for (let high = list.length; low < high;) {
    const middle = (low + high) >>> 1;
    if (list[middle].serial < serial) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** From this many, it is quicker to filter each list than to take them out one by one. */
const MANY_REMOVALS = 64;

export class Entities {
  readonly bySerial = new Map<number, EntityRecord>();
  readonly byId = new Map<number, EntityRecord>();
  nextSerial = 1;
  /** Counts the entities that have been added and removed, and the restores. */
  changes = 0;

  private readonly results = new Map<Query, EntityRecord[]>();
  /** Those that have been removed and are still in the results, so that removing many shifts each list only once. */
  private readonly removed: EntityRecord[] = [];

  /** The matches, oldest first. The list is live, but for removals, and only a query's first use allocates. */
  query<T extends EntityRecord>(query: Query<T>): readonly T[] {
    if (this.removed.length > 0) this.dropRemoved();
    return (this.results.get(query) ?? this.register(query)) as T[];
  }

  add(entity: EntityRecord): void {
    // A restore may bring back a serial that has just been removed.
    this.dropRemoved();
    this.changes++;
    this.bySerial.set(entity.serial, entity);
    this.byId.set(entity.id, entity);
    this.updateResults(entity, undefined, entity.components);
  }

  remove(entity: EntityRecord): void {
    if (this.bySerial.get(entity.serial) !== entity) return;
    this.changes++;
    this.bySerial.delete(entity.serial);
    // A newer entity may have been given the id already.
    if (this.byId.get(entity.id) === entity) this.byId.delete(entity.id);
    this.removed.push(entity);
  }

  setTag(entity: EntityRecord, tag: number, present: boolean): void {
    if (this.removed.length > 0) this.dropRemoved();
    const before = entity.components;
    entity.components = present ? before | tag : before & ~tag;
    if (entity.components !== before && this.bySerial.get(entity.serial) === entity)
      this.updateResults(entity, before, entity.components);
  }

  private dropRemoved(): void {
    const removed = this.removed.splice(0);
    if (removed.length < MANY_REMOVALS) {
      for (const entity of removed) this.updateResults(entity, entity.components, undefined);
      return;
    }
    for (const list of this.results.values()) {
      let kept = 0;
      for (const entity of list) if (this.bySerial.has(entity.serial)) list[kept++] = entity;
      list.length = kept;
    }
  }

  private register(query: Query): EntityRecord[] {
    const list = [...this.bySerial.values()].filter(({ components }) => matches(query, components));
    this.results.set(query, list);
    return list.sort((a, b) => a.serial - b.serial);
  }

  /** `undefined` stands for an entity that does not exist. */
  private updateResults(entity: EntityRecord, before: number | undefined, after: number | undefined): void {
    this.results.forEach((list, query) => {
      const matched = before !== undefined && matches(query, before);
      if (matched === (after !== undefined && matches(query, after))) return;
      const index = indexOfSerial(list, entity.serial);
      if (matched) list.splice(index, 1);
      else if (index === list.length) list.push(entity);
      else list.splice(index, 0, entity);
    });
  }
}
