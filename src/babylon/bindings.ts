/** Ties handles to Babylon nodes, and keeps each pair's lives in step: when one goes, so does the other's part. */
import type { Observer } from '@babylonjs/core/Misc/observable.js';
import type { Vector3 } from '@babylonjs/core/Maths/math.vector.js';
import type { Node } from '@babylonjs/core/node.js';
import type { Body } from '../types/body.js';
import type { Anchor } from '../types/collider.js';
import type { Frame } from './frame.js';

/** What a living handle and its node do for each other. */
export interface Link {
  /** Before the simulation advances: passes the scene's motion in. */
  drive?(frame: Frame, teleported: boolean): void;
  /** After it has advanced: passes the result out. */
  draw?(frame: Frame): void;
  /** Has a collider chase a point in the world, or with none lets it go. */
  hold?(target: Vector3 | undefined): void;
  /** How many ticks a hold lasts after its last move. Default: 1. */
  readonly heldTicks?: number;
  /** Undoes whatever the link did to the node. */
  release?(): void;
}

export interface BindingDef {
  handle: Body | Anchor;
  node: Node;
  /** Called at once, and again if a snapshot brings the handle back. */
  link(): Link;
  /** Whether the node was made for the handle, and goes with it. */
  ownsNode?: boolean;
  /** What the handle follows within the node, such as a bone. */
  part?: object;
}

interface Binding extends BindingDef {
  active: Link | undefined;
  observer: Observer<Node>;
}

/** How many removed handles a node remembers, in case `restore()` brings one back. */
const REMEMBERED = 4;

/** Replaces a handle's method, keeping the handle itself: rays and events name bodies by identity. */
export function override<Handle extends object, Name extends keyof Handle>(
  handle: Handle,
  name: Name,
  method: Handle[Name],
): void {
  Object.defineProperty(handle, name, { value: method, configurable: true, writable: true });
}

export class Bindings {
  private readonly all: Set<Binding> = new Set();
  private readonly byHandle: WeakMap<object, Set<Binding>> = new WeakMap();

  add(def: BindingDef): void {
    const { handle, node } = def;
    const gone = [...this.all].filter(
      (old) => old.node === node && old.part === def.part && !old.handle.alive,
    );
    gone.forEach((old) => this.check(old));
    gone.slice(0, -REMEMBERED).forEach((old) => this.drop(old));
    const binding: Binding = {
      ...def,
      active: def.link(),
      observer: node.onDisposeObservable.add(() => {
        if (!this.all.has(binding)) return;
        this.drop(binding);
        handle.remove();
      }),
    };
    this.all.add(binding);
    this.siblingsOf(handle).add(binding);
  }

  /** Catches up with handles that `removeEntity()` or `restore()` removed or brought back. */
  refresh(): void {
    // The dead go first, since one of them may hold the mesh that a revived body needs.
    for (const binding of this.all) this.check(binding);
    for (const binding of this.all) if (binding.handle.alive) binding.active ??= binding.link();
  }

  forEach(visit: (link: Link, node: Node) => void): void {
    for (const { handle, active, node } of this.all) if (active && handle.alive) visit(active, node);
  }

  /** Removes every handle that was bound. */
  dispose(): void {
    for (const binding of this.all) {
      this.drop(binding);
      // What `show` drew was made by the game, in a simulation that may outlive the scene.
      if (!binding.ownsNode) binding.handle.remove();
    }
  }

  private siblingsOf(handle: Body | Anchor): Set<Binding> {
    const known = this.byHandle.get(handle);
    if (known) return known;
    const siblings = new Set<Binding>();
    this.byHandle.set(handle, siblings);
    const remove = handle.remove.bind(handle);
    override(handle, 'remove', () => {
      remove();
      for (const binding of siblings) this.check(binding);
    });
    return siblings;
  }

  private check(binding: Binding): void {
    if (binding.handle.alive) return;
    if (binding.ownsNode) this.drop(binding);
    else this.suspend(binding);
  }

  private suspend(binding: Binding): void {
    const { active } = binding;
    binding.active = undefined;
    active?.release?.();
  }

  private drop(binding: Binding): void {
    this.all.delete(binding);
    this.byHandle.get(binding.handle)?.delete(binding);
    // Removing an observer while its observable is calling them would skip the next one.
    if (!binding.node.isDisposed()) binding.observer.remove();
    if (binding.ownsNode && !binding.node.isDisposed()) binding.node.dispose();
    this.suspend(binding);
  }
}
