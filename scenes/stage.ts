/** A scene that is running: its simulation, and the lists that tell a renderer what to draw and to offer. */
import { createSimulation } from '../src/index.js';
import type {
  Body,
  ClothDef,
  Collider,
  ColliderDef,
  Fabric,
  RopeDef,
  Simulation,
  SoftBodyDef,
} from '../src/index.js';
import { along, level } from './maths.js';
import { tetrahedron } from './meshes.js';
import { CORAL } from './palette.js';
import { Switched } from './switched.js';
import type { Drawable, Control, HeldShape, Appearance, Rod, SceneInfo, Triple } from './types.js';
import { Weather } from './weather.js';

/** `Own` is what `build` returns, for the code that drives the scene. */
export interface SceneDef<Own = unknown> extends SceneInfo {
  build(stage: Stage): Own;
}

/**
 * A drag's strength goes with the mass that it holds. So the held object has this fraction of the heaviest body's mass,
 * which dents a jelly, and at least this many kg, which cloth turns aside before a thread breaks.
 */
const [HELD_MASS_FRACTION, MIN_HELD_MASS] = [1 / 30, 0.15];

export class Stage {
  readonly def: SceneDef;
  readonly simulation: Simulation;
  readonly weather: Weather;
  /** The plane y = 0. */
  readonly floor: Collider;
  readonly drawables: Drawable[] = [];
  readonly rods: Rod[] = [];
  readonly labels: { text: string; at: Triple }[] = [];
  /** The scene's own settings and buttons. */
  readonly controls: Control[] = [];
  readonly actions: { label: string; run(): void }[] = [];
  /** The object that the pointer holds, once `hold()` has made it. */
  held: Collider | undefined;
  /** Whether a pointer is down. At other times the held object stays where it is. */
  isPressed: boolean = false;
  readonly #fabrics: WeakMap<Body, Partial<Record<keyof Fabric, Switched>>> = new WeakMap();
  readonly #scripts: ((time: number) => void)[] = [];

  constructor(def: SceneDef) {
    this.def = def;
    this.simulation = createSimulation(def.settings);
    this.weather = new Weather(this.simulation, def.view.size[0], def.weather);
    this.floor = this.simulation.addCollider({ shape: 'plane', friction: 0.7 });
  }

  cloth(name: string, def: ClothDef, appearance: Appearance): Body {
    return this.#addDrawable({ name, handle: this.simulation.addCloth(def), appearance });
  }

  softBody(name: string, def: SoftBodyDef, appearance: Appearance): Body {
    return this.#addDrawable({ name, handle: this.simulation.addSoftBody(def), appearance });
  }

  rope(name: string, def: RopeDef, appearance: Appearance): Body {
    return this.#addDrawable({ name, handle: this.simulation.addRope(def), appearance });
  }

  collider(def: ColliderDef, color: string, draggable: boolean = false): Collider {
    return this.#addDrawable({
      handle: this.simulation.addCollider(def),
      appearance: { color, glossy: true },
      draggable,
    });
  }

  rod(from: Triple, to: Triple, radius: number, color: string): void {
    this.rods.push({ from, to, radius, color });
  }

  /** The body of this name. */
  body(name: string): Body {
    const drawable = this.drawables.find((known) => known.name === name && known.handle.alive);
    if (!drawable) throw new Error(`The scene ${this.def.name} has no body named ${name}.`);
    return drawable.handle as Body;
  }

  /** A field of a cloth's fabric, for every control that changes it or switches it off. */
  fabricField(body: Body, field: keyof Fabric): Switched {
    if (!this.#fabrics.has(body)) this.#fabrics.set(body, {});
    return (this.#fabrics.get(body)![field] ??= new Switched(
      () => body.settings.fabric![field]!,
      (value) => body.set({ fabric: { [field]: value } }),
    ));
  }

  /** Runs after each `step()` or `advance()`, with the simulated time at which the next one should end. */
  script(run: (time: number) => void): void {
    if (this.#scripts.push(run) > 1) return;
    const runAll = ({ time }: Simulation, dt: number): void =>
      this.#scripts.forEach((script) => script(time + dt));
    this.simulation.addSystem({ name: 'script', run: runAll }, { after: 'renderSync' });
  }

  /** Runs at the simulated time `first`, and each `period` s after it, with the count of earlier runs. */
  every(period: number, first: number, run: (count: number) => void): void {
    let count = 0;
    this.script((time) => {
      if (time >= first + count * period) run(count++);
    });
  }

  /** In m. */
  get heldRadius(): number {
    return this.def.held?.radius ?? Math.min(0.3, this.def.view.size[1] / 14);
  }

  /** Makes the held object, or changes its shape. */
  hold(shape: HeldShape): Collider {
    const { center, size, azimuth } = this.def.view;
    const position = this.def.held?.position ?? along(center, level(azimuth - 150, 0.35 * size[0]));
    const radius = this.heldRadius;
    const def = shape === 'sphere' ? { shape, radius } : { shape, vertices: tetrahedron(1.5 * radius) };
    if (this.held) {
      this.held.set(def);
      return this.held;
    }
    const masses = this.simulation.bodies.map((body) => HELD_MASS_FRACTION * body.mass);
    const mass = this.def.held?.mass ?? Math.max(MIN_HELD_MASS, ...masses);
    const held = this.collider(
      { ...def, position, mass, gravityScale: 0, friction: 0.1, restitution: 0 },
      CORAL,
      true,
    );
    this.script(() => {
      const moves = [held.velocity, held.angularVelocity].some(({ x, y, z }) => x || y || z);
      if (moves && !this.isPressed) held.set({ velocity: [0, 0, 0], angularVelocity: [0, 0, 0] });
    });
    return (this.held = held);
  }

  /** Runs the ticks of some simulated seconds. */
  run(seconds: number): void {
    const ticks = Math.round(seconds * this.simulation.settings.tickRate);
    for (let tick = 0; tick < ticks; tick++) this.simulation.step();
  }

  #addDrawable<Handle extends Body | Collider>(drawable: Drawable<Handle>): Handle {
    this.drawables.push(drawable);
    return drawable.handle;
  }
}

/** Builds a scene afresh. `own` is what its `build` returned. */
export function openScene<Own>(def: SceneDef<Own>): { stage: Stage; own: Own } {
  const stage = new Stage(def);
  return { stage, own: def.build(stage) };
}
