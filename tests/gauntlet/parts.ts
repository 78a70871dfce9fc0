/** Bodies and colliders as the laws see them: read once a tick, through the public API. */
import { query } from 'bitecs';
import type { Body, Collider, Simulation } from '../../src/index.js';
import type { EngineBody } from '../rigid/world.js';
import type { Shape } from './shapes.js';
import {
  add,
  boundsOf,
  dot,
  inverse,
  pointsOf,
  quaternionOf,
  rotate,
  subtract,
  vectorOf,
} from './vectors.js';
import type { Bounds, Quaternion, Vector } from './vectors.js';

/** The default, in m/s². */
export const GRAVITY = 9.81;

export abstract class Part {
  readonly name: string;
  /** Its particles, or its shape's probes, in world m: now, and at the reading before. */
  points: Vector[] = [];
  previous: Vector[] = [];
  bounds!: Bounds;
  /** In kg. */
  mass = 0;
  /** Of its motion and its height above the floor, in J. What its strain holds comes on top of this. */
  energy = 0;
  /** The farthest that a point has gone in the last tick, or would at its speed, in m. */
  travel = 0;
  /** Whether it is round enough to roll. */
  rolls = false;

  constructor(name: string) {
    this.name = name;
  }

  read(): void {
    this.previous = this.points;
    this.travel = 0;
    this.measure();
    this.bounds = boundsOf(this.points);
    this.travel = Math.max(this.travel, Math.sqrt(Math.max(0, ...this.squaredSteps())));
  }

  /** The square of how far each point has gone since the reading before, in m². */
  squaredSteps(): number[] {
    return this.previous.map((from, i) => {
      const step = subtract(this.points[i], from);
      return dot(step, step);
    });
  }

  protected abstract measure(): void;
}

/** Cloth, a rope or a soft body. */
export class Deformable extends Part {
  readonly body: Body;
  readonly #simulation: Simulation;
  #masses: number[] = [];
  #revision = NaN;
  #whole = true;
  /** While a winch changes its masses in every tick. */
  winding = false;

  constructor(name: string, simulation: Simulation, body: Body) {
    super(name);
    this.body = body;
    this.#simulation = simulation;
    this.read();
  }

  /** Neither torn nor cut. */
  get whole(): boolean {
    return this.#whole;
  }

  get material() {
    const { fabric, cord, solid } = this.body.settings;
    return (fabric ?? cord ?? solid)!;
  }

  protected measure(): void {
    const { body } = this;
    if (body.revision !== this.#revision || this.winding) this.#weigh();
    this.points = pointsOf(body.positions());
    // A winch numbers the particles anew.
    if (this.winding && this.points.length !== this.previous.length) this.previous = this.points;
    let [energy, fastest] = [0, 0];
    pointsOf(body.velocities()).forEach((velocity, i) => {
      energy += this.#masses[i] * (GRAVITY * this.points[i][1] + dot(velocity, velocity) / 2);
      fastest = Math.max(fastest, dot(velocity, velocity));
    });
    this.energy = energy;
    this.travel = Math.sqrt(fastest) / this.#simulation.settings.tickRate;
  }

  #weigh(): void {
    const { elements, components } = this.#simulation;
    const { Particle } = components;
    const own = [...query(elements, [Particle])].filter(
      (particle) => Particle.body[particle] === this.body.entity,
    );
    this.#masses = own.sort((a, b) => a - b).map((particle) => Particle.mass[particle]);
    this.mass = this.#masses.reduce((sum, mass) => sum + mass);
    const count = this.#masses.length;
    if (this.body.kind === 'rope') this.#whole = count === this.body.sources().length + 1;
    else this.#whole &&= count === (this.points.length || count);
    this.#revision = this.body.revision;
  }
}

/** A collider: a weight if it has a mass, and otherwise scenery. */
export class Rigid extends Part {
  readonly collider: Collider;
  readonly shape: Shape;
  /** The rigid-body engine's body that the collider stands for. The laws then watch that, as a player does. */
  readonly body: EngineBody | undefined;
  centre!: Vector;
  #toLocal!: Quaternion;

  constructor(name: string, collider: Collider, shape: Shape, body?: EngineBody) {
    super(name);
    this.body = body;
    this.collider = collider;
    this.shape = shape;
    this.rolls = shape.rolls ?? false;
    this.mass = collider.settings.mass ?? 0;
    this.read();
  }

  /** How far a point of the world is inside, in m. */
  depth(point: Vector): number {
    return this.shape.depth(rotate(this.#toLocal, subtract(point, this.centre)));
  }

  protected measure(): void {
    const { collider, shape, body } = this;
    const rotation = body?.rotation() ?? quaternionOf(collider.rotation);
    this.centre = body?.position() ?? vectorOf(collider.position);
    this.#toLocal = inverse(rotation);
    this.points = shape.probes.map((probe) => add(this.centre, rotate(rotation, probe)));
    if (!this.mass) return;
    const velocity = body?.velocity() ?? vectorOf(collider.velocity);
    const spin = rotate(this.#toLocal, body?.spin() ?? vectorOf(collider.angularVelocity));
    // ω·Iω / m = Σ ωₖ² (the mean squares along the other two axes).
    const total = dot(shape.meanSquares, [1, 1, 1]);
    const spinning = spin.reduce((sum, part, k) => sum + part ** 2 * (total - shape.meanSquares[k]), 0);
    this.energy = this.mass * (GRAVITY * this.centre[1] + (dot(velocity, velocity) + spinning) / 2);
  }
}

export const isEngineBody = (part: Part): boolean => part instanceof Rigid && part.body !== undefined;
