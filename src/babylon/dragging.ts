/**
 * Pointer dragging, by mouse or by any number of fingers. A drag keeps its events from the rest of the scene,
 * so that the camera stays still. It moves on the plane that faces the camera.
 */
import '@babylonjs/core/Culling/ray.js';
import type { PickingInfo } from '@babylonjs/core/Collisions/pickingInfo.js';
import type { Ray } from '@babylonjs/core/Culling/ray.js';
import { PointerEventTypes, type PointerInfoPre } from '@babylonjs/core/Events/pointerEvents.js';
import { Vector3 } from '@babylonjs/core/Maths/math.vector.js';
import type { AbstractMesh } from '@babylonjs/core/Meshes/abstractMesh.js';
import type { Observer } from '@babylonjs/core/Misc/observable.js';
import { plus, type Triple } from '../../components/math/vector.js';
import type { NodeSync } from '../render/bindings.js';
import { bodyOf } from './bound-mesh.js';
import type { Context } from './context.js';
import { Drags, holdParticle, type Hold } from '../render/drags.js';
import { tripleOf } from '../render/pose.js';

export class Dragging {
  private readonly context: Context;
  private readonly draggables: Set<{ mesh: AbstractMesh }> = new Set();
  private readonly drags: Drags<AbstractMesh>;
  private observer: Observer<PointerInfoPre> | undefined;

  constructor(context: Context) {
    this.context = context;
    this.drags = new Drags(context.simulation);
  }

  add(mesh: AbstractMesh): () => void {
    const entry = { mesh };
    const undo = (): void => {
      if (!mesh.isDisposed()) disposal.remove();
      this.draggables.delete(entry);
      if (!this.draggableOf(mesh)) this.drags.cancel((drag) => drag.target === mesh);
    };
    const disposal = mesh.onDisposeObservable.add(undo);
    this.draggables.add(entry);
    this.observer ??= this.context.scene.onPrePointerObservable.add((info) => this.onPointer(info));
    return undo;
  }

  /** Call it after each frame is drawn. */
  releaseFinished(): void {
    this.drags.releaseFinished();
  }

  dispose(): void {
    this.drags.cancel(() => true);
    this.draggables.clear();
    this.observer?.remove();
  }

  private onPointer(info: PointerInfoPre): void {
    if (!this.context.simulation.alive) return;
    const pointer = (info.event as PointerEvent).pointerId ?? 0;
    const down = info.type === PointerEventTypes.POINTERDOWN;
    const up = info.type === PointerEventTypes.POINTERUP;
    if (!down && !up && info.type !== PointerEventTypes.POINTERMOVE) return;
    const primary = !info.event.button;
    if (down && primary && !info.skipOnPointerObservable) this.begin(pointer, info);
    const dragging = this.drags.has(pointer);
    // Another pointer's release is passed on, or a camera that saw it go down would keep following it.
    if (dragging || (!up && this.drags.size > 0)) info.skipOnPointerObservable = true;
    if (!dragging || down) return;

    const ray = this.rayOf(info);
    if (ray) this.drags.move(pointer, tripleOf(ray.origin), tripleOf(ray.direction));
    if (up && primary) this.drags.end(pointer);
  }

  private begin(pointer: number, info: PointerInfoPre): void {
    const { scene } = this.context;
    this.drags.cancelPointer(pointer);
    const ray = this.draggables.size > 0 ? this.rayOf(info) : undefined;
    if (!ray) return;
    const pick = scene.pickWithRay(
      ray,
      (mesh) => mesh.isEnabled() && mesh.isVisible && (mesh.isPickable || Boolean(this.draggableOf(mesh))),
    );
    const mesh = pick?.pickedMesh ? this.draggableOf(pick.pickedMesh) : undefined;
    if (!mesh || !pick?.pickedPoint) return;
    const onBody = bodyOf(pick.pickedMesh!);
    if (!onBody) this.drags.cancel((drag) => drag.target === mesh);
    const hold = onBody ? this.holdBody(pick) : this.holdMesh(mesh);
    if (!hold) return;
    const camera = scene.cameraToUseForPointers ?? scene.activeCamera;
    const normal = info.ray || !camera ? ray.direction : camera.getForwardRay().direction;
    this.drags.begin(pointer, mesh, hold, tripleOf(pick.pickedPoint), tripleOf(normal));
  }

  private holdBody(pick: PickingInfo): Hold | undefined {
    const mesh = pick.pickedMesh!;
    const point = pick.pickedPoint!;
    const { body, particleOfVertex } = bodyOf(mesh)!;
    // Babylon weighs a triangle's first corner by bu, and its second by bv.
    const shares = [pick.bu, pick.bv, 1 - pick.bu - pick.bv];
    const vertex = mesh.getIndices()![3 * pick.faceId + shares.indexOf(Math.max(...shares))];
    return holdParticle(this.context.simulation, body, particleOfVertex[vertex], tripleOf(point));
  }

  private holdMesh(mesh: AbstractMesh): Hold {
    const start = tripleOf(mesh.computeWorldMatrix(true).getTranslation());
    const currentSync = (): NodeSync | undefined => {
      let found: NodeSync | undefined;
      this.context.bindings.forEach(
        (sync, node) => (found ??= node === mesh && sync.hold ? sync : undefined),
      );
      return found;
    };
    const move = (shift: Triple): void => {
      const sync = currentSync();
      if (sync) sync.hold!(plus(start, shift));
      else mesh.setAbsolutePosition(Vector3.FromArray(plus(start, shift)));
    };
    move([0, 0, 0]);
    return { move, release: () => currentSync()?.hold!(undefined), ticks: currentSync()?.heldTicks ?? 1 };
  }

  /** The mesh itself if it is draggable, or else its nearest draggable ancestor. */
  private draggableOf(mesh: AbstractMesh): AbstractMesh | undefined {
    const meshes = new Set<unknown>(Array.from(this.draggables, (entry) => entry.mesh));
    let node: AbstractMesh['parent'] = mesh;
    while (node && !meshes.has(node)) node = node.parent;
    return (node as AbstractMesh | null) ?? undefined;
  }

  private rayOf(info: PointerInfoPre): Ray | undefined {
    const { scene } = this.context;
    const camera = scene.cameraToUseForPointers ?? scene.activeCamera;
    return (
      info.ray ?? (camera ? scene.createPickingRay(scene.pointerX, scene.pointerY, null, camera) : undefined)
    );
  }
}
