/** The meshes that pointers may drag, and what a pointer takes hold of when it picks one. */
import { transformPoint, translationOf } from '../../components/math/matrix.js';
import { minus, plus, times, tripleAt, type Triple } from '../../components/math/vector.js';
import type { Body } from '../types/body.js';
import type { NodeSync } from './bindings.js';
import { bodyOf } from './bound-mesh.js';
import type { Named } from './checks.js';
import type { Context } from './context.js';
import { Drags, holdParticle, type Hold } from './drags.js';
import { floorsUnder } from './floors.js';
import { bodiesTiedTo, dragWhilePaused } from './paused-drag.js';
import { tripleOf } from './pose.js';

/** Where a pointer's ray meets a mesh. */
export interface Pick {
  mesh: Named;
  /** In the world. */
  point: Triple;
  /** The corner of the triangle that is nearest to the point. */
  vertex: number;
  /** Of the plane on which a drag would move. */
  normal: Triple;
}

/** A pointer's event. */
export interface PointerInput {
  type: 'down' | 'move' | 'up';
  pointer: number;
  /** Whether it is of a finger, or of the mouse's main button. */
  primary: boolean;
  /** In the world. */
  ray(): { origin: Triple; direction: Triple } | undefined;
  pick(): Pick | undefined;
}

/** The fraction of a solid's height under the pointer by which a drag may squash it against a floor. */
const MAX_SQUASH = 0.5;

/** The points that must stay above a floor. Cloth folds down onto it, and a solid would be crushed flat. */
function heldPoints(body: Body, particle: number): Triple[] {
  const positions = body.drawnPositions();
  const held = tripleAt(positions, 3 * particle);
  const piece = body.kind === 'softBody' ? body.pieces().find((each) => each.includes(particle)) : undefined;
  return Array.from(piece ?? [particle], (each) =>
    plus(held, times(minus(tripleAt(positions, 3 * each), held), 1 - MAX_SQUASH)),
  );
}

export class Draggables {
  readonly drags: Drags<Named>;
  private readonly context: Context;
  private readonly undos: Map<() => void, Named> = new Map();

  constructor(context: Context) {
    this.context = context;
    this.drags = new Drags(context.simulation);
  }

  /** Returns the undo. `onUndone` is called once, on that or when the mesh or the binding is disposed. */
  add(mesh: Named, onUndone?: () => void): () => void {
    const { renderer } = this.context;
    const undo = (): void => {
      if (!this.undos.delete(undo)) return;
      if (!renderer.isDisposed(mesh)) unsubscribe();
      if (!this.find(mesh)) this.drags.cancel((drag) => drag.target === mesh);
      onUndone?.();
    };
    const unsubscribe = renderer.onDispose(mesh, undo);
    this.undos.set(undo, mesh);
    return undo;
  }

  /** The mesh itself if it is draggable, or else its nearest draggable ancestor. */
  find(mesh: Named): Named | undefined {
    const meshes = new Set(this.undos.values());
    let node: Named | null = mesh;
    while (node && !meshes.has(node)) node = this.context.renderer.parentOf(node);
    return node ?? undefined;
  }

  /** Returns whether to keep the event from the rest of the scene, so that the camera stays still. */
  handle({ type, pointer, primary, ray, pick }: PointerInput): boolean {
    if (!this.context.simulation.alive) return false;
    const { drags } = this;
    if (type === 'down' && primary) {
      drags.cancelPointer(pointer);
      const picked = this.undos.size > 0 ? pick() : undefined;
      if (picked) this.begin(pointer, picked);
    }
    // Another pointer's release is passed on, or a camera that saw it go down would keep following it.
    if (!drags.has(pointer)) return type !== 'up' && drags.size > 0;
    const line = type === 'down' ? undefined : ray();
    if (line) drags.move(pointer, line.origin, line.direction);
    if (type === 'up' && primary) drags.end(pointer);
    return true;
  }

  dispose(): void {
    for (const undo of this.undos.keys()) undo();
    this.drags.cancel(() => true);
  }

  private begin(pointer: number, { mesh, point, vertex, normal }: Pick): void {
    const target = this.find(mesh);
    if (!target) return;
    const bound = bodyOf(mesh);
    if (!bound) this.drags.cancel((drag) => drag.target === target);
    const hold = bound
      ? holdParticle(this.context.simulation, bound.body, bound.particleOfVertex[vertex], point)
      : this.holdMesh(target);
    if (!hold) return;
    const points = bound ? heldPoints(bound.body, bound.particleOfVertex[vertex]) : this.verticesOf(mesh);
    // Dragging down means squashing a solid, and pulling on what hangs. Anything else comes nearer along the floor.
    const collider = this.syncOf(target)?.collider;
    const slides = bound ? bound.body.kind !== 'softBody' : !collider || bodiesTiedTo(collider).length === 0;
    const floors = floorsUnder(this.context.simulation, points, slides);
    this.drags.begin(pointer, target, hold, point, normal, floors);
  }

  private verticesOf(mesh: Named): Triple[] {
    const { renderer } = this.context;
    const positions = renderer.posedPositions(mesh);
    const matrix = renderer.worldMatrix(mesh);
    return Array.from({ length: positions.length / 3 }, (_, i) =>
      transformPoint(tripleAt(positions, 3 * i), matrix),
    );
  }

  private syncOf(mesh: Named): NodeSync | undefined {
    let found: NodeSync | undefined;
    this.context.bindings.forEach('hold', (sync, node) => (found ??= node === mesh ? sync : undefined));
    return found;
  }

  private holdMesh(mesh: Named): Hold {
    const { renderer, simulation } = this.context;
    const start = translationOf(renderer.worldMatrix(mesh));
    const currentSync = (): NodeSync | undefined => this.syncOf(mesh);
    const move = (shift: Triple): void => {
      const sync = currentSync();
      if (sync) sync.hold!(plus(start, shift));
      else renderer.moveTo(mesh, plus(start, shift));
    };
    const { collider } = currentSync() ?? {};
    const home = collider && tripleOf(collider.position);
    const place = (shift: Triple, travel: number): void => {
      if (!home || !collider.alive) return move(shift);
      dragWhilePaused(simulation, collider, plus(home, shift), travel);
      if (collider.alive) move(minus(tripleOf(collider.position), home));
    };
    move([0, 0, 0]);
    return {
      move,
      place,
      release: () => currentSync()?.hold!(undefined),
      ticks: currentSync()?.heldTicks ?? 1,
    };
  }
}
