/**
 * Turns the lengths that a game sets, once or in every frame, into a winch's travel in each tick.
 *
 * A change has no speed of its own. One that goes on at about the pace of the change before it is _steady_, and is
 * followed as fast as it was made. Any other is a _jump_. Followed in one tick, a jump would throw the load, since a rope
 * cannot push. So it is wound with less acceleration than gravity has, and a hanging load arrives at rest on a taut rope.
 */
import { normAt } from '../../../components/math/vector.js';
import { SETTINGS } from '../../../components/settings.js';
import { Reel, REEL_WIDTH } from '../../../components/winch.js';
import {
  MAX_WINCH_PACE_GROWTH,
  MAX_WINCH_PAUSE,
  WINCH_GRAVITY_FRACTION,
} from '../../../kernels/tolerances/prepare.js';
import { ticksToFrame, type State } from '../../runtime/state.js';

const clamp = (value: number, a: number, b: number): number =>
  Math.max(Math.min(a, b), Math.min(Math.max(a, b), value));

export function isIdle(reels: Float64Array, at: number = 0): boolean {
  for (let i = at; i < at + REEL_WIDTH; i++) if (reels[i] !== 0) return false;
  return true;
}

/** What is still to wind, in m. */
export const remainderOf = (reels: Float64Array, at: number = 0): number =>
  reels[at + Reel.asked] + reels[at + Reel.steady] + reels[at + Reel.jump];

/** What the last tick wound, in m. */
export const travelOf = (reels: Float64Array, at: number = 0): number =>
  reels[at + Reel.steadyStep] + reels[at + Reel.jumpStep];

/** Makes a jump of a fraction of what the game has asked for. */
export function deferChange(reel: Float64Array, fraction: number): void {
  reel[Reel.jump] += fraction * reel[Reel.asked];
  reel[Reel.asked] *= 1 - fraction;
}

/**
 * Sorts the game's change into its steady part and a jump, and takes this tick's step of what is steady. `ticksLeft`
 * counts this tick and those that the same call has still to run.
 */
export function windSteadily(state: State, reel: Float64Array, ticksLeft: number): void {
  const { settings } = state;
  if (ticksLeft === Infinity) {
    const remainder = remainderOf(reel);
    reel[Reel.asked] = reel[Reel.steady] = reel[Reel.steadyStep] = reel[Reel.pace] = reel[Reel.idleTicks] = 0;
    reel[Reel.jump] = remainder;
    return;
  }
  let ticks = ticksLeft + ticksToFrame(state);
  const asked = reel[Reel.asked];
  if (asked !== 0) {
    const covered = ticksLeft + Math.max(0, reel[Reel.idleTicks]);
    const steady = clamp(asked, 0, MAX_WINCH_PACE_GROWTH * reel[Reel.pace] * covered);
    reel[Reel.asked] = 0;
    reel[Reel.steady] += steady;
    reel[Reel.jump] += asked - steady;
    reel[Reel.pace] = asked / covered;
    reel[Reel.idleTicks] = 1 - ticksLeft;
    ticks += covered - ticksLeft;
  } else if (reel[Reel.pace] !== 0 && ++reel[Reel.idleTicks] > MAX_WINCH_PAUSE * settings.tickRate) {
    reel[Reel.pace] = reel[Reel.idleTicks] = 0;
  }
  // The game may have meant its length for the end of the frame, or for the frame's last tick. Of the speeds between
  // those two, the nearest to the last one keeps the winch smooth at any frame rate.
  const left = reel[Reel.steady];
  reel[Reel.steadyStep] = clamp(reel[Reel.steadyStep], left / ticks, left / ticksLeft);
  reel[Reel.steady] -= reel[Reel.steadyStep];
}

/**
 * Takes this tick's step of a jump, at up to `topSpeed` in m/s. With steps that shrink by a in each tick, a step s has
 * s (s + a) / 2 a to go, which gives the longest step that can still stop in time.
 */
export function windJump({ settings }: State, reel: Float64Array, topSpeed: number): void {
  const gravity = normAt(settings.gravity, 0) || normAt(SETTINGS.gravity.default, 0);
  const gain = (WINCH_GRAVITY_FRACTION * gravity) / (settings.tickRate * settings.tickRate);
  const sign = Math.sign(reel[Reel.jump]);
  const left = sign * reel[Reel.jump];
  const step = Math.min(
    left,
    topSpeed / settings.tickRate,
    Math.max(0, sign * reel[Reel.jumpStep]) + gain,
    left > gain ? Math.sqrt(gain * (2 * left + gain / 4)) - gain / 2 : left,
  );
  reel[Reel.jumpStep] = sign * step;
  reel[Reel.jump] -= sign * step;
}
