/** What the pointer does besides dragging, which `makeDraggable` does: choose a body, poke, cut and pin. */
import '@babylonjs/core/Culling/ray.js';
import type { Ray } from '@babylonjs/core/Culling/ray.js';
import { PointerEventTypes, type PointerInfoPre } from '@babylonjs/core/Events/pointerEvents.js';
import { Vector2, Vector3 } from '@babylonjs/core/Maths/math.vector.js';
import { bodyOf } from '../src/babylon/index.js';
import type { Body, Hit } from '../src/index.js';
import type { SceneView } from './scene-view.js';
import type { BodyEntry } from './body-entry.js';
import { element } from './page.js';
import { Pins } from './pins.js';
import { Poke } from './poke.js';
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
/** The shortest piece of a stroke, in CSS pixels. */
const CUT_STEP = 3;
/** A body's bounds are as last drawn, and it may have moved this far since, in m. */
const CUT_MARGIN = 0.1;
/** A tearing ratio that lets a body be cut, and that no pull reaches. */
const NEVER_TEARS = 100;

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

/** Whether the blade between two rays from the eye comes near a body's bounds. */
function mayCross(eye: Vector3, first: Vector3, second: Vector3, body: Body): boolean {
  const { min, max } = body.drawnBounds();
  const [lower, upper] = [min, max].map(({ x, y, z }) => new Vector3(x, y, z).subtractInPlace(eye));
  const [a, b] = [first.subtract(eye), second.subtract(eye)];
  const normal = a.cross(b);
  // The blade is where four half-spaces meet: the two sides of its plane, and the inner sides of its two rays.
  return [normal, normal.negate(), normal.cross(a), b.cross(normal)].every((inward) => {
    const farthest = Vector3.Maximize(lower.multiply(inward), upper.multiply(inward));
    return farthest.x + farthest.y + farthest.z >= -CUT_MARGIN * inward.length();
  });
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
    if (info.type === PointerEventTypes.POINTERDOWN) sceneView.stage.isPressed = true;
    if (info.type === PointerEventTypes.POINTERUP) sceneView.stage.isPressed = false;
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
    if (sceneView.tool === 'pin') return this.#pin(sceneView, at, found?.hit);
    if (!found) return undefined;
    const collider = sceneView.scene.pickWithRay(
      ray,
      (mesh) => mesh.isPickable && mesh.isVisible && !bodyOf(mesh),
    );
    if (collider?.hit && collider.distance < found.hit.distance) return undefined;
    if (found.entry !== sceneView.active) this.#playground.change('body', found.entry.name);
    if (sceneView.tool === 'grab') return undefined;
    const poke = new Poke(sceneView, ray, found.hit.distance);
    return { move: (to) => poke.aim(rayAt(sceneView, to)), frame: () => poke.advance() };
  }

  #pin(sceneView: SceneView, at: Vector2, hit: Hit | undefined): Gesture | undefined {
    if (this.#pins?.sceneView !== sceneView) this.#pins = new Pins(sceneView);
    const changed = this.#pins.toggle(at, hit);
    const entry = sceneView.bodies.find(({ body }) => body === changed);
    if (entry) this.#playground.change('body', entry.name);
    return entry && {};
  }

  /** Cuts along the stroke. Only tearable bodies can be cut, so others that it may cross are tearable until it ends. */
  #cut(sceneView: SceneView, start: Vector2): Gesture {
    const line = element('#stroke polyline');
    const stroke = [start];
    const tough: Body[] = [];
    const move = (to: Vector2): void => {
      const from = stroke.at(-1)!;
      if (Vector2.Distance(from, to) < CUT_STEP) return;
      const eye = sceneView.scene.activeCamera!.globalPosition;
      const [first, second] = [from, to].map((end) =>
        eye.add(rayAt(sceneView, end).direction.scale(CUT_REACH)),
      );
      for (const { body } of sceneView.bodies) {
        if (!mayCross(eye, first, second, body) || body.settings.tearing) continue;
        body.set({ tearing: NEVER_TEARS });
        tough.push(body);
      }
      sceneView.stage.simulation.cut(eye, first, second);
      stroke.push(to);
      line.setAttribute('points', stroke.map(({ x, y }) => `${x},${y}`).join(' '));
    };
    const end = (): void => {
      line.removeAttribute('points');
      for (const body of tough) if (body.alive) body.set({ tearing: false });
      this.#playground.refresh();
    };
    return { move, end };
  }
}
