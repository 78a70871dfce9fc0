/** The coupling's arithmetic, which is the same for translation and for rotation. See `exchange.ts`. */
import type { Channel } from '../../components/coupling.js';
import { addScaled, dot, minus, norm, plus, times, type Triple } from '../../components/math/vector.js';
import { HEAVY_LOAD, LINGERING_STEPS, PREVIEW_FRACTION } from './tolerances.js';

/** The part of `now` that `before` had too. It is nothing if they are opposed. */
export function lasting(now: Triple, before: Triple): Triple {
  return times(now, Math.max(0, Math.min(1, dot(now, before) / (dot(now, now) || 1))));
}

/** From 0 for a free body to 1 for one that is held fast between the engine's force and Billow's. */
export function loadOf({ held, push, scale }: Channel): number {
  return scale > 1 ? 1 : Math.min(1, Math.min(norm(held), norm(push)) / HEAVY_LOAD);
}

/**
 * From 0 to 1: how far a lead can linger, with steps of this mean length. Much shorter steps than a tick pass a long lead at once,
 * and the engine hits the body several times in a tick, so it must be free to give way.
 */
export function lingeringOf(step: number, tick: number): number {
  const [from, to] = LINGERING_STEPS;
  return Math.max(0, Math.min(1, (step / tick - from) / (to - from)));
}

/**
 * For so many seconds of a tick that has already run: notes what its acceleration has fallen short by. A loaded body does not
 * drift by that velocity, since what bears it would not let it. The next tick would have to kick it back.
 */
export function coast(channel: Channel, acceleration: Triple, seconds: number, lingering: number): void {
  const gain = times(minus(acceleration, channel.applied), seconds);
  const free = 1 - lingering * loadOf(channel);
  channel.shift = addScaled(channel.shift, addScaled(channel.boost, gain, 0.5), free * seconds);
  channel.boost = plus(channel.boost, gain);
}

/**
 * Notes the displacement of a new tick. With a long lead, the engine would meet Billow's answer a step late, and both would
 * correct the same error (Jacobi's iteration in place of Gauss and Seidel's), which diverges between a stiff rope and a heavy
 * load. So a loaded body is given part of each change of course at once.
 */
export function setTravel(channel: Channel, travel: Triple, lingering: number): void {
  const change = minus(travel, channel.travel);
  channel.preview = times(addScaled(channel.preview, change, lingering * loadOf(channel)), PREVIEW_FRACTION);
  channel.travel = travel;
}

/**
 * Where the collider was, from where its last tick ended, `lead` seconds before that. The path is a parabola as far as
 * both ends agree on its bend, so a hit at either end makes no overshoot. It includes the preview, for the time still to come.
 */
export function pathAt({ travel, from, to, preview }: Channel, lead: number, tick: number): Triple {
  const bend = lasting(minus(times(to, tick), travel), addScaled(travel, from, -tick));
  const left = lead / tick;
  return addScaled(times(minus(preview, travel), left), bend, -left * (1 - left));
}

/** The collider's velocity at that time. */
export function velocityAt({ from, to }: Channel, lead: number, tick: number): Triple {
  return addScaled(to, minus(from, to), lead / tick);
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
