/** Presses the held object into what is under the pointer. A drag alone cannot change its depth. */
import { Ray } from '@babylonjs/core/Culling/ray.js';
import { Vector3 } from '@babylonjs/core/Maths/math.vector.js';
import type { SceneView } from './scene-view.js';

/** The fraction of its distance to the pointer that the object moves in a frame, and the most, in m. */
const EASE = 0.25;
const MAX_STEP = 0.08;
/** The room that it leaves for cloth over a collider, in m. */
const ROOM = 0.04;
/** Rings of rays stand in for a sphere cast. These are their radii, as shares of the sphere's. */
const RINGS = [0, 0.4, 0.7, 0.92];
const RAYS_A_RING = 10;

/** How far along a ray the centre of a sphere gets before the sphere meets a collider. */
function castSphere(sceneView: SceneView, { origin, direction }: Ray, radius: number): number {
  const across = Vector3.Cross(direction, Vector3.Up()).normalize();
  const up = Vector3.Cross(across, direction);
  const obstacles = sceneView.obstacles;
  let nearest = direction.y < 0 ? (radius - origin.y) / direction.y : Infinity;
  for (const ring of RINGS) {
    for (let i = 0; i < RAYS_A_RING; i++) {
      const angle = (2 * Math.PI * i) / RAYS_A_RING;
      const offset = across.scale(Math.cos(angle)).add(up.scale(Math.sin(angle)));
      const ray = new Ray(origin.add(offset.scale(ring * radius)), direction);
      const [first] = ray.intersectsMeshes(obstacles);
      if (first) nearest = Math.min(nearest, first.distance - radius * Math.sqrt(1 - ring * ring));
    }
  }
  return nearest;
}

export class Poke {
  readonly #sceneView: SceneView;
  /** From the camera to the body that was pressed, in m. */
  readonly #distance: number;
  #target: Vector3;

  constructor(sceneView: SceneView, ray: Ray, distance: number) {
    this.#sceneView = sceneView;
    this.#distance = distance;
    this.#target = this.#reach(ray, 1);
    sceneView.stage.held!.teleport(this.#reach(ray, -2));
  }

  aim(ray: Ray): void {
    this.#target = this.#reach(ray, 1);
  }

  /** Before each frame's ticks. */
  advance(): void {
    const held = this.#sceneView.stage.held!;
    const { x, y, z } = held.position;
    const step = this.#target.subtractFromFloats(x, y, z).scaleInPlace(EASE);
    held.moveTo(step.scale(Math.min(1, MAX_STEP / step.length())).addInPlaceFromFloats(x, y, z));
  }

  /** The point some radii past the pressed surface. Nothing stops a held object, so this stops short of the colliders. */
  #reach(ray: Ray, radii: number): Vector3 {
    const { heldRadius } = this.#sceneView.stage;
    const free = castSphere(this.#sceneView, ray, heldRadius + ROOM);
    return ray.origin.add(ray.direction.scale(Math.min(this.#distance + radii * heldRadius, free)));
  }
}
