/** Passes a canvas's pointer events to the draggable meshes. A drag moves on the plane that faces the camera. */
import { Raycaster, Vector2, Vector3, type Camera, type Mesh, type Object3D } from 'three';
import type { Draggables, Pick, PointerInput } from '../render/draggables.js';
import { tripleOf } from '../render/pose.js';
import { is } from './checks.js';
import { worldMatrixOf } from './transforms.js';

const TYPES: Record<string, PointerInput['type']> = {
  pointerdown: 'down',
  pointermove: 'move',
  pointerup: 'up',
  pointercancel: 'up',
};

function raycasterOf(event: PointerEvent, canvas: HTMLElement, camera: Camera): Raycaster {
  const { left, top, width, height } = canvas.getBoundingClientRect();
  const place = new Vector2(
    (2 * (event.clientX - left)) / width - 1,
    1 - (2 * (event.clientY - top)) / height,
  );
  const raycaster = new Raycaster();
  raycaster.layers.mask = camera.layers.mask;
  worldMatrixOf(camera);
  raycaster.setFromCamera(place, camera);
  return raycaster;
}

function pickOf(scene: Object3D, raycaster: Raycaster, camera: Camera): Pick | undefined {
  const meshes: Object3D[] = [];
  scene.updateMatrixWorld();
  scene.traverseVisible((node) => is(node, 'Mesh') && meshes.push(node));
  // Controls catch the pointer with a plane whose material is invisible.
  const hit = raycaster.intersectObjects(meshes, false).find(({ object, face }) => {
    const { material } = object as Mesh;
    return (Array.isArray(material) ? material[face?.materialIndex ?? 0] : material)?.visible;
  });
  if (!hit?.face) return undefined;
  const mesh = hit.object as Mesh;
  const distanceTo = (vertex: number): number =>
    mesh.localToWorld(mesh.getVertexPosition(vertex, new Vector3())).distanceTo(hit.point);
  const [vertex] = [hit.face.a, hit.face.b, hit.face.c].sort((a, b) => distanceTo(a) - distanceTo(b));
  return {
    mesh,
    point: tripleOf(hit.point),
    vertex,
    normal: tripleOf(camera.getWorldDirection(new Vector3())),
  };
}

export class Pointers {
  private readonly scene: Object3D;
  private readonly draggables: Draggables;
  /** For each canvas, a camera for each draggable mesh. The latest is used. */
  private readonly canvases: Map<HTMLElement, { cameras: Camera[]; stop(): void }> = new Map();

  constructor(scene: Object3D, draggables: Draggables) {
    this.scene = scene;
    this.draggables = draggables;
  }

  /** Returns the undo. */
  listen(canvas: HTMLElement, camera: Camera): () => void {
    const { canvases } = this;
    if (!canvases.has(canvas)) canvases.set(canvas, { cameras: [], stop: this.start(canvas) });
    const { cameras, stop } = canvases.get(canvas)!;
    cameras.push(camera);
    return () => {
      cameras.splice(cameras.indexOf(camera), 1);
      if (cameras.length === 0 && canvases.delete(canvas)) stop();
    };
  }

  private start(canvas: HTMLElement): () => void {
    // Or the browser would take a finger's drag for a scroll. It is never undone: camera controls that came later
    // have set the same, and rely on it.
    canvas.style.touchAction = 'none';
    const listening = new AbortController();
    // The capture phase comes before the listeners of camera controls, whenever those were added.
    const options = { capture: true, signal: listening.signal };
    for (const name in TYPES)
      canvas.addEventListener(name, (event) => this.handle(event as PointerEvent, canvas), options);
    return () => listening.abort();
  }

  private handle(event: PointerEvent, canvas: HTMLElement): void {
    const camera = this.canvases.get(canvas)!.cameras.at(-1)!;
    const type = TYPES[event.type];
    const kept = this.draggables.handle({
      type,
      pointer: event.pointerId,
      // A pointer goes up only with its last button, whichever that is.
      primary: type === 'up' || event.button === 0,
      ray() {
        // A cancelled pointer has no position.
        if (event.type === 'pointercancel') return undefined;
        const { origin, direction } = raycasterOf(event, canvas, camera).ray;
        return { origin: tripleOf(origin), direction: tripleOf(direction) };
      },
      pick: () => pickOf(this.scene, raycasterOf(event, canvas, camera), camera),
    });
    if (!kept) return;
    event.stopImmediatePropagation();
    if (type === 'down' && event.isTrusted) canvas.setPointerCapture(event.pointerId);
  }
}
