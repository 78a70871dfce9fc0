/** A crane that slews, and whose rope runs from a winch over a sheave. Its own frame has the boom along +x. */
import { along, cosine, sine } from '../../../scenes/maths.js';
import type { Stage } from '../../../scenes/stage.js';
import type { Control, Triple } from '../../../scenes/types.js';
import type { Anchor, Body, ColliderDef } from '../../../src/index.js';
import { PIER } from './layout.js';
import { HEMP } from './rigging.js';

export const FOOT: Triple = [PIER.inner + 1.55, PIER.height, 0.1];
/** In the crane's frame, in m. `radius` is that of the groove, and `cheek` that of the plates that keep the rope in it. */
export const SHEAVE = { center: [2.6, 3.65, 0] as Triple, radius: 0.22, cheek: 0.33, width: 0.1 };
export const DRUM = { center: [-0.45, 0.72, 0] as Triple, radius: 0.2 };
const CABLE = { density: 0.35, stiffness: 8e5, thickness: 0.016, friction: 0.05, damping: 1 };
/** The distance between the rope's points, in m: a fifth of the sheave's radius, so that it runs smoothly. */
const SPACING = 0.047;

/** A motor that runs to its target, with a top speed and an acceleration. */
export class Motor {
  readonly min: number;
  readonly max: number;
  value: number;
  target: number;
  /** In its own unit, in a second. */
  readonly topSpeed: number;
  #speed: number = 0;

  constructor(value: number, [min, max]: [number, number], topSpeed: number) {
    this.value = this.target = value;
    [this.min, this.max, this.topSpeed] = [min, max, topSpeed];
  }

  aim(target: number): void {
    this.target = Math.max(this.min, Math.min(this.max, target));
  }

  /** It takes a second to reach its top speed, or to stop from that. */
  run(seconds: number): void {
    const gap = this.target - this.value;
    const wanted =
      Math.sign(gap) * Math.min(this.topSpeed, Math.sqrt(this.topSpeed * Math.abs(gap)), 3 * Math.abs(gap));
    this.#speed += Math.max(
      -this.topSpeed * seconds,
      Math.min(this.topSpeed * seconds, wanted - this.#speed),
    );
    if (Math.abs(gap) > 1e-3) this.value += this.#speed * seconds;
  }
}

/** What it does by itself: the second of its round at which each move starts, the rope below the sheave, and the slew. */
const ROUND = [
  [0.3, 0.6, 50],
  [3.5, 0.6, -4],
  [10, 0.6, 50],
  [15, 2.45, 50],
];
const ROUND_SECONDS = 20;

export class Crane {
  /** The rope below the sheave, in m; and how far the boom has turned from the bridge towards the camera, in degrees. */
  readonly hoist: Motor = new Motor(3.5, [0.45, 4.2], 0.9);
  readonly slew: Motor = new Motor(50, [-60, 120], 16);
  readonly rope: Body;
  /** Where the rope ends at first. */
  readonly hook: Triple;
  automatic: boolean = true;
  readonly #stage: Stage;
  readonly #parts: [Anchor, Triple][] = [];
  /** The rope from the winch to the far side of the sheave, in m. */
  readonly #reeved: number;

  constructor(stage: Stage) {
    this.#stage = stage;
    const { center, radius, cheek, width } = SHEAVE;
    const add = (def: ColliderDef, at: Triple): Anchor => {
      const part = stage.simulation.addCollider({
        ...def,
        ...this.#poseOf(at),
        friction: CABLE.friction,
        layer: 4,
        mask: 4,
      });
      this.#parts.push([part, at]);
      return part;
    };
    add({ shape: 'cylinder', radius, height: 3 * width }, center);
    for (const side of [-1, 1])
      add({ shape: 'cylinder', radius: cheek, height: width }, along(center, [0, 0, side * width]));
    for (const degrees of [20, 110])
      add(
        { shape: 'capsule', radius: 0.03, height: 3 * width },
        along(center, [cosine(degrees), sine(degrees), 0], cheek),
      );

    const path = this.#path();
    const positions = path.flatMap((point) => this.toWorld(point));
    this.rope = stage.rope('cable', { mesh: { positions }, cord: CABLE, layer: 4, mask: 5 }, HEMP);
    this.rope.pin([0], add({ shape: 'sphere', radius: CABLE.thickness }, path[0]));
    this.hook = positions.slice(-3) as Triple;
    this.#reeved = this.rope.length - this.hoist.value;
    stage.controls.push(
      this.#control('hoist', 'winch m', this.hoist),
      this.#control('slew', 'slew °', this.slew),
      {
        type: 'flag',
        key: 'automatic',
        label: 'runs by itself',
        get: () => this.automatic,
        set: (on) => (this.automatic = on),
      },
    );
  }

  /** The direction of the boom, in degrees from +x towards +z. */
  get heading(): number {
    return 180 + this.slew.value;
  }

  toWorld([x, y, z]: Triple): Triple {
    const [c, s] = [cosine(this.heading), sine(this.heading)];
    return along(FOOT, [c * x - s * z, y, s * x + c * z]);
  }

  /** Call it before each frame. */
  run(seconds: number): void {
    if (this.automatic) {
      const time = this.#stage.simulation.time % ROUND_SECONDS;
      const move = ROUND.findLast(([start]) => start <= time);
      if (move) [this.hoist.target, this.slew.target] = move.slice(1);
    }
    this.hoist.run(seconds);
    this.slew.run(seconds);
    // A rope that has been cut has lost its load, and its winch would only wind in the stub.
    if (this.rope.alive && this.rope.particleCount === this.rope.sources().length + 1)
      this.rope.setLength(this.#reeved + this.hoist.value);
    for (const [part, at] of this.#parts) {
      const { position, rotation } = this.#poseOf(at);
      part.track(position, rotation);
    }
  }

  /** A part's own y axis lies along the sheave's axle. */
  #poseOf(at: Triple): { position: Triple; rotation: [number, number, number, number] } {
    const [c, s] = [cosine(this.heading / 2), sine(this.heading / 2)].map((part) => part * Math.SQRT1_2);
    return { position: this.toWorld(at), rotation: [c, -s, s, c] };
  }

  /** Evenly spaced points from the top of the drum, over the sheave and down. */
  #path(): Triple[] {
    const radius = SHEAVE.radius + CABLE.thickness;
    const [dx, dy] = along(SHEAVE.center, DRUM.center, -1);
    const straight = Math.hypot(dx, dy);
    const wrap = Math.PI / 2 + Math.atan2(dy, dx);
    const length = straight + radius * wrap + this.hoist.value;
    const count = Math.round(length / SPACING);
    return Array.from({ length: count + 1 }, (_, i) => {
      const past = (length * i) / count - straight;
      const angle = wrap - Math.max(0, Math.min(wrap, past / radius));
      const onRim = along(SHEAVE.center, [Math.cos(angle), Math.sin(angle), 0], radius);
      return along(along(onRim, [dx, dy, 0], Math.min(0, past) / straight), [
        0,
        Math.min(0, radius * wrap - past),
        0,
      ]);
    });
  }

  #control(key: string, label: string, motor: Motor): Control {
    const start = motor.target;
    const set = (target: number): void => {
      this.automatic = false;
      motor.aim(target);
    };
    return {
      type: 'number',
      key,
      label,
      min: motor.min,
      max: motor.max,
      get: () => (this.automatic ? start : motor.target),
      set,
    };
  }
}
