/** What the pointer does besides dragging, which `makeDraggable` does: choose a body, poke, cut and pin. */
import '@babylonjs/core/Culling/ray.js';
import type { Ray } from '@babylonjs/core/Culling/ray.js';
import { PointerEventTypes, type PointerInfoPre } from '@babylonjs/core/Events/pointerEvents.js';
import { Vector2, Vector3 } from '@babylonjs/core/Maths/math.vector.js';
import { bodyOf } from '../src/babylon/index.js';
import type { Hit } from '../src/index.js';
import type { SceneView } from './scene-view.js';
import type { BodyEntry } from './body-entry.js';
import { element } from './page.js';
import { Pins } from './pins.js';
import type { Playground } from './playground.js';

/** What a tool does from the press of a pointer to its release. */
interface Gesture {
  move?(to: Vector2): void;
  /** Before each frame's ticks. */
  frame?(): void;
  end?(): void;
}

/** How far a cut reaches from the camera, in m. */
const CUT_REACH = 80;
/** The shortest piece of a stroke, and the gap between the rays that look for bodies along it, in CSS pixels. */
const CUT_STEP = 5;
/** The fraction of its distance to the pointer that a poking object moves in a frame. */
const POKE_EASE = 0.25;

export function rayAt({ scene }: SceneView, { x, y }: { x: number; y: number }): Ray {
  return scene.createPickingRay(x, y, null, scene.activeCamera);
}

/** The body that a ray meets first. */
export function bodyOn(
  sceneView: SceneView,
  { origin, direction }: Ray,
): { entry: BodyEntry; hit: Hit } | undefined {
  const hit = sceneView.stage.simulation.raycast(origin, direction);
  const entry = hit && sceneView.bodies.find(({ body }) => body === hit.body);
  return entry && { entry, hit };
}

export class Tools {
  readonly #playground: Playground;
  #pins: Pins | undefined;
  #current: { pointer: number; sceneView: SceneView; gesture: Gesture } | undefined;

  constructor(playground: Playground) {
    this.#playground = playground;
  }

  /** Call it before any scene opens, so that the tools see each event before the dragging does. */
  connect(): void {
    const { scene } = this.#playground.environment;
    scene.onPrePointerObservable.add((info) => this.#onPointer(info));
    scene.onBeforeRenderObservable.add(() => {
      if (this.#current?.sceneView.closed) this.#end();
      this.#current?.gesture.frame?.();
    });
  }

  #end(): void {
    this.#current?.gesture.end?.();
    this.#current = undefined;
  }

  #onPointer(info: PointerInfoPre): void {
    const { pointerId: pointer, button, clientX, clientY } = info.event as PointerEvent;
    const at = new Vector2(clientX, clientY);
    const { sceneView } = this.#playground;
    if (this.#current?.sceneView.closed) this.#end();
    if (info.type === PointerEventTypes.POINTERDOWN && button === 0 && !this.#current) {
      const gesture = this.#begin(sceneView, at);
      this.#current = gesture && { pointer, sceneView, gesture };
    }
    if (!this.#current || this.#current.pointer !== pointer) return;
    info.skipOnPointerObservable = true;
    if (info.type === PointerEventTypes.POINTERMOVE) this.#current.gesture.move?.(at);
    if (info.type === PointerEventTypes.POINTERUP) this.#end();
  }

  #begin(sceneView: SceneView, at: Vector2): Gesture | undefined {
    if (sceneView.tool === 'cut') return this.#cut(sceneView, at);
    const ray = rayAt(sceneView, at);
    const found = bodyOn(sceneView, ray);
    if (!found) return undefined;
    const collider = sceneView.scene.pickWithRay(
      ray,
      (mesh) => mesh.isPickable && mesh.isVisible && !bodyOf(mesh),
    );
    if (collider?.hit && collider.distance < found.hit.distance) return undefined;
    if (found.entry !== sceneView.active) this.#playground.change('body', found.entry.name);
    if (sceneView.tool === 'grab') return undefined;
    if (sceneView.tool !== 'pin') return this.#poke(sceneView, ray, found.hit.distance);
    if (this.#pins?.sceneView !== sceneView) this.#pins = new Pins(sceneView);
    this.#pins.toggle(found.hit);
    return {};
  }

  /** Brings the held object to the body under the pointer, and presses it in. A drag alone cannot change its depth. */
  #poke(sceneView: SceneView, ray: Ray, distance: number): Gesture {
    const { held, heldRadius } = sceneView.stage;
    const reach = (along: Ray, depth: number): Vector3 =>
      along.origin.add(along.direction.scale(distance + depth * heldRadius));
    let target = reach(ray, 1);
    held!.teleport(reach(ray, -2));
    return {
      move: (to) => (target = reach(rayAt(sceneView, to), 1)),
      frame() {
        const { x, y, z } = held!.position;
        target.y = Math.max(target.y, heldRadius);
        held!.moveTo(Vector3.Lerp(new Vector3(x, y, z), target, POKE_EASE));
      },
    };
  }

  /** Cuts along the stroke. Only tearable bodies can be cut, so it turns tearing on for those that it crosses. */
  #cut(sceneView: SceneView, start: Vector2): Gesture {
    const line = element('#stroke polyline');
    const stroke = [start];
    const move = (to: Vector2): void => {
      const from = stroke.at(-1)!;
      const steps = Math.floor(Vector2.Distance(from, to) / CUT_STEP);
      if (steps === 0) return;
      for (let step = 0; step <= steps; step++) {
        const { entry } = bodyOn(sceneView, rayAt(sceneView, Vector2.Lerp(from, to, step / steps))) ?? {};
        if (entry && !entry.body.settings.tearing) this.#playground.change(`${entry.name}.tearing`, true);
      }
      const eye = sceneView.scene.activeCamera!.globalPosition;
      const [first, second] = [from, to].map((end) =>
        eye.add(rayAt(sceneView, end).direction.scale(CUT_REACH)),
      );
      sceneView.stage.simulation.cut(eye, first, second);
      stroke.push(to);
      line.setAttribute('points', stroke.map(({ x, y }) => `${x},${y}`).join(' '));
    };
    return { move, end: () => line.removeAttribute('points') };
  }
}
