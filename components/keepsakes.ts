/** What a snapshot cannot hold, and a restore must find again in the simulation: handles, and the game's functions. */
import type { WindScript } from './things.js';

/** Holds values only for as long as something else does. */
export class WeakValues<Key, Value extends object> {
  private readonly references = new Map<Key, WeakRef<Value>>();
  private sweepAt = 64;

  get(key: Key): Value | undefined {
    return this.references.get(key)?.deref();
  }

  set(key: Key, value: Value): void {
    const { references } = this;
    references.set(key, new WeakRef(value));
    if (references.size < this.sweepAt) return;
    for (const [other, reference] of references) if (!reference.deref()) references.delete(other);
    this.sweepAt = 2 * references.size + 64;
  }
}

type WindFunction = NonNullable<WindScript['velocity']>;

/** So many of the latest functions are kept in case a snapshot from another simulation needs one. */
const LATEST = 1024;

/** Numbers the functions of time in the order in which wind zones were given them. */
export class WindFunctions {
  private readonly numbers = new WeakMap<WindFunction, number>();
  private readonly entries = new Map<number, { zone: number; velocity: WindFunction; kept: boolean }>();
  private count = 0;

  /** `zone` is a serial. */
  add(zone: number, velocity: WindFunction): void {
    this.numbers.set(velocity, ++this.count);
    this.entries.set(this.count, { zone, velocity, kept: false });
    if (this.entries.get(this.count - LATEST)?.kept === false) this.entries.delete(this.count - LATEST);
  }

  /** The number of a zone's function, which from now on is never dropped: a snapshot may be kept for ever. */
  keep(zone: number, velocity: WindFunction): number {
    const number = this.numbers.get(velocity) as number;
    this.entries.set(number, { zone, velocity, kept: true });
    return number;
  }

  find(zone: number, number: number): WindFunction | undefined {
    const entry = this.entries.get(number);
    return entry?.zone === zone ? entry.velocity : undefined;
  }
}
