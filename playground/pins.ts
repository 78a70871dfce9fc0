/** The pin tool's pins, each drawn as a bead. */
import { Color3 } from '@babylonjs/core/Maths/math.color.js';
import { Vector3 } from '@babylonjs/core/Maths/math.vector.js';
import { CORAL } from '../scenes/palette.js';
import type { Body, Hit } from '../src/index.js';
import type { SceneView } from './scene-view.js';
import { bead, createBeads } from './props.js';

/** A bead's radius, as a fraction of the height that the scene's view frames. */
const BEAD = 0.009;
/** A press within this many radii of a pin takes it out. */
const REACH = 3;

export class Pins {
  readonly sceneView: SceneView;
  readonly #radius: number;
  #pins: { body: Body; particle: number; at: Vector3 }[] = [];

  constructor(sceneView: SceneView) {
    this.sceneView = sceneView;
    this.#radius = BEAD * sceneView.stage.def.view.size[1];
    const beads = createBeads(sceneView);
    const color = Color3.FromHexString(CORAL);
    sceneView.onFrame(() =>
      beads.place(this.#pins.filter(({ body }) => body.alive).map(({ at }) => bead(at, this.#radius, color))),
    );
  }

  /** Takes out the pins near a point, the scene's own too, or puts one in where there are none. */
  toggle({ body, particle, point }: Hit): void {
    const positions = body.positions();
    const placeOf = (index: number): Vector3 => Vector3.FromArray(positions, 3 * index);
    const pressed = new Vector3(point.x, point.y, point.z);
    const near = body
      .pinned()
      .filter((pin) => pin === particle || Vector3.Distance(placeOf(pin), pressed) < REACH * this.#radius);
    if (near.length > 0) {
      body.unpin({ particles: near });
      this.#pins = this.#pins.filter((pin) => pin.body !== body || !near.includes(pin.particle));
    } else {
      body.pin({ particles: [particle] });
      this.#pins.push({ body, particle, at: placeOf(particle) });
    }
  }
}
