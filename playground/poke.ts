/** Presses the held object into what is under the pointer. A drag alone cannot change its depth. */
import type { Ray } from '@babylonjs/core/Culling/ray.js';
import type { Vector3 } from '@babylonjs/core/Maths/math.vector.js';
import type { SceneView } from './scene-view.js';

/** Its speed for each m that it has to go, in 1/s, and the most, in m/s. What it presses on slows or stops it. */
const [RATE, MAX_SPEED] = [15, 4];

export class Poke {
  readonly #sceneView: SceneView;
  /** From the camera to the body that was pressed, in m. */
  readonly #distance: number;
  #ray: Ray;

  constructor(sceneView: SceneView, ray: Ray, distance: number) {
    this.#sceneView = sceneView;
    this.#distance = distance;
    this.#ray = ray;
    sceneView.stage.held!.teleport(this.#reach(-2));
  }

  aim(ray: Ray): void {
    this.#ray = ray;
  }

  /** Before each frame's ticks. While paused it follows the pointer in front of the body. */
  advance(): void {
    const held = this.#sceneView.stage.held!;
    if (this.#sceneView.playground.paused) return held.teleport(this.#reach(-2));
    const { x, y, z } = held.position;
    const gap = this.#reach(1).subtractFromFloats(x, y, z);
    // A long frame must not carry it past its goal.
    const frameRate = 1000 / this.#sceneView.scene.getEngine().getDeltaTime();
    held.set({
      velocity: gap.scale(Math.min(RATE, frameRate, MAX_SPEED / gap.length())),
      angularVelocity: [0, 0, 0],
    });
  }

  /** The point some radii past the pressed surface, or above that if it is in the floor. */
  #reach(radii: number): Vector3 {
    const { heldRadius } = this.#sceneView.stage;
    const point = this.#ray.origin.add(this.#ray.direction.scale(this.#distance + radii * heldRadius));
    point.y = Math.max(point.y, heldRadius);
    return point;
  }
}
