/** Measures what the engine did to a body in a step, beyond free flight. It is the third step of `exchange.ts`. */
import { addScaled, dot, minus, norm, plus, times, type Triple } from '../../components/math/vector.js';
import { learn, loadOf, pathAt, velocityAt } from './channel.js';
import { between, each, gyroscopicChange, weightOf } from './exchange.js';
import type { Exchange, Motion, Timing, Twist } from './exchange.js';
import {
  accelerationOf,
  borrowed,
  fitScale,
  lagCorrection,
  leastAngularScale,
  updateLoan,
} from './inertia.js';
import { ZERO } from './read.js';
import {
  FALL_FRACTION,
  FREE_ACCELERATION,
  HIT_SPEED,
  LEAST_CONTACT,
  LIFTING_STEPS,
  MOST_BORROWED_SPEED,
  QUIET_SPEED,
  SLACK_STEPS,
  SMALL_GAP,
  STEP_AVERAGING_TIME,
  SUPPORT_DAMPING,
  TUMBLE_MATCH,
  WANTED_STRAIN,
} from './tolerances.js';

/** What free flight adds to each velocity in the step. Whether the engine tumbles its bodies is seen from clear cases. */
function freeChange(exchange: Exchange, end: Motion, turn: Triple, { h, gravity }: Timing): Twist {
  const { coupling, reach, start } = exchange;
  const tumble = gyroscopicChange(exchange, times(turn, 1 / h), h);
  const actual = minus(end.velocity[1], start.velocity[1]);
  const range = reach * norm(tumble) > QUIET_SPEED * TUMBLE_MATCH ? TUMBLE_MATCH * norm(tumble) : 0;
  if (norm(minus(actual, tumble)) < range) coupling.tumbles = 1;
  else if (norm(actual) < range) coupling.tumbles = 0;
  return [times(gravity, coupling.gravityScale * h), coupling.tumbles ? tumble : ZERO];
}

/**
 * The fraction of the engine's hit that counts. Where cloth lies on an obstacle, Billow has turned the body aside within the
 * step, and the engine, which was given only the mean velocity, does so again. `gained` is the velocity over that mean.
 */
function unmetFraction({ coupling: { gyration }, reach }: Exchange, hit: Twist, gained: Twist): number {
  const square = Math.min(reach * reach, dot(gyration, [1, 1, 1]) / 3);
  const product = (a: Twist, b: Twist): number => dot(a[0], b[0]) + square * dot(a[1], b[1]);
  const size = Math.sqrt(product(hit, hit));
  const met = product(gained, hit) / size - HIT_SPEED;
  return met > 0 ? Math.max(0, 1 - met / size) : 1;
}

/** Returns the velocities to give the body, if any. */
export function measure(exchange: Exchange, end: Motion, timing: Timing): Twist | undefined {
  const { coupling, reach, start, led } = exchange;
  const { h, tick, lead } = timing;
  const { linear, angular } = coupling;
  const step = (coupling.step += (h - coupling.step) * Math.min(1, h / STEP_AVERAGING_TIME));
  const period = Math.max(tick, step);
  coupling.pose = end.pose;
  [linear.velocity, angular.velocity] = end.velocity;
  // Sleep hides the engine's forces, so the last ones stand.
  if (led && start.asleep && end.asleep && coupling.resting) {
    linear.shift = linear.boost = angular.shift = angular.boost = ZERO;
    return undefined;
  }
  // A sleeping body that was woken in the step had not been given its aim.
  if (start.asleep && !end.asleep) start.velocity = [ZERO, ZERO];
  const moved = between(start.pose, end.pose);
  const offset = between(coupling.end, end.pose);
  const free = freeChange(exchange, end, moved[1], timing);
  const flight = each(coupling, (_, k) => addScaled(start.velocity[k], free[k], k ? 0.5 : FALL_FRACTION));
  const paths = each(coupling, (channel) => velocityAt(channel, lead, tick));
  const gained = each(coupling, ({ held, boost }, k) =>
    minus(plus(paths[k], boost), addScaled(flight[k], held, h)),
  );

  // The engine puts the planks of a bridge to sleep one by one. Taken for friction, that would have them stick and slip for ever.
  const isBorneAsleep = led && end.asleep && norm(linear.held) < LEAST_CONTACT;
  const hit = each(coupling, (channel, k) => {
    if (isBorneAsleep) return (channel.shift = ZERO);
    const { held } = channel;
    const displacement = addScaled(moved[k], flight[k], -h);
    const change = minus(end.velocity[k], plus(start.velocity[k], free[k]));
    // Taken for a force, stiction would go on bearing part of the weight of what hangs still.
    const isSlow = led && !k && !start.asleep && norm(moved[k]) < QUIET_SPEED * h;
    const isStuck = isSlow && Math.max(norm(displacement) / h, norm(change)) < timing.stiction * h;
    // Only what Billow resists can be a great force for long. Havok takes two steps over a bounce.
    const most = norm(channel.push) + (norm(timing.gravity) + FREE_ACCELERATION) / (k ? reach : 1);
    const surprise = isStuck
      ? learn(channel, ZERO, ZERO, most, h)
      : learn(channel, displacement, change, most, h);
    // The gap is the stretch of the spring that the coupling is, and any other gap closes slowly.
    if (led) channel.slack = addScaled(channel.slack, minus(channel.held, held), step * step);
    const stretch = led ? times(channel.held, step * step) : ZERO;
    const gap = minus(stretch, channel.slack);
    const width = (norm(gap) * (k ? reach : 1) * tick) / (SMALL_GAP * period);
    const isSupported = dot(linear.held, timing.gravity) < 0;
    const lifts = led && !isSupported && dot(gap, channel.held) < 0 && width < 1;
    // Added inertia must not add to the energy of closing it, or a body that is hurried into an obstacle is thrown off.
    const hurry = Math.max(1, Math.min(width * width * width, SLACK_STEPS / Math.sqrt(channel.scale)));
    const steps = lifts ? LIFTING_STEPS : SLACK_STEPS / hurry;
    channel.slack = addScaled(channel.slack, gap, h / (h + steps * period));
    channel.shift = isStuck ? ZERO : minus(offset[k], plus(pathAt(channel, lead, tick), channel.slack));
    // The miss of one long step, made up within a tick, would be a hard kick.
    const left = led ? Math.max(0, 1 - period / h) : 0;
    channel.slack = addScaled(channel.slack, channel.shift, left);
    channel.shift = times(channel.shift, 1 - left);
    if (norm(surprise) > MOST_BORROWED_SPEED) return surprise;
    // Between the engine's support and a load of Billow's, a force in step with the rate of stretch damps the spring.
    if (isSupported) return times(surprise, 1 + SUPPORT_DAMPING * loadOf(channel));
    return minus(surprise, borrowed(channel, weightOf(coupling, timing, k), surprise));
  });
  const fraction = led ? unmetFraction(exchange, hit, gained) : 0;

  const velocity = each(coupling, (channel, k) => {
    const { scale } = channel;
    const weight = weightOf(coupling, timing, k);
    const force = Math.min(norm(channel.held), norm(channel.push));
    // A gap that will not close is a strain too. It has opened over two steps or more.
    const stretch = coupling.touched * (k ? reach : 1) * Math.max(force * tick * period, channel.blocked / 2);
    channel.blocked = 0;
    const strain = Math.max(stretch, k ? 0 : coupling.overload * WANTED_STRAIN);
    if (!k) channel.boost = plus(channel.boost, lagCorrection(channel, weight, h, step));
    const whole = led ? addScaled(plus(paths[k], channel.boost), hit[k], fraction) : end.velocity[k];
    const rate = times(
      whole,
      fitScale(channel, strain, k ? leastAngularScale(linear, timing.gravity) : 1, h),
    );
    if (!k) updateLoan(channel, rate, weight, h);
    if (!k) coupling.overload *= scale / channel.scale;
    channel.boost = minus(rate, paths[k]);
    const change = minus(accelerationOf(channel, weight), channel.mean);
    channel.mean = addScaled(channel.mean, change, Math.min(1, h / tick));
    if (!led || !end.asleep) channel.awake = channel.mean;
    return rate;
  });
  if (!led || end.asleep) return undefined;
  [linear.velocity, angular.velocity] = velocity;
  return velocity;
}
