/**
 * Pointer dragging, by mouse or by any number of fingers. A drag keeps its events from the rest of the scene,
 * so that the camera stays still. It moves on the plane that faces the camera.
 */
import '@babylonjs/core/Culling/ray.js';
import type { Ray } from '@babylonjs/core/Culling/ray.js';
import { PointerEventTypes, type PointerInfoPre } from '@babylonjs/core/Events/pointerEvents.js';
import type { AbstractMesh } from '@babylonjs/core/Meshes/abstractMesh.js';
import type { Observer } from '@babylonjs/core/Misc/observable.js';
import type { Scene } from '@babylonjs/core/scene.js';
import type { Draggables } from '../render/draggables.js';
import { tripleOf } from '../render/pose.js';
import type { Simulation } from '../types/simulation.js';

export class Dragging {
  private readonly scene: Scene;
  private readonly simulation: Simulation;
  private readonly draggables: Draggables;
  private observer: Observer<PointerInfoPre> | undefined;

  constructor(scene: Scene, simulation: Simulation, draggables: Draggables) {
    this.scene = scene;
    this.simulation = simulation;
    this.draggables = draggables;
  }

  add(mesh: AbstractMesh): () => void {
    this.observer ??= this.scene.onPrePointerObservable.add((info) => this.onPointer(info));
    return this.draggables.add(mesh);
  }

  dispose(): void {
    this.observer?.remove();
  }

  private onPointer(info: PointerInfoPre): void {
    if (!this.simulation.alive) return;
    const { drags } = this.draggables;
    const pointer = (info.event as PointerEvent).pointerId ?? 0;
    const down = info.type === PointerEventTypes.POINTERDOWN;
    const up = info.type === PointerEventTypes.POINTERUP;
    if (!down && !up && info.type !== PointerEventTypes.POINTERMOVE) return;
    const primary = !info.event.button;
    if (down && primary && !info.skipOnPointerObservable) this.begin(pointer, info);
    const dragging = drags.has(pointer);
    // Another pointer's release is passed on, or a camera that saw it go down would keep following it.
    if (dragging || (!up && drags.size > 0)) info.skipOnPointerObservable = true;
    if (!dragging || down) return;

    const ray = this.rayOf(info);
    if (ray) drags.move(pointer, tripleOf(ray.origin), tripleOf(ray.direction));
    if (up && primary) drags.end(pointer);
  }

  private begin(pointer: number, info: PointerInfoPre): void {
    const { scene, draggables } = this;
    draggables.drags.cancelPointer(pointer);
    const ray = draggables.size > 0 ? this.rayOf(info) : undefined;
    if (!ray) return;
    const pick = scene.pickWithRay(
      ray,
      (mesh) => mesh.isEnabled() && mesh.isVisible && (mesh.isPickable || Boolean(draggables.find(mesh))),
    );
    if (!pick?.pickedMesh || !pick.pickedPoint) return;
    const mesh = pick.pickedMesh;
    // Babylon weighs a triangle's first corner by bu, and its second by bv.
    const shares = [pick.bu, pick.bv, 1 - pick.bu - pick.bv];
    const vertex = mesh.getIndices()?.[3 * pick.faceId + shares.indexOf(Math.max(...shares))] ?? 0;
    const camera = scene.cameraToUseForPointers ?? scene.activeCamera;
    const normal = info.ray || !camera ? ray.direction : camera.getForwardRay().direction;
    draggables.begin(pointer, { mesh, point: tripleOf(pick.pickedPoint), vertex }, tripleOf(normal));
  }

  private rayOf(info: PointerInfoPre): Ray | undefined {
    const { scene } = this;
    const camera = scene.cameraToUseForPointers ?? scene.activeCamera;
    return (
      info.ray ?? (camera ? scene.createPickingRay(scene.pointerX, scene.pointerY, null, camera) : undefined)
    );
  }
}
