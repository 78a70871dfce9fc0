/** The random choices of one scene. */
import type { Quaternion } from './vectors.js';

export class Dice {
  #state: number;

  constructor(seed: number) {
    this.#state = seed;
  }

  /** A Weyl sequence through MurmurHash3's finalizer, so that neighbouring seeds have nothing in common. */
  between(low: number, high: number): number {
    let bits = (this.#state = (this.#state + 0x9e3779b9) | 0);
    bits = Math.imul(bits ^ (bits >>> 16), 0x85ebca6b);
    bits = Math.imul(bits ^ (bits >>> 13), 0xc2b2ae35);
    return low + ((high - low) * ((bits ^ (bits >>> 16)) >>> 0)) / 2 ** 32;
  }

  chance(probability: number): boolean {
    return this.between(0, 1) < probability;
  }

  pick<Item>(items: readonly Item[]): Item {
    return items[Math.floor(this.between(0, items.length))];
  }

  /** A name and its value. */
  entry<Value>(table: Readonly<Record<string, Value>>): [string, Value] {
    return this.pick(Object.entries(table));
  }

  rotation(): Quaternion {
    const parts = [0, 1, 2, 3].map(() => this.between(-1, 1));
    return parts.map((part) => part / Math.hypot(...parts)) as Quaternion;
  }
}
