/** The meshes and bones that bodies move. A collider that was fitted to those would fight its own body. */
import type { NodeSync } from './bindings.js';

export class Simulated {
  /** Counts the changes. */
  revision: number = 0;
  private readonly listeners: Set<() => void> = new Set();
  private readonly claims: WeakMap<object, number> = new WeakMap();

  /** A bone goes by `Renderer.identityOf`. */
  has(thing: object): boolean {
    return Boolean(this.claims.get(thing));
  }

  /** The claim lasts until it is released. */
  claim(things: object[]): NodeSync {
    const count = (change: number): void => {
      for (const thing of things) this.claims.set(thing, (this.claims.get(thing) ?? 0) + change);
      this.revision++;
    };
    count(1);
    this.announce();
    return { release: () => count(-1) };
  }

  /** Says that something has been claimed, or that a collider has been fitted. */
  announce(): void {
    this.revision++;
    for (const listener of this.listeners) listener();
  }

  /** Calls `refit` at each announcement, and in the frame after something is released. */
  watch(refit: () => void): NodeSync {
    let seen = -1;
    const check = (): void => {
      if (seen !== (seen = this.revision)) refit();
    };
    this.listeners.add(check);
    return { drive: check, release: () => void this.listeners.delete(check) };
  }
}
