/** What a snapshot cannot store, and a restore must look up in the simulation: handles, functions and large geometry. */
import type { WindScript } from '../wind-zone.js';
import { Geometries } from './geometries.js';
import { WeakValues } from './weak-values.js';

type WindFunction = NonNullable<WindScript['velocity']>;

/** This many of the newest functions are kept, in case a snapshot from another simulation refers to one. */
const LATEST = 1024;

/** Numbers the functions of time in the order in which wind zones were given them. */
class WindFunctions {
  private readonly numbers = new WeakMap<WindFunction, number>();
  private readonly entries = new Map<number, { zone: number; velocity: WindFunction; kept: boolean }>();
  private count = 0;

  /** `zone` is a serial. */
  add(zone: number, velocity: WindFunction): void {
    this.numbers.set(velocity, ++this.count);
    this.entries.set(this.count, { zone, velocity, kept: false });
    if (this.entries.get(this.count - LATEST)?.kept === false) this.entries.delete(this.count - LATEST);
  }

  /** The number of a zone's function. The function is then kept for good, because a snapshot may be. */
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

export class RestoreRegistry {
  /** The handles that the game still holds, by kind and serial. */
  readonly handles = new WeakValues<string, object>();
  readonly windFunctions = new WindFunctions();
  readonly geometries = new Geometries();
  /** The highest topology revision of any removed body. A restored body counts on from it. */
  retiredRevision = 0;
}
