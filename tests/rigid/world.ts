/** A rigid-body engine beside a simulation, as the tests see it, whichever engine it is. */
import type { Collider, ColliderShape, Simulation } from '../../src/index.js';
import { mergeShapes } from '../../src/rigid/triangles.js';
import type { Quaternion, Vector } from '../gauntlet/vectors.js';

export interface BodyPlan {
  /** With a mass, a mesh is taken as its convex hull. */
  shapes: (ColliderShape & { at?: Vector })[];
  /** 0 is fixed, unless `kinematic`. */
  mass: number;
  kinematic?: boolean;
  position: Vector;
  rotation?: Quaternion;
  /** Replaces what the shapes give: the centre in m, and the principal moments over the mass, in m², about `axes`. */
  balance?: { center: Vector; gyration: Vector; axes?: Quaternion };
  friction?: number;
  restitution?: number;
}

export interface EngineBody {
  readonly collider: Collider;
  position(): Vector;
  rotation(): Quaternion;
  velocity(): Vector;
  spin(): Vector;
  asleep(): boolean;
  /** Its mass and gravity scale, as the game reads them. */
  settings(): number[];
  setVelocity(velocity: Vector, spin?: Vector): void;
  setGravityScale(scale: number): void;
  teleport(position: Vector): void;
  /** Where a kinematic body is to be after the next step. */
  moveTo(position: Vector, rotation?: Quaternion): void;
  /** A ball joint at a point of the world. Neither body may be turned. */
  join(other: EngineBody, point: Vector): void;
  remove(): void;
}

export interface World {
  readonly simulation: Simulation;
  add(plan: BodyPlan): EngineBody;
  /** One step of the engine, and a frame, of so many seconds. */
  frame(seconds: number): void;
  dispose(): void;
}

/** With `linked` false, Billow is never told of the engine. */
export type Engine = (simulation: Simulation, linked?: boolean) => World;

export const cuboid = (...size: Vector): BodyPlan['shapes'] => [{ shape: 'box', size }];
export const ball = (radius: number): BodyPlan['shapes'] => [{ shape: 'sphere', radius }];

/** The triangles of a shape that is not round, a box or a height field. Both engines take them as a shell, or with a mass as a hull. */
export const trianglesOf = (shape: ColliderShape) =>
  mergeShapes([[shape, { position: [0, 0, 0], rotation: [0, 0, 0, 1] }]]);

/** Frames at a rate, each up to `unevenness` longer or shorter. */
export function play(world: World, seconds: number, rate = 60, each?: () => void, unevenness = 0): void {
  for (let time = 0, k = 0; time < seconds - 1e-9; k++) {
    const length = (1 + unevenness * Math.sin(7 * k)) / rate;
    world.frame(length);
    time += length;
    each?.();
  }
}
