/** The coupling's arithmetic, which is the same for translation and for rotation. See `exchange.ts`. */
import type { Channel } from '../../components/coupling.js';
import { dot, minus, norm, plus, times, type Triple } from '../../components/math/vector.js';
import { ZERO } from './read.js';
import {
  LOAD_TIME,
  MAX_INERTIA_SCALE,
  MOST_BORROWED,
  STEADY_TIME,
  MOST_STRAIN,
  SCALE_DECAY_TIME,
  SCALE_HOLD_TIME,
  UNLOADED_STRAIN,
  WANTED_STRAIN,
} from './tolerances.js';

/** a + b × factor. */
export const addScaled = (a: Triple, b: Triple, factor: number): Triple => [
  a[0] + b[0] * factor,
  a[1] + b[1] * factor,
  a[2] + b[2] * factor,
];

/** The part of `now` that `before` had too. It is nothing if they are opposed. */
export function lasting(now: Triple, before: Triple): Triple {
  return times(now, Math.max(0, Math.min(1, dot(now, before) / (dot(now, now) || 1))));
}

/**
 * Added inertia would slow a loaded swing. So it is borrowed from the load: if that has a mass M and the added mass is λ, the
 * collider gets only 1 − λ/M of the load's changing sideways force, as if the load were that much lighter (mass splitting;
 * Tonge et al. 2012). Weight and steady forces are passed on whole. Returns the part of a change that is held back.
 */
export function borrowed({ scale, load }: Channel, gravity: Triple, change: Triple): Triple {
  const ratio = (scale - 1) / load;
  if (!(ratio > 0 && ratio < 2 && dot(gravity, gravity) > 0)) return ZERO;
  // Where the added mass is more than the load's, the load is not what it was added for.
  const fraction = Math.min(ratio, MOST_BORROWED * Math.min(1, 2 - ratio));
  return times(addScaled(change, gravity, -dot(change, gravity) / dot(gravity, gravity)), fraction);
}

/** The lasting acceleration that the engine gives the collider, with this gravity. Added inertia has no weight. */
export function accelerationOf(channel: Channel, gravity: Triple): Triple {
  const { held, owed, scale, steadier } = channel;
  const force = plus(held, owed);
  const whole = addScaled(force, gravity, 1 / scale);
  return scale > 1 ? minus(whole, borrowed(channel, gravity, addScaled(force, steadier, -1 / scale))) : whole;
}

/** For so many seconds of a tick that has already run: notes what its acceleration has fallen short by. */
export function coast(channel: Channel, gravity: Triple, seconds: number): void {
  const gain = times(minus(accelerationOf(channel, gravity), channel.applied), seconds);
  channel.shift = addScaled(channel.shift, addScaled(channel.boost, gain, 0.5), seconds);
  channel.boost = plus(channel.boost, gain);
}

/**
 * Where the collider was, from where its last tick ended, `lead` seconds before that. The path is a parabola as far as
 * both ends agree on its bend, so a hit at either end makes no overshoot.
 */
export function pathAt({ travel, from, to }: Channel, lead: number, tick: number): Triple {
  const bend = lasting(minus(times(to, tick), travel), addScaled(travel, from, -tick));
  const left = lead / tick;
  return addScaled(times(travel, -left), bend, -left * (1 - left));
}

/** The collider's velocity at that time. */
export function velocityAt({ from, to }: Channel, lead: number, tick: number): Triple {
  return addScaled(to, minus(from, to), lead / tick);
}

/** How hard Billow's bodies pushed the collider in its last tick, in m/s². */
export function resistanceOf({ from, to, applied }: Channel, tick: number): number {
  return norm(addScaled(minus(to, from), applied, -tick)) / tick;
}

/**
 * Learns what the engine did in a step h: it gave the body a displacement and a change of velocity beyond free flight.
 * What it did in the step before too is taken for a force, up to `most`, and the rest for a hit. Returns the change of velocity that
 * the force from before did not foretell.
 */
export function learn(
  channel: Channel,
  displacement: Triple,
  change: Triple,
  most: number,
  h: number,
): Triple {
  const effect = times(displacement, 1 / (h * h));
  const surprise = addScaled(change, plus(channel.held, channel.owed), -h);
  const repeated = lasting(effect, channel.last);
  channel.held = times(repeated, Math.min(1, most / (norm(repeated) || 1)));
  channel.last = effect;
  // A force leaves more velocity than its displacement shows, but no more than as much again. Any more is a bounce.
  const extra = addScaled(change, effect, -h);
  const fraction = Math.min(1, (norm(channel.held) * h) / (norm(extra) || 1));
  channel.owed = times(extra, fraction / h);
  return surprise;
}

/**
 * Fits the inertia scale to the strain, in m, after a step h. It is never under `least`. Returns the factor on the
 * velocity that keeps the kinetic energy from rising.
 */
export function fitScale(
  channel: Channel,
  strain: number,
  least: number,
  gravity: Triple,
  h: number,
): number {
  const { scale } = channel;
  const force = times(plus(channel.held, channel.owed), scale);
  const load = dot(force, gravity) / (dot(gravity, gravity) || 1);
  channel.load += ((load - channel.load) * h) / (h + LOAD_TIME);
  channel.steady = addScaled(channel.steady, minus(force, channel.steady), h / (h + STEADY_TIME));
  channel.steadier = addScaled(
    channel.steadier,
    minus(channel.steady, channel.steadier),
    h / (h + STEADY_TIME),
  );
  channel.idle = strain < WANTED_STRAIN / 2 ? channel.idle + h : 0;
  let wanted = strain > MOST_STRAIN ? (scale * strain) / WANTED_STRAIN : scale;
  if (channel.idle > (strain < UNLOADED_STRAIN ? SCALE_DECAY_TIME : SCALE_HOLD_TIME))
    wanted = scale / (1 + h / SCALE_DECAY_TIME);
  channel.scale = Math.max(least, Math.min(wanted, MAX_INERTIA_SCALE));
  const ratio = scale / channel.scale;
  if (ratio === 1) return 1;
  if (ratio < 1) channel.load = load;
  // The forces stay as they are.
  for (const name of ['last', 'held', 'owed', 'mean'] as const) channel[name] = times(channel[name], ratio);
  return Math.sqrt(Math.min(1, ratio));
}
