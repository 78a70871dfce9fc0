/** A scene under way: its things, its story, the energy that has been put in, and the laws that watch it. */
import { createSimulation, type Simulation } from '../../src/index.js';
import { cuboid, type Engine, type World } from '../rigid/world.js';
import { Dice } from './dice.js';
import { Rigid, type Part } from './parts.js';
import type { Shape } from './shapes.js';
import { overlap, PLAN, union, type Bounds, type Quaternion, type Vector } from './vectors.js';

/** Parts that were added together, and are joined. */
export class Thing {
  /** All the others hang from the first, so an event acts on that one alone. */
  readonly parts: Part[] = [];
  /** Whether something holds it up, so that it can swing. */
  hung = false;
  /** While it is faded or disabled, and touches nothing. */
  waiting = false;
  /** Counts its teleports and waits. A law that follows its path starts again when this changes. */
  jumps = 0;
  /** Teleports it by an offset, if not by its first part. */
  teleport?: (offset: Vector) => void;
  /** With a skin: the energy that it has when it lies on that, in J. */
  energyOnSkin?: () => number;
  /** The work that a source of its own has done so far, in J. */
  work?: () => number;

  get bounds(): Bounds {
    return union(this.parts.map(({ bounds }) => bounds));
  }

  get mass(): number {
    return this.parts.reduce((sum, { mass }) => sum + mass, 0);
  }

  get energy(): number {
    return this.parts.reduce((sum, { energy }) => sum + energy, 0);
  }
}

/** Starts to watch a scene. What it returns runs after each tick, and says what is wrong, if anything is. */
export type Law = (scene: Scene) => () => string | undefined;

export class Violation extends Error {
  readonly law: string;

  constructor(law: string, message: string) {
    super(message);
    this.law = law;
  }
}

/** The room that is left round a thing that is added or teleported, in m: more than any two thicknesses. */
export const CLEARANCE = 0.06;

export class Scene {
  readonly dice: Dice;
  readonly simulation: Simulation;
  readonly tickRate: number;
  readonly things: Thing[] = [];
  readonly story: string[] = [];
  /** By adding things and by events, in J. */
  energyPutIn = 0;
  /** Whether nothing more is to happen to it, and whether the law of rest has since seen enough. */
  leftAlone = false;
  ended = false;
  /** The rigid-body engine that has the floor, the scenery and the weights, if any. */
  readonly world: World | undefined;
  readonly #checks: [string, ReturnType<Law>][];

  constructor(seed: number, laws: Record<string, Law>, engine?: Engine) {
    this.dice = new Dice(seed);
    this.tickRate = this.dice.chance(0.25) ? 30 : 60;
    this.simulation = createSimulation({ tickRate: this.tickRate });
    this.world = engine?.(this.simulation);
    if (this.world) this.world.add({ shapes: cuboid(400, 2, 400), mass: 0, position: [0, -1, 0] });
    else this.simulation.addCollider({ shape: 'plane' });
    this.#checks = Object.entries(laws).map(([name, law]) => [name, law(this)]);
  }

  get parts(): Part[] {
    return this.things.flatMap(({ parts }) => parts);
  }

  /** A weight, or with no mass a piece of scenery. */
  addRigid(name: string, shape: Shape, mass: number, position: Vector, rotation?: Quaternion): Rigid {
    const body = this.world?.add({ shapes: [shape.def], mass, position, rotation, friction: 0.5 });
    const collider =
      body?.collider ?? this.simulation.addCollider({ ...shape.def, mass, position, rotation });
    return new Rigid(name, collider, shape, body);
  }

  tell(sentence: string): void {
    this.story.push(`${this.simulation.time.toFixed(2)} s: ${sentence}`);
  }

  /** The height above which this box, seen from above, is clear of the floor and of every thing but one, in m. */
  clearHeight(bounds: Bounds, except?: Thing): number {
    const others = this.things.filter((thing) => thing !== except).flatMap(({ parts }) => parts);
    const under = others.filter((part) => overlap(part.bounds, bounds, CLEARANCE, PLAN));
    return Math.max(0, ...under.map((part) => part.bounds.max[1])) + CLEARANCE;
  }

  /** Throws a `Violation` if the tick breaks a law. */
  tick(): void {
    if (this.world) this.world.frame(1 / this.tickRate);
    else this.simulation.step();
    for (const part of this.parts) part.read();
    for (const [name, check] of this.#checks) {
      const wrong = check();
      if (wrong) throw new Violation(name, wrong);
    }
  }

  run(seconds: number): void {
    for (let tick = 0; tick < seconds * this.tickRate; tick++) this.tick();
  }

  leaveAlone(): void {
    this.tell('it is left alone');
    this.leftAlone = true;
    while (!this.ended) this.tick();
  }
}
