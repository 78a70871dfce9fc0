/** Makes a cloth's materials draw and light both sides, and restores each when the last cloth stops using it. */
import type { Renderer } from './renderer.js';

const shared = new WeakMap<object, { users: number; undo(): void }>();

export class TwoSided {
  private readonly renderer: Renderer;
  private materials: object[] = [];

  constructor(renderer: Renderer) {
    this.renderer = renderer;
  }

  /** Takes these materials, in place of those that it had. */
  use(materials: object[]): void {
    const before = this.materials;
    if (materials.length === before.length && materials.every((material, i) => material === before[i]))
      return;
    for (const material of materials) {
      if (!shared.has(material))
        shared.set(material, { users: 0, undo: this.renderer.makeTwoSided(material) });
      shared.get(material)!.users++;
    }
    for (const material of before) {
      const entry = shared.get(material)!;
      if (--entry.users > 0) continue;
      shared.delete(material);
      entry.undo();
    }
    this.materials = materials;
  }
}
