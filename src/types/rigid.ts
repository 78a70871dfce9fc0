import type { Collider, ColliderOptions, ColliderShape } from './collider.js';
import type { Point, Rotation } from './geometry.js';

/** One solid shape of a rigid body. */
export interface RigidShape extends Pick<ColliderOptions, 'friction' | 'restitution' | 'layer' | 'mask'> {
  /** Each object and array in it is read once: keep a large one, and replace it when it changes. */
  geometry: ColliderShape;
  /** In the body's frame, in m. Default: its origin. */
  position?: Point;
  /** In the body's frame. Default: none. */
  rotation?: Rotation;
}

/** What a rigid body is made of, as the game has set it. */
export interface RigidBodyDef {
  /** With none, it can only be pinned and attached to. */
  shapes: readonly RigidShape[];
  /** In kg. 0 for a fixed or kinematic body, which Billow never moves. */
  mass: number;
  /** In the body's frame, in m. Default: its origin. */
  centerOfMass?: Point;
  /** The principal moments, in kg·m². `Infinity` locks an axis. Required with a mass. */
  inertia?: Point;
  /** The principal axes, in the body's frame. Default: the body's own. */
  inertiaRotation?: Rotation;
  /** The fraction of the engine's gravity that it feels. Default: 1. */
  gravityScale?: number;
}

/** Where a rigid body is in the world, and how it moves. A kinematic body gives the velocities of the coming step. */
export interface RigidMotion {
  /** Of its origin, in m. */
  position: Point;
  rotation: Rotation;
  /** Of its centre of mass, in m/s. */
  velocity: Point;
  /** In rad/s about the world's axes. */
  angularVelocity: Point;
  /** Default: false. */
  asleep?: boolean;
}

/**
 * What `connectRigidEngine` needs of a rigid-body engine. Each body has a number, its `id`, by which snapshots know it.
 * Billow copies what it is given.
 */
export interface RigidEngine {
  /** The length of the coming step, in s. It may change from step to step. */
  timeStep(): number;
  /** In m/s². */
  gravity(): Point;
  /** The bodies that may reach a box of the world in the coming step. Any others that it lists only cost time. */
  findBodies(min: Point, max: Point): Iterable<number>;
  /** Nothing once the body has been removed. */
  describe(id: number): RigidBodyDef | undefined;
  /** Nothing once the body has been removed. */
  motionOf(id: number): RigidMotion | undefined;
  /** Sets both velocities. Unless `wake` is true, it must not keep the body from falling asleep. */
  setVelocity(id: number, velocity: Point, angularVelocity: Point, wake: boolean): void;
  /** Teleports the body's origin. */
  setPose(id: number, position: Point, rotation: Rotation): void;
  /**
   * For one step: replaces the body's gravity scale, and multiplies its mass and its inertia tensor, without waking it.
   * Returns the function that undoes this.
   */
  adjust(id: number, gravityScale: number, massFactor: number, inertiaFactor: number): () => void;
}

/** Joins a simulation to a rigid-body engine. Ticks follow the engine's steps, and `advance()` only poses and draws. */
export interface RigidLink<Body = number> {
  /** Call it right before each step of the engine, once the game has moved and pushed its bodies. It runs the ticks. */
  beforeStep(): void;
  /** Call it right after each step. */
  afterStep(): void;
  /** The collider that stands for a body, to pin or attach to. It lasts as long as the body does. */
  colliderOf(body: Body): Collider;
  /**
   * Where the game draws its bodies between the engine's last two steps, from 0 to 1, for `advance()` to draw to match.
   * Default: 1 while every frame has had one step, and after that the fraction of a step that the frames have left over.
   */
  blend: number | undefined;
  /** Removes the bodies' colliders, and lets `advance()` run the ticks again. It may be called twice. */
  dispose(): void;
}
