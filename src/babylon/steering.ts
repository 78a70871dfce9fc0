/**
 * Moves a collider after something in the scene. One with no mass is swept straight there. One with a mass is
 * only ever given a velocity: placing it would carry it through the very cloth that had stopped it.
 */
import { Vector3 } from '@babylonjs/core/Maths/math.vector.js';
import type { Collider, ColliderDef } from '../types/collider.js';
import { watchSettings } from './collider-settings.js';
import type { Frame } from './frame.js';
import { quaternionOf, turnBetween, vectorOf, type Pose } from './pose.js';

/** In m/s and rad/s. */
export interface Motion {
  velocity: Vector3;
  angularVelocity: Vector3;
}

/** How fast a collider that bodies are pushing on closes the gap to what it follows, in 1/s. */
const PULL = 4;
/** In m/s or rad/s: well inside what the simulation accepts. */
const FASTEST = 1000;
/** In m/s: below this it is the body that meets the collider, and the collider's speed says little. */
const GENTLE = 1;

const capped = (rate: Vector3): Vector3 => rate.scale(Math.min(1, FASTEST / rate.length()));
const STILL = Object.freeze({ velocity: [0, 0, 0] as const, angularVelocity: [0, 0, 0] as const });

export class Steering {
  /** Today's shape and mass. */
  readonly settings: () => ColliderDef;
  private readonly collider: Collider;
  private touching: boolean = false;
  /** What the collider was last given while clear of every body: the true velocity, and the extra to catch up. */
  private approach: { velocity: Vector3; hurry: Vector3 } | undefined;

  constructor(collider: Collider) {
    this.collider = collider;
    this.settings = watchSettings(collider);
  }

  jump({ position, rotation }: Pose): void {
    this.collider.teleport(position, rotation);
    if (this.massive) this.collider.set(STILL);
    this.touching = false;
  }

  /** Follows something that went from one pose to another during this frame. */
  follow(frame: Frame, from: Pose, to: Pose): void {
    if (!this.massive || frame.seconds === 0) return this.place(to);
    const velocity = to.position.subtract(from.position).scale(1 / frame.seconds);
    const angularVelocity = turnBetween(from.rotation, to.rotation).scale(1 / frame.seconds);
    this.match(frame, to, { velocity, angularVelocity }, -frame.behind - frame.seconds);
  }

  /** Heads for a pose as hard as it can. */
  chase(frame: Frame, to: Pose): void {
    if (!this.massive || frame.seconds === 0) return this.place(to);
    this.touching = false;
    this.match(frame, to, { velocity: Vector3.Zero(), angularVelocity: Vector3.Zero() }, 0);
  }

  /** Takes on a motion, plus enough to close the gap to where `pose` will be `lead` seconds on. */
  match(frame: Frame, pose: Pose, { velocity, angularVelocity }: Motion, lead: number): void {
    const { collider } = this;
    const rate = Math.min(this.touching ? PULL : Infinity, 1 / Math.max(frame.span, frame.tick));
    const gap = pose.position.add(velocity.scale(lead)).subtract(vectorOf(collider.position));
    const turn = turnBetween(quaternionOf(collider.rotation), pose.rotation).add(angularVelocity.scale(lead));
    const hurry = gap.scale(rate);
    this.approach = this.touching ? undefined : { velocity, hurry };
    collider.set({
      velocity: capped(velocity.add(hurry)),
      angularVelocity: capped(angularVelocity.add(turn.scale(rate))),
    });
  }

  /** The share of an impulse that is not owed to catching up, as after a kick or a long frame. */
  earnedShare(impulse: Vector3): number {
    if (!this.approach) return 1;
    const inward = impulse.normalizeToNew().negate();
    const speed = Math.max(GENTLE, this.approach.velocity.dot(inward));
    return speed / (speed + Math.max(0, this.approach.hurry.dot(inward)));
  }

  /** Call it after the simulation has advanced. */
  note(frame: Frame): void {
    if (frame.span > 0) this.touching = vectorOf(this.collider.impulse).lengthSquared() > 0;
  }

  private get massive(): boolean {
    return Boolean(this.settings().mass);
  }

  private place(pose: Pose): void {
    if (this.massive) this.jump(pose);
    else this.collider.moveTo(pose.position, pose.rotation);
  }
}
