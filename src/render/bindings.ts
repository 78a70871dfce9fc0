/** Binds handles to scene nodes. Disposing a node removes its handles, and removing a handle releases its node. */
import type { Triple } from '../../components/math/vector.js';
import { Handle } from '../handles/handle.js';
import type { Collider } from '../types/collider.js';
import type { Frame } from './frame.js';
import { override } from './override.js';

/** The per-frame synchronisation between a live handle and its node. */
export interface NodeSync {
  /** In a frame in which its node teleports, before any `drive`, which may take what it follows along. */
  beforeTeleport?(): void;
  /** Before the simulation advances: passes the scene's motion in. */
  drive?(frame: Frame, teleported: boolean): void;
  /** If `drive` only passes on a pose, and so may also run before an engine's step: a number that changes with that pose. */
  checksum?(frame: Frame): number | undefined;
  /** After it has advanced: passes forces back. */
  respond?(frame: Frame): void;
  /** Before the scene is drawn: passes the result out. */
  draw?(frame: Frame): void;
  /** Drags a collider towards a point in the world. `undefined` releases it. */
  hold?(target: Triple | undefined): void;
  /** The collider that `hold` drags, unless an engine moves it. */
  readonly collider?: Collider;
  /** How many ticks a hold lasts after its last move. Default: 1. */
  readonly heldTicks?: number;
  /** While it is true, a frame leaves it out. */
  isIdle?: boolean;
  /** Undoes any changes to the node. */
  release?(): void;
}

/** A body, an anchor, a collider or a marker. */
interface Removable {
  readonly alive: boolean;
  remove(): void;
}

export interface BindingDef<Node> {
  handle: Removable;
  node: Node;
  /** Called at once, and again if a snapshot brings the handle back. */
  sync(): NodeSync;
  /** Whether the node was made for the handle, and is disposed with it. */
  ownsNode?: boolean;
  /** What the handle follows within the node, such as a bone. */
  part?: object;
}

interface Binding<Node> extends BindingDef<Node> {
  active: NodeSync | undefined;
  /** Such a handle comes and goes only with its entity. */
  isEntity: boolean;
  unsubscribe(): void;
}

/** How many removed handles a node remembers, in case `restore()` brings one back. */
const MAX_REMOVED = 4;

/** What `Bindings` needs of a renderer's scene nodes. */
export interface NodeLifecycle<Node> {
  /** Returns a function that removes the listener. */
  onDispose(node: Node, listener: () => void): () => void;
  isDisposed(node: Node): boolean;
  dispose(node: Node): void;
}

export class Bindings<Node> {
  private readonly all: Set<Binding<Node>> = new Set();
  /** Those that are not of entities. */
  private readonly others: Set<Binding<Node>> = new Set();
  private readonly byHandle: WeakMap<object, Set<Binding<Node>>> = new WeakMap();
  private readonly nodes: NodeLifecycle<Node>;
  /** Those that have each member, until one is suspended or made active again. */
  private lists: Partial<Record<keyof NodeSync, Binding<Node>[]>> = {};
  private readonly changes: () => number;
  /** What that returned at the last refresh. */
  private refreshed: number = NaN;

  /** @param changes Returns another number whenever an entity has come or gone. */
  constructor(nodes: NodeLifecycle<Node>, changes: () => number) {
    this.nodes = nodes;
    this.changes = changes;
  }

  add(def: BindingDef<Node>): void {
    const { handle, node } = def;
    const removed = [...this.all].filter(
      (old) => old.node === node && old.part === def.part && !old.handle.alive,
    );
    removed.forEach((old) => this.check(old));
    removed.slice(0, -MAX_REMOVED).forEach((old) => this.drop(old));
    const binding: Binding<Node> = {
      ...def,
      active: def.sync(),
      isEntity: handle instanceof Handle,
      unsubscribe: this.nodes.onDispose(node, () => {
        if (!this.all.has(binding)) return;
        this.drop(binding);
        handle.remove();
      }),
    };
    this.all.add(binding);
    for (const [member, list] of Object.entries(this.lists))
      if (binding.active![member as keyof NodeSync]) list.push(binding);
    if (!binding.isEntity) this.others.add(binding);
    this.siblingsOf(handle).add(binding);
  }

  /** Catches up with handles that `removeEntity()` or `restore()` removed or brought back. */
  refresh(): void {
    const due = this.refreshed === (this.refreshed = this.changes()) ? this.others : this.all;
    // Release removed handles first: one of them may hold the mesh that a restored body needs.
    for (const binding of due) this.check(binding);
    for (const binding of due) {
      if (binding.active || !binding.handle.alive) continue;
      binding.active = binding.sync();
      this.lists = {};
    }
  }

  /** Visits those that have this member, and unless it is `hold`, are not idle. One that is added meanwhile is visited too. */
  forEach(member: keyof NodeSync, visit: (sync: NodeSync, node: Node) => void): void {
    const list = (this.lists[member] ??= [...this.all].filter(({ active }) => active?.[member]));
    for (let i = 0; i < list.length; i++) {
      const { handle, active, node, isEntity } = list[i];
      if (!active || (active.isIdle && member !== 'hold')) continue;
      if ((isEntity && this.refreshed === this.changes()) || handle.alive) visit(active, node);
    }
  }

  /** Removes every handle that was bound. */
  dispose(): void {
    for (const binding of this.all) {
      this.drop(binding);
      // A handle given to `show` was made by the game, in a simulation that may outlive the scene.
      if (!binding.ownsNode) binding.handle.remove();
    }
  }

  private siblingsOf(handle: Removable): Set<Binding<Node>> {
    const known = this.byHandle.get(handle);
    if (known) return known;
    const siblings = new Set<Binding<Node>>();
    this.byHandle.set(handle, siblings);
    const remove = handle.remove.bind(handle);
    override(handle, 'remove', () => {
      remove();
      for (const binding of siblings) this.check(binding);
    });
    return siblings;
  }

  private check(binding: Binding<Node>): void {
    if (binding.handle.alive) return;
    if (binding.ownsNode) this.drop(binding);
    else this.suspend(binding);
  }

  private suspend(binding: Binding<Node>): void {
    const { active } = binding;
    binding.active = undefined;
    if (active) this.lists = {};
    active?.release?.();
  }

  private drop(binding: Binding<Node>): void {
    this.all.delete(binding);
    this.others.delete(binding);
    this.byHandle.get(binding.handle)?.delete(binding);
    // Removing an observer while its observable is calling them would skip the next one.
    if (!this.nodes.isDisposed(binding.node)) binding.unsubscribe();
    if (binding.ownsNode && !this.nodes.isDisposed(binding.node)) this.nodes.dispose(binding.node);
    this.suspend(binding);
  }
}
