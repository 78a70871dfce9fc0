/** Passes a Babylon scene's pointers to the draggable meshes. A drag moves on the plane that faces the camera. */
import '@babylonjs/core/Culling/ray.js';
import type { Ray } from '@babylonjs/core/Culling/ray.js';
import { PointerEventTypes, type PointerInfoPre } from '@babylonjs/core/Events/pointerEvents.js';
import type { Scene } from '@babylonjs/core/scene.js';
import type { Draggables, Pick, PointerInput } from '../render/draggables.js';
import { tripleOf } from '../render/pose.js';

const TYPES: Record<number, PointerInput['type']> = {
  [PointerEventTypes.POINTERDOWN]: 'down',
  [PointerEventTypes.POINTERMOVE]: 'move',
  [PointerEventTypes.POINTERUP]: 'up',
};

function rayOf(scene: Scene, info: PointerInfoPre): Ray | undefined {
  const camera = scene.cameraToUseForPointers ?? scene.activeCamera;
  return (
    info.ray ?? (camera ? scene.createPickingRay(scene.pointerX, scene.pointerY, null, camera) : undefined)
  );
}

function pickOf(scene: Scene, draggables: Draggables, info: PointerInfoPre): Pick | undefined {
  const ray = info.skipOnPointerObservable ? undefined : rayOf(scene, info);
  if (!ray) return undefined;
  const pick = scene.pickWithRay(
    ray,
    (mesh) => mesh.isEnabled() && mesh.isVisible && (mesh.isPickable || Boolean(draggables.find(mesh))),
  );
  if (!pick?.pickedMesh || !pick.pickedPoint) return undefined;
  const mesh = pick.pickedMesh;
  // Babylon weighs a triangle's first corner by bu, and its second by bv.
  const shares = [pick.bu, pick.bv, 1 - pick.bu - pick.bv];
  const vertex = mesh.getIndices()?.[3 * pick.faceId + shares.indexOf(Math.max(...shares))] ?? 0;
  const camera = scene.cameraToUseForPointers ?? scene.activeCamera;
  const normal = info.ray || !camera ? ray.direction : camera.getForwardRay().direction;
  return { mesh, point: tripleOf(pick.pickedPoint), vertex, normal: tripleOf(normal) };
}

/** Returns the function that stops it. */
export function listenToPointers(scene: Scene, draggables: Draggables): () => void {
  const observer = scene.onPrePointerObservable.add((info) => {
    const type = TYPES[info.type];
    if (!type) return;
    const kept = draggables.handle({
      type,
      pointer: (info.event as PointerEvent).pointerId ?? 0,
      primary: !info.event.button,
      ray() {
        const ray = rayOf(scene, info);
        return ray && { origin: tripleOf(ray.origin), direction: tripleOf(ray.direction) };
      },
      pick: () => pickOf(scene, draggables, info),
    });
    if (kept) info.skipOnPointerObservable = true;
  });
  return () => scene.onPrePointerObservable.remove(observer);
}
