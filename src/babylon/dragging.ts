/**
 * Pointer dragging, by mouse or by any number of fingers. A drag keeps its events from the rest of the scene,
 * which is what holds the camera still, and moves on the plane that faces the camera.
 */
import '@babylonjs/core/Culling/ray.js';
import type { PickingInfo } from '@babylonjs/core/Collisions/pickingInfo.js';
import type { Ray } from '@babylonjs/core/Culling/ray.js';
import { PointerEventTypes, type PointerInfoPre } from '@babylonjs/core/Events/pointerEvents.js';
import { Vector3 } from '@babylonjs/core/Maths/math.vector.js';
import type { AbstractMesh } from '@babylonjs/core/Meshes/abstractMesh.js';
import type { Observer } from '@babylonjs/core/Misc/observable.js';
import type { Link } from './bindings.js';
import { bodyOf } from './bound-mesh.js';
import type { Context } from './context.js';
import { grab } from './grab.js';

/** What a pointer has hold of. */
interface Hold {
  /** `shift` is how far the pointer has gone since it took hold, in the world. */
  move(shift: Vector3): void;
  letGo(): void;
  /** How many ticks it stays held after the pointer's last move. */
  ticks: number;
}

interface Drag {
  mesh: AbstractMesh;
  hold: Hold;
  start: Vector3;
  normal: Vector3;
  shift: Vector3;
  /** The simulated time of the pointer's last move, in s. */
  movedAt: number;
}

export class Dragging {
  private readonly context: Context;
  private readonly draggables: Set<{ mesh: AbstractMesh }> = new Set();
  private readonly byPointer: Map<number, Drag> = new Map();
  /** Those whose pointer is up, but whose last move the simulation has yet to follow, as in a quick flick. */
  private readonly ending: Set<Drag> = new Set();
  private observer: Observer<PointerInfoPre> | undefined;

  constructor(context: Context) {
    this.context = context;
  }

  add(mesh: AbstractMesh): () => void {
    const entry = { mesh };
    const undo = (): void => {
      if (!mesh.isDisposed()) disposal.remove();
      this.draggables.delete(entry);
      if (!this.draggableOf(mesh)) this.cancel((drag) => drag.mesh === mesh);
    };
    const disposal = mesh.onDisposeObservable.add(undo);
    this.draggables.add(entry);
    this.observer ??= this.context.scene.onPrePointerObservable.add((info) => this.onPointer(info));
    return undo;
  }

  /** Lets go of what has caught up with a released pointer. Call it after each frame is drawn. */
  settle(): void {
    const { simulation } = this.context;
    for (const drag of this.ending) {
      const passed = Math.abs(simulation.time - drag.movedAt) * simulation.settings.tickRate;
      if (passed > drag.hold.ticks - 0.5) this.cancel((other) => other === drag);
    }
  }

  dispose(): void {
    this.cancel(() => true);
    this.draggables.clear();
    this.observer?.remove();
  }

  private cancel(test: (drag: Drag) => boolean): void {
    for (const [pointer, drag] of this.byPointer) {
      if (!test(drag)) continue;
      this.byPointer.delete(pointer);
      this.ending.add(drag);
    }
    for (const drag of this.ending) if (test(drag) && this.ending.delete(drag)) drag.hold.letGo();
  }

  private onPointer(info: PointerInfoPre): void {
    if (!this.context.simulation.alive) return;
    const pointer = (info.event as PointerEvent).pointerId ?? 0;
    const down = info.type === PointerEventTypes.POINTERDOWN;
    const up = info.type === PointerEventTypes.POINTERUP;
    if (!down && !up && info.type !== PointerEventTypes.POINTERMOVE) return;
    const primary = !info.event.button;
    if (down && primary && !info.skipOnPointerObservable) this.begin(pointer, info);
    const drag = this.byPointer.get(pointer);
    // Another pointer's release goes through, or a camera that saw it go down would never let go.
    if (drag || (!up && this.byPointer.size > 0)) info.skipOnPointerObservable = true;
    if (!drag || down) return;

    const ray = this.rayOf(info);
    const distance = ray
      ? drag.start.subtract(ray.origin).dot(drag.normal) / ray.direction.dot(drag.normal)
      : NaN;
    if (ray && distance > 0 && Number.isFinite(distance)) {
      const shift = ray.origin.add(ray.direction.scale(distance)).subtract(drag.start);
      if (!shift.equalsWithEpsilon(drag.shift, 1e-6)) drag.movedAt = this.context.simulation.time;
      drag.hold.move((drag.shift = shift));
    }
    if (up && primary) {
      this.byPointer.delete(pointer);
      this.ending.add(drag);
      // One more tick in a still hand would take the speed out of a throw.
      this.settle();
    }
  }

  private begin(pointer: number, info: PointerInfoPre): void {
    const { scene, simulation } = this.context;
    this.cancel((drag) => drag === this.byPointer.get(pointer));
    const ray = this.draggables.size > 0 ? this.rayOf(info) : undefined;
    if (!ray) return;
    const pick = scene.pickWithRay(
      ray,
      (mesh) => mesh.isEnabled() && mesh.isVisible && (mesh.isPickable || Boolean(this.draggableOf(mesh))),
    );
    const mesh = pick?.pickedMesh ? this.draggableOf(pick.pickedMesh) : undefined;
    if (!mesh || !pick?.pickedPoint) return;
    const onBody = bodyOf(pick.pickedMesh!);
    if (!onBody) this.cancel((drag) => drag.mesh === mesh);
    const hold = onBody ? this.holdBody(pick) : this.holdMesh(mesh);
    if (!hold) return;
    const camera = scene.cameraToUseForPointers ?? scene.activeCamera;
    const normal = info.ray || !camera ? ray.direction.clone() : camera.getForwardRay().direction;
    this.byPointer.set(pointer, {
      mesh,
      hold,
      start: pick.pickedPoint,
      normal,
      shift: Vector3.Zero(),
      movedAt: simulation.time,
    });
  }

  private holdBody(pick: PickingInfo): Hold | undefined {
    const mesh = pick.pickedMesh!;
    const point = pick.pickedPoint!;
    const { body, particleOfVertex } = bodyOf(mesh)!;
    // Babylon weighs a triangle's first corner by bu, and its second by bv.
    const shares = [pick.bu, pick.bv, 1 - pick.bu - pick.bv];
    const vertex = mesh.getIndices()![3 * pick.faceId + shares.indexOf(Math.max(...shares))];
    if (particleOfVertex[vertex] >= body.particleCount) return undefined;
    const anchor = grab(this.context.simulation, body, particleOfVertex[vertex], point);
    if (!anchor) return undefined;
    return {
      move: (shift) => anchor.alive && anchor.moveTo(point.add(shift)),
      letGo: () => anchor.remove(),
      ticks: 1,
    };
  }

  private holdMesh(mesh: AbstractMesh): Hold {
    const start = mesh.computeWorldMatrix(true).getTranslation();
    const linkNow = (): Link | undefined => {
      let found: Link | undefined;
      this.context.bindings.forEach(
        (link, node) => (found ??= node === mesh && link.hold ? link : undefined),
      );
      return found;
    };
    const move = (shift: Vector3): void => {
      const link = linkNow();
      if (link) link.hold!(start.add(shift));
      else mesh.setAbsolutePosition(start.add(shift));
    };
    move(Vector3.Zero());
    return { move, letGo: () => linkNow()?.hold!(undefined), ticks: linkNow()?.heldTicks ?? 1 };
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
