/** One step of the engine, as the mirrors take part in it: what is read and written on both sides, and when. */
import type { Coupling } from '../../components/coupling.js';
import { composePoses, movedBy, relativePose, type Pose } from '../../components/math/pose.js';
import { rotated } from '../../components/math/quaternion.js';
import { addScaled, cross, minus, norm, times, tripleAt, type Triple } from '../../components/math/vector.js';
import { extentOf } from '../../systems/collide/bounds.js';
import { setTarget, teleportAnchor } from '../../systems/prepare/kinematics/anchors.js';
import { isLive } from '../../systems/loop/lifecycle.js';
import type { State } from '../../systems/runtime/state.js';
import { pointAt } from '../handles/handle.js';
import type { RigidBodyDef, RigidEngine } from '../types/rigid.js';
import {
  aim,
  beginTick,
  between,
  endTick,
  foreseeBounce,
  isUndisturbed,
  noteChanges,
  pass,
  restart,
  sizeOf,
} from './exchange.js';
import type { Exchange, Motion, Timing, Twist } from './exchange.js';
import { measure } from './measure.js';
import { poseOf, readMotion, type MirrorState } from './mirror.js';
import { readPose, writeRotation, ZERO } from './read.js';
import { DYNAMIC_TELEPORT, KINEMATIC_TELEPORT, QUIET_SPEED } from './tolerances.js';

interface Member extends Exchange {
  readonly mirror: MirrorState;
  readonly def: RigidBodyDef;
  /** The size of the collider's impulses before the tick. */
  impulse: number;
  undo?: () => void;
}

/** Where a body with no mass takes its mirror in so many seconds. It turns about its centre of mass. */
function predict({ coupling, def, start: { pose, velocity } }: Member, seconds: number): Pose {
  const turned = movedBy(pose, times(velocity[0], seconds), times(velocity[1], seconds));
  if (turned.rotation === pose.rotation) return turned;
  const center = relativePose(coupling.frame, readPose(def.centerOfMass)).position;
  const arm = rotated(center, pose.rotation);
  const swing = minus(rotated(center, turned.rotation), addScaled(arm, cross(velocity[1], arm), seconds));
  return { ...turned, position: minus(turned.position, swing) };
}

export class Step {
  readonly #state: State;
  readonly #engine: RigidEngine;
  readonly #timing: Timing;
  readonly #dynamics: Member[] = [];
  readonly #kinematics: Member[] = [];

  /** `timing.lead` counts down as the step's time passes. */
  constructor(state: State, engine: RigidEngine, timing: Timing) {
    this.#state = state;
    this.#engine = engine;
    this.#timing = timing;
  }

  /** Reads a body, and takes its mirror along if the game has teleported it. */
  add(mirror: MirrorState, def: RigidBodyDef): void {
    const state = this.#state;
    const { coupling, slot } = mirror;
    const start = this.#read(mirror, def);
    if (!start) return;
    const reach = extentOf(state.tables, slot);
    const member: Member = { mirror, def, coupling, reach, start, led: false, impulse: 0 };
    const moved = between(coupling.pose, start.pose);
    const hasJumped =
      sizeOf(reach, moved) > (def.mass || coupling.teleports ? DYNAMIC_TELEPORT : KINEMATIC_TELEPORT);
    coupling.teleports = 0;
    if (hasJumped) teleportAnchor(state, mirror, start.pose.position, start.pose.rotation);
    if (!def.mass) {
      coupling.pose = predict(member, this.#timing.h);
      coupling.led = 0;
      this.#kinematics.push(member);
      return;
    }
    this.#dynamics.push(member);
    // Its body decides where it goes.
    state.tables.Anchor.moving[slot] = 0;
    if (!hasJumped && coupling.step > 0) {
      noteChanges(member, moved);
      if (this.#timing.bouncesLate)
        foreseeBounce(member, this.#withheldFrom(mirror).velocity, mirror.record.hitRestitution);
      return;
    }
    restart(coupling, start, this.#timing);
    coupling.end = poseOf(state, mirror);
    noteChanges(member, between(coupling.end, start.pose));
    this.#setVelocity(mirror, start.velocity);
  }

  /** Teleports the bodies whose mirrors Billow has teleported, as it does with what hangs from an anchor or is out of its ties' reach. */
  carryBodies(): void {
    for (const { mirror, coupling, reach, start } of this.#living(this.#dynamics)) {
      const pose = poseOf(this.#state, mirror);
      if (!(sizeOf(reach, between(coupling.end, pose)) > 1e-9)) continue;
      const { position, rotation } = composePoses(pose, relativePose(coupling.frame, readPose()));
      this.#engine.setPose(coupling.id, pointAt(position), writeRotation(rotation));
      const velocity = this.#velocityOf(mirror);
      this.#write(coupling, velocity, true);
      restart(coupling, Object.assign(start, { pose, velocity, asleep: false }), this.#timing);
    }
  }

  /** Lets so many seconds of the last tick pass. */
  pass(seconds: number): void {
    for (const member of this.#dynamics) pass(member, this.#timing, seconds);
    this.#timing.lead -= seconds;
  }

  /** Runs a tick that ends so many seconds after the step's start. */
  tick(seconds: number, run: () => void): void {
    for (const member of this.#living(this.#kinematics)) {
      const { position, rotation } = predict(member, seconds);
      setTarget(this.#state, member.mirror, position, rotation);
    }
    for (const member of this.#living(this.#dynamics)) {
      const { mirror, coupling } = member;
      const isQuiet = isUndisturbed(member, this.#timing);
      if (coupling.resting && !isQuiet) mirror.revision++;
      this.#setVelocity(mirror, beginTick(member, this.#velocityOf(mirror), this.#timing, isQuiet));
      member.impulse = this.#impulseOn(mirror);
    }
    run();
    for (const member of this.#living(this.#dynamics)) {
      const { mirror, coupling } = member;
      coupling.resting = Number(!mirror.used);
      if (!coupling.resting) coupling.touched = Number(this.#impulseOn(mirror) !== member.impulse);
      const end = poseOf(this.#state, mirror);
      this.#setVelocity(
        mirror,
        endTick(member, end, this.#velocityOf(mirror), this.#withheldFrom(mirror), this.#timing),
      );
    }
    this.#timing.lead = this.#timing.tick;
  }

  /** Sends the bodies after their mirrors. */
  aim(): void {
    for (const member of this.#living(this.#dynamics)) {
      const { id, linear, angular } = member.coupling;
      // A listener may have removed it.
      if ((member.led || member.coupling.led) && !this.#engine.motionOf(id)) continue;
      const { asleep } = member.start;
      this.#write(member.coupling, aim(member, this.#timing), asleep || this.#isMoving(member));
      if (member.led)
        member.undo = this.#engine.adjust(id, member.coupling.gravityScale, linear.scale, angular.scale);
    }
  }

  /** Gives the bodies their own settings back. */
  undo(): void {
    for (const member of this.#dynamics) {
      member.undo?.();
      member.undo = undefined;
    }
  }

  /** After the engine has stepped. */
  measure(): void {
    for (const member of this.#living(this.#dynamics)) {
      const end = this.#read(member.mirror, member.def);
      if (end) this.#write(member.coupling, measure(member, end, this.#timing), false);
    }
  }

  /** Those whose mirrors have been neither removed nor restored since the step began. */
  #living(members: readonly Member[]): Member[] {
    return members.filter(
      ({ mirror, coupling }) => mirror.coupling === coupling && isLive(this.#state, mirror),
    );
  }

  /** An engine's own test for sleep may let a body that Billow moves slowly fall asleep. */
  #isMoving({ coupling: { linear, angular }, reach }: Member): boolean {
    return sizeOf(reach, [linear.to, angular.to]) > QUIET_SPEED;
  }

  #read({ coupling }: MirrorState, def: RigidBodyDef): Motion | undefined {
    const motion = this.#engine.motionOf(coupling.id);
    return motion && readMotion(motion, def, coupling.frame);
  }

  #write({ id }: Coupling, velocity: Twist | undefined, wake: boolean): void {
    if (velocity) this.#engine.setVelocity(id, pointAt(velocity[0]), pointAt(velocity[1]), wake);
  }

  #velocityOf({ slot }: MirrorState): Twist {
    const { Anchor } = this.#state.tables;
    return [tripleAt(Anchor.velocity, 3 * slot), tripleAt(Anchor.angularVelocity, 3 * slot)];
  }

  #setVelocity({ slot }: MirrorState, [linear, angular]: Twist): void {
    const { Anchor } = this.#state.tables;
    for (let k = 0; k < 3; k++) {
      Anchor.velocity[3 * slot + k] = linear[k];
      Anchor.angularVelocity[3 * slot + k] = angular[k];
    }
  }

  #withheldFrom({ record, used }: MirrorState): { shift: Twist; velocity: Twist } {
    const read = (at: number): Triple => (used ? tripleAt(this.#state.heap.f32, at) : ZERO);
    return {
      shift: [read(record.withheldShiftAt), read(record.withheldTurnAt)],
      velocity: [read(record.withheldVelocityAt), read(record.withheldSpinAt)],
    };
  }

  #impulseOn({ slot }: MirrorState): number {
    const { impulse, angularImpulse } = this.#state.tables.Collider;
    return norm(tripleAt(impulse, 3 * slot)) + norm(tripleAt(angularImpulse, 3 * slot));
  }
}
