/**
 * Tells when a node has left its scene, which is how a three.js game ends one. The `removed` event cannot: a move to
 * another parent sends it too, and the children of a removed group get none.
 */
import type { Object3D } from 'three';
import { rootOf } from './transforms.js';

interface Watch {
  node: Object3D;
  listener(): void;
  /** False for a node that the game has yet to add. */
  arrived: boolean;
}

export class Departures {
  private readonly scene: Object3D;
  private readonly watches: Set<Watch> = new Set();

  constructor(scene: Object3D) {
    this.scene = scene;
  }

  /** Returns the function that stops watching. */
  watch(node: Object3D, listener: () => void): () => void {
    const watch = { node, listener, arrived: rootOf(node) === rootOf(this.scene) };
    this.watches.add(watch);
    return () => this.watches.delete(watch);
  }

  /** Calls the listeners of the nodes that have left since the last check. */
  check(): void {
    const root = rootOf(this.scene);
    // A node's watches mostly come in a row.
    let present: Object3D | undefined;
    for (const watch of this.watches) {
      if (watch.node === present || rootOf(watch.node) === root) {
        present = watch.node;
        watch.arrived = true;
      } else if (watch.arrived && this.watches.delete(watch)) watch.listener();
    }
  }
}
