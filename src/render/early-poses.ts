/**
 * A rigid-body engine runs a frame's ticks before the binding's own turn, so the scene is also read just before its first step.
 * That reading counts only for a model that the game had finished posing by then in the last frame. Inverse kinematics or root
 * motion that come after the step would otherwise never be simulated. Such a model keeps the last frame's finished pose.
 */
import type { Named } from './checks.js';
import type { NodeSync } from './bindings.js';
import type { Context } from './context.js';
import type { Frame } from './frame.js';

/** A checksum of some numbers, carried on from that of others. */
export function checksumOf(numbers: ArrayLike<number>, sum: number = 0): number {
  for (let i = 0; i < numbers.length; i++) sum += Math.sqrt(i + 2) * numbers[i];
  return sum;
}

export class EarlyPoses {
  private readonly context: Context;
  private readonly readings: Map<NodeSync, { root: Named; checksum: number }> = new Map();
  /** The roots of the models that did not move after the step, when they were last read before it. */
  private readonly finished: Set<Named> = new Set();

  constructor(context: Context) {
    this.context = context;
  }

  /** Before the step. A teleport is left for the binding's own turn. */
  read(frame: Frame, teleported: Iterable<Named>): void {
    const { bindings, renderer } = this.context;
    for (const node of teleported) this.finished.delete(renderer.rootOf(node));
    frame.forget();
    bindings.forEach('checksum', (sync, node) => {
      const [root, checksum] = [renderer.rootOf(node), sync.checksum!(frame)];
      if (checksum === undefined) return;
      this.readings.set(sync, { root, checksum });
      if (this.finished.has(root)) sync.drive!(frame, false);
    });
  }

  /** In the binding's own turn. */
  compare(frame: Frame): void {
    if (this.readings.size === 0) return;
    this.finished.clear();
    for (const { root } of this.readings.values()) this.finished.add(root);
    this.context.bindings.forEach('checksum', (sync) => {
      const reading = this.readings.get(sync);
      if (reading && this.finished.has(reading.root) && reading.checksum !== sync.checksum!(frame))
        this.finished.delete(reading.root);
    });
    this.readings.clear();
  }
}
