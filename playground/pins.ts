/** The pin tool's pins, each drawn as a bead. */
import { Color3 } from '@babylonjs/core/Maths/math.color.js';
import { Vector3 } from '@babylonjs/core/Maths/math.vector.js';
import { CORAL } from '../scenes/palette.js';
import type { Body, Hit } from '../src/index.js';
import type { SceneView } from './scene-view.js';
import { bead, createBeads, project } from './props.js';

/** A bead's radius, as a fraction of the height that the scene's view frames. */
const BEAD = 0.009;
/** A press this near a particle on the screen counts as on it, in CSS pixels. */
const REACH = 14;

interface Spot {
  body: Body;
  particle: number;
}

export class Pins {
  readonly sceneView: SceneView;
  #pins: Spot[] = [];

  constructor(sceneView: SceneView) {
    this.sceneView = sceneView;
    const radius = BEAD * sceneView.stage.def.view.size[1];
    const beads = createBeads(sceneView);
    const color = Color3.FromHexString(CORAL);
    // A pin in a garment moves with its wearer, so the beads are placed after the frame's ticks.
    const observer = sceneView.scene.onBeforeRenderObservable.add(() => {
      this.#pins = this.#pins.filter(({ body, particle }) => body.alive && body.pinned().includes(particle));
      const places = this.#pins.map(({ body, particle }) =>
        Vector3.FromArray(body.drawnPositions(), 3 * particle),
      );
      beads.place(places.map((place) => bead(place, radius, color)));
    });
    sceneView.onClose(() => observer.remove());
  }

  /**
   * Takes out the pins near a point of the screen, the scene's own too, or else puts one in. `hit` is what lies under
   * the point; without one, a particle just beside it will do. Returns the body that it changed.
   */
  toggle(at: { x: number; y: number }, hit: Hit | undefined): Body | undefined {
    const bodies = this.sceneView.bodies.map(({ body }) => body);
    const pins = this.#near(at, hit ? [hit.body] : bodies, (body) => body.pinned());
    if (hit?.body.pinned().includes(hit.particle)) pins.push(hit);
    for (const { body, particle } of pins) body.unpin({ particles: [particle] });
    if (pins.length > 0) return pins[0].body;
    const spot = hit ?? this.#near(at, bodies, (body) => Array(body.particleCount).keys()).at(0);
    if (!spot) return undefined;
    spot.body.pin({ particles: [spot.particle] });
    this.#pins.push(spot);
    return spot.body;
  }

  /** Those of the chosen particles that are within reach, nearest first. */
  #near(at: { x: number; y: number }, bodies: Body[], chosen: (body: Body) => Iterable<number>): Spot[] {
    return bodies
      .flatMap((body) => {
        const positions = body.drawnPositions();
        return Array.from(chosen(body), (particle) => {
          const { x, y, z } = project(this.sceneView.scene, Vector3.FromArray(positions, 3 * particle));
          return { body, particle, distance: z > 0 && z < 1 ? Math.hypot(x - at.x, y - at.y) : Infinity };
        });
      })
      .filter(({ distance }) => distance < REACH)
      .sort((a, b) => a.distance - b.distance);
  }
}
