/**
 * Moves a collider towards a target in the scene. A kinematic collider (no mass) is swept straight there. A dynamic
 * one is only given a velocity: setting its position would move it through cloth that had stopped it.
 */
import { rotationVector } from '../../components/math/pose.js';
import { minus, norm, plus, times, type Triple } from '../../components/math/vector.js';
import { hasMass } from '../body-source.js';
import type { Collider, ColliderDef } from '../types/collider.js';
import { watchSettings } from './collider-settings.js';
import type { Frame } from './frame.js';
import { GENTLE_SPEED, gentleMass } from './gentle-hand.js';
import { pulledVelocity } from './hand.js';
import { quadrupleOf, tripleOf, type Pose } from './pose.js';

/** In m/s and rad/s. */
interface Motion {
  velocity: Triple;
  angularVelocity: Triple;
}

/** How fast a collider that bodies are pushing on closes the gap to what it follows, in 1/s. */
const CONTACT_GAIN = 4;
/** In m/s or rad/s: well inside what the simulation accepts. */
const MAX_SPEED = 1000;
/** A target is at rest below this speed, in m/s and rad/s, and has moved once it is this far away, in m and rad. */
const [REST_SPEED, REST_RANGE] = [0.01, 2e-4];
/** A collider this near to a target at rest is held on it, in m. */
const HOLD_RANGE = 0.002;

const capped = (rate: Triple, most: number = MAX_SPEED): Triple =>
  times(rate, Math.min(1, most / norm(rate)));
const STILL = Object.freeze({ velocity: [0, 0, 0] as const, angularVelocity: [0, 0, 0] as const });

export class ColliderDriver {
  /** The current shape and mass. */
  readonly settings: () => ColliderDef;
  private readonly collider: Collider;
  private touching: boolean = false;
  /** Where it was last held. Giving it the same pose again lets the bodies round it sleep. */
  private held: Pose | undefined;
  /** The collider's own `gravityScale`, while it has a mass that the hand has lent it. */
  private lent: { gravityScale: number | undefined } | undefined;

  constructor(collider: Collider) {
    this.collider = collider;
    this.settings = watchSettings(collider);
  }

  teleport({ position, rotation }: Pose): void {
    this.collider.teleport(position, rotation);
    if (this.dynamic) this.collider.set(STILL);
    this.touching = false;
  }

  /** Follows something that went from one pose to another during this frame. */
  follow(frame: Frame, from: Pose, to: Pose): void {
    if (!this.dynamic || frame.seconds === 0) return this.place(to);
    const velocity = times(minus(to.position, from.position), 1 / frame.seconds);
    const angularVelocity = times(rotationVector(from.rotation, to.rotation), 1 / frame.seconds);
    this.match(frame, to, { velocity, angularVelocity }, -frame.behind - frame.seconds);
  }

  /** Drags it to a pose. One with a mass, or near cloth that can tear, is pulled by a hand, and stays behind if something holds it. */
  chase(frame: Frame, to: Pose): void {
    const { collider } = this;
    const mass = frame.seconds > 0 ? gentleMass(collider, this.settings(), to.position) : Infinity;
    if (!this.dynamic && mass > 0 && mass < Infinity) {
      this.lent = { gravityScale: this.settings().gravityScale };
      collider.set({ mass, gravityScale: 0 });
    }
    if (!this.dynamic) return this.place(to);
    this.touching = false;
    if (frame.span === 0) return;
    const gap = minus(to.position, tripleOf(collider.position));
    if (norm(gap) < HOLD_RANGE) return this.hold(to);
    const rate = 1 / frame.span;
    const velocity = pulledVelocity(tripleOf(collider.velocity), gap, rate, frame.span);
    collider.set({
      velocity: capped(velocity, mass < Infinity ? GENTLE_SPEED : MAX_SPEED),
      angularVelocity: capped(times(rotationVector(quadrupleOf(collider.rotation), to.rotation), rate)),
    });
  }

  /** Sets the given velocities, plus a correction towards where `pose` will be in `lead` seconds. */
  private match(frame: Frame, pose: Pose, { velocity, angularVelocity }: Motion, lead: number): void {
    const { collider } = this;
    const rate = Math.min(this.touching ? CONTACT_GAIN : Infinity, 1 / Math.max(frame.span, frame.tick));
    const gap = minus(plus(pose.position, times(velocity, lead)), tripleOf(collider.position));
    const turn = plus(
      rotationVector(quadrupleOf(collider.rotation), pose.rotation),
      times(angularVelocity, lead),
    );
    if (norm(velocity) + norm(angularVelocity) < REST_SPEED && norm(gap) < HOLD_RANGE) return this.hold(pose);
    const correction = times(gap, rate);
    collider.set({
      velocity: capped(plus(velocity, correction)),
      angularVelocity: capped(plus(angularVelocity, times(turn, rate))),
    });
  }

  /** Call it after the simulation has advanced. */
  respond(frame: Frame): void {
    if (!frame.isDriven) this.takeMassBack();
    if (frame.span > 0) this.touching = this.dynamic && norm(tripleOf(this.collider.impulse)) > 0;
  }

  /** Call it before each frame's move, and when the collider is no longer driven. */
  takeMassBack(): void {
    if (this.lent && this.collider.alive) this.collider.set({ ...this.lent, mass: 0 });
    this.lent = undefined;
  }

  get hasLentMass(): boolean {
    return this.lent !== undefined;
  }

  private get dynamic(): boolean {
    return hasMass(this.collider);
  }

  private hold(pose: Pose): void {
    const { position, rotation } = this.held ?? pose;
    const moved = norm(minus(position, pose.position)) + norm(rotationVector(rotation, pose.rotation));
    if (!this.held || moved > REST_RANGE) this.held = pose;
    this.collider.moveTo(this.held.position, this.held.rotation);
  }

  private place(pose: Pose): void {
    if (this.dynamic) this.teleport(pose);
    else this.collider.moveTo(pose.position, pose.rotation);
  }
}
