/**
 * Moves a dynamic body of the engine and its collider as one. Billow goes first, and the engine's step then follows it:
 *
 * 1. The collider ticks with the acceleration that the engine's contacts, joints and forces gave the body last.
 * 2. If anything pushed it, the body gets the velocity that takes it along the collider's path, less that acceleration.
 * 3. Whatever else the engine then does to the body is measured (`measure.ts`), and is given to the collider in its next tick.
 *
 * This is one iteration a step of an augmented Lagrangian method (Boyd et al. 2011), with the engine's force for its
 * multiplier. So a steady force is exact, and no contact list is needed. The coupling's stiffness is mass / step², so
 * under a load much heavier than the body, its inertia is raised on both sides.
 *
 * Steps need not line up with ticks. The last tick ends `lead` seconds after the engine's time, and what the engine does
 * meanwhile adds up in each channel's `shift` and `boost`, as it would on a free body. `channel.ts` says what differs under a load.
 */
import { createChannel, type Channel, type Coupling } from '../../components/coupling.js';
import { movedBy, rotationVector, turnedBy, type Pose } from '../../components/math/pose.js';
import { rotated } from '../../components/math/quaternion.js';
import {
  addScaled,
  cross,
  dot,
  minus,
  norm,
  plus,
  times,
  type Triple,
} from '../../components/math/vector.js';
import { coast, lasting, lingeringOf, pathAt, setTravel } from './channel.js';
import { accelerationOf } from './inertia.js';
import { ZERO } from './read.js';
import {
  FALL_FRACTION,
  GRAVITY_SCALE_STEP,
  HIT_SPEED,
  QUIET_ACCELERATION,
  QUIET_LOAD,
  QUIET_SPEED,
  RESTING_GAP,
  STOPPED_RANGE,
  WAKING_SPEED,
} from './tolerances.js';

/** A linear vector and an angular one. */
export type Twist = [Triple, Triple];

/** The pose and the velocities of the collider's frame of a body. */
export interface Motion {
  pose: Pose;
  velocity: Twist;
  asleep: boolean;
}

/** One step of the engine. */
export interface Timing {
  /** In s: its length, a tick's, and how long after it the last tick ends. */
  h: number;
  tick: number;
  lead: number;
  gravity: Triple;
  /** The most by which the engine brakes a slow body that touches nothing, in m/s². */
  stiction: number;
  /** Whether the engine stops a body in the step of a hit, and bounces it in the next, as Havok does. */
  bouncesLate?: boolean;
}

/** A body during one step. */
export interface Exchange {
  readonly coupling: Coupling;
  /** How far the collider reaches from its position, in m. */
  readonly reach: number;
  /** Before the step. The velocities are those that the engine starts from. */
  readonly start: Motion;
  /** Whether the body follows the collider. */
  led: boolean;
  /** Whether the engine is about to bounce it. The velocities of `start` are then those after the bounce. */
  bounces?: boolean;
}

const channelsOf = ({ linear, angular }: Coupling): Channel[] => [linear, angular];
export const sizeOf = (reach: number, [linear, angular]: Twist): number =>
  norm(linear) + reach * norm(angular);
export const between = (from: Pose, to: Pose): Twist => [
  minus(to.position, from.position),
  rotationVector(from.rotation, to.rotation),
];
export const each = ({ linear, angular }: Coupling, map: (channel: Channel, k: number) => Triple): Twist => [
  map(linear, 0),
  map(angular, 1),
];
export const weightOf = (coupling: Coupling, { gravity }: Timing, k: number): Triple =>
  k ? ZERO : times(gravity, coupling.ownGravityScale);

/** Starts afresh from a body's motion, with the collider at its pose. `timing.lead` is that before the step. */
export function restart(coupling: Coupling, { pose, velocity, asleep }: Motion, timing: Timing): void {
  [coupling.linear, coupling.angular] = velocity.map((rate, k) => {
    const channel = createChannel();
    channel.from = channel.to = channel.velocity = rate;
    channel.travel = times(rate, timing.tick);
    channel.shift = times(rate, timing.lead);
    const weight = weightOf(coupling, timing, k);
    // Something holds a sleeping body up.
    if (asleep) channel.held = channel.last = times(weight, -FALL_FRACTION);
    if (asleep) channel.owed = times(weight, FALL_FRACTION - 1);
    channel.mean = channel.applied = channel.awake = accelerationOf(channel, weight);
    return channel;
  });
  coupling.pose = coupling.end = pose;
  coupling.touched = coupling.resting = 0;
  coupling.step = timing.h;
}

/** Notes how the game has moved and pushed the body since the last step. A push is shared with the added inertia. */
export function noteChanges({ coupling, start }: Exchange, moved: Twist): void {
  channelsOf(coupling).forEach((channel, k) => {
    channel.shift = plus(channel.shift, moved[k]);
    channel.boost = addScaled(channel.boost, minus(start.velocity[k], channel.velocity), 1 / channel.scale);
  });
}

/**
 * Gives the collider the bounce that the engine is about to give the body. `stop` is the change of velocity that Billow foresaw in
 * the last tick. By Poisson's law the whole hit is (1 + restitution) times that, of which the engine has given a part.
 */
export function foreseeBounce(exchange: Exchange, stop: Twist, restitution: number): void {
  const { coupling, start } = exchange;
  const given = dot(coupling.linear.boost, stop[0]) / dot(stop[0], stop[0]);
  if (!(restitution > 0 && given > STOPPED_RANGE[0] && given < STOPPED_RANGE[1])) return;
  exchange.bounces = true;
  start.velocity = each(coupling, (channel, k) => {
    const rest = times(stop[k], 1 + restitution - given);
    channel.boost = plus(channel.boost, rest);
    return plus(start.velocity[k], rest);
  });
}

/** Lets so many seconds of the last tick pass. */
export function pass(exchange: Exchange, timing: Timing, seconds: number): void {
  if (seconds === 0) return;
  const { coupling } = exchange;
  const lingering = lingeringOf(coupling.step, timing.tick);
  channelsOf(coupling).forEach((channel, k) =>
    coast(channel, accelerationOf(channel, weightOf(coupling, timing, k)), seconds, lingering),
  );
  exchange.led ||= coupling.touched === 1;
}

/** Whether the engine has changed so little since the collider fell asleep that it may sleep on. */
export function isUndisturbed(
  { coupling: { resting, linear, angular }, reach }: Exchange,
  { tick }: Timing,
): boolean {
  if (!resting) return false;
  const speed =
    sizeOf(reach, [linear.boost, angular.boost]) + sizeOf(reach, [linear.shift, angular.shift]) / tick;
  const force = sizeOf(reach, [minus(linear.mean, linear.applied), minus(angular.mean, angular.applied)]);
  return speed < QUIET_SPEED && force < QUIET_ACCELERATION;
}

/** Before a tick, from the collider's velocities: returns those to start it with. They make up the shift within the tick. */
export function beginTick(
  { coupling }: Exchange,
  velocity: Twist,
  { tick }: Timing,
  isQuiet: boolean,
): Twist {
  return each(coupling, (channel, k) => {
    if (isQuiet) channel.shift = channel.boost = ZERO;
    else channel.applied = channel.mean;
    channel.from = plus(velocity[k], channel.boost);
    return addScaled(channel.from, channel.shift, 1 / tick);
  });
}

/**
 * After a tick, from where it took the collider and its velocities: returns those to keep. `withheld` is what Billow's own guess at
 * the engine's hits has added to both. The body is to meet those itself, so it goes on as if they had not been.
 */
export function endTick(
  { coupling, reach }: Exchange,
  end: Pose,
  actual: Twist,
  withheld: { shift: Twist; velocity: Twist },
  { tick }: Timing,
): Twist {
  const travel = between(coupling.end, end);
  coupling.end = end;
  return each(coupling, (channel, k) => {
    if (coupling.resting) channel.from = channel.shift = ZERO;
    const velocity = minus(actual[k], withheld.velocity[k]);
    setTravel(
      channel,
      minus(travel[k], plus(channel.shift, withheld.shift[k])),
      lingeringOf(coupling.step, tick),
    );
    const kick = times(channel.shift, 1 / tick);
    const push = minus(times(minus(velocity, plus(channel.from, kick)), 1 / tick), channel.applied);
    // What a rope has already stopped of a hard kick must not be taken off again: that would be a bounce.
    const hard = times(kick, Math.max(0, 1 - HIT_SPEED / (norm(kick) * (k ? reach : 1))));
    const stopped = lasting(hard, times(minus(channel.push, push), tick));
    channel.push = push;
    channel.blocked = Math.max(channel.blocked, norm(stopped) * tick);
    channel.to = minus(velocity, minus(kick, stopped));
    channel.shift = times(withheld.shift[k], -1);
    channel.boost = ZERO;
    return channel.to;
  });
}

/** By Euler's equations, I ω̇ = I ω × ω: how a free body's angular velocity changes in a step, in which its mean is `spin`. */
export function gyroscopicChange(
  { coupling: { gyration }, start }: Exchange,
  spin: Triple,
  h: number,
): Triple {
  const middle = turnedBy(start.pose.rotation, times(spin, h / 2));
  const [x, y, z] = rotated(spin, middle, -1);
  const torque = cross([x * gyration[0], y * gyration[1], z * gyration[2]], [x, y, z]);
  return rotated(torque.map((part, k) => (h * part) / gyration[k]) as Triple, middle);
}

/**
 * After the ticks: the velocities that take a body which is led along the collider's path, or nothing if it is to be left
 * alone. It also sets the gravity scale that cancels the engine's vertical force, so that the engine meets a steady weight
 * in each of its own substeps, and not a blow in the first.
 */
export function aim(exchange: Exchange, timing: Timing): Twist | undefined {
  const { coupling, reach, start } = exchange;
  const { h, tick, lead, gravity } = timing;
  const { linear, angular, led: wasLed } = coupling;
  coupling.led = Number((exchange.led ||= angular.scale > 1));
  if (!exchange.led) {
    coupling.gravityScale = coupling.ownGravityScale;
    // What held a sleeping body up may be gone.
    return start.asleep && wasLed ? start.velocity : undefined;
  }
  // The engine sets the speed of a bounce, whatever the body is given.
  if (exchange.bounces) return undefined;
  // A gap closes too slowly to keep a body awake, and would stay for as long as it slept.
  start.asleep &&= norm(addScaled(linear.slack, linear.held, -coupling.step * coupling.step)) < RESTING_GAP;
  if (start.asleep && coupling.resting) return undefined;
  const wanted = -dot(plus(linear.held, linear.owed), gravity) / (dot(gravity, gravity) || 1);
  if (!start.asleep && Math.abs(wanted - coupling.gravityScale) > GRAVITY_SCALE_STEP)
    coupling.gravityScale = wanted;
  const offset = each(coupling, (channel) =>
    plus(pathAt(channel, lead, tick), plus(channel.shift, channel.slack)),
  );
  const [shift, turn] = between(start.pose, movedBy(coupling.end, ...offset));
  const spin = times(turn, 1 / h);
  const fall = times(gravity, FALL_FRACTION * coupling.gravityScale);
  start.velocity = [
    addScaled(times(shift, 1 / h), plus(linear.held, fall), -h),
    addScaled(spin, angular.held, -h),
  ];
  if (coupling.tumbles)
    start.velocity[1] = addScaled(start.velocity[1], gyroscopicChange(exchange, spin, h), -0.5);
  // A sleeping body holds its collider as static friction would, against a small change of force.
  const force = sizeOf(
    reach,
    each(coupling, ({ mean, awake }) => minus(mean, awake)),
  );
  start.asleep &&=
    force < QUIET_ACCELERATION + QUIET_LOAD * norm(linear.held) &&
    sizeOf(reach, [shift, turn]) < WAKING_SPEED * h;
  return start.asleep ? undefined : start.velocity;
}
