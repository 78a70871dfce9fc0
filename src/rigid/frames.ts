/** Relates a game's frames to the engine's steps, from the lengths of both. All times are in s. */
import type { Pace } from '../../components/settings.js';
import {
  FRAME_SPREADS,
  LOCK_GAIN,
  LOCK_RANGE,
  MOST_LOCKED_DRIFT,
  STEP_AVERAGING_TIME,
  STEP_ROUNDING,
  WANTED_LEAD,
} from './tolerances.js';

export function addStep(pace: Pace, h: number): void {
  pace.step = h;
  pace.leftover -= h;
  pace.steps++;
}

/**
 * The lead to start a step h with. Steps of about a whole number of ticks, or a whole fraction of one, keep their leads for seconds on end. With a long one,
 * Billow answers the engine a step late, and stiff ropes and loaded bodies shake each other. So such steps draw the lead
 * towards a short one, as a phase-locked loop does. Steps that end exactly on ticks have none, and keep that. Steps that drift
 * faster than the loop may follow are left alone, since they soon pass a long lead.
 */
export function lockedLead(pace: Pace, lead: number, h: number, tick: number): number {
  const ticks = 1.5 * h > tick ? Math.round(h / tick) : 1 / Math.round(tick / h);
  const period = Math.min(1, ticks);
  const phase = lead / (tick * period);
  const isLinedUp = Math.abs(phase - Math.round(phase)) < STEP_ROUNDING && (period < 1 || lead === 0);
  if (h === 0 || isLinedUp || Math.abs(h / tick - ticks) > LOCK_RANGE * period) return lead;
  pace.drift += (ticks - h / tick - pace.drift) * Math.min(1, h / STEP_AVERAGING_TIME);
  const most = MOST_LOCKED_DRIFT * ticks;
  if (Math.abs(pace.drift) > most) return lead;
  const error = phase - WANTED_LEAD;
  const correction = pace.drift + LOCK_GAIN * ticks * period * (error - Math.round(error));
  return lead - tick * Math.max(-most, Math.min(correction, most));
}

export function addFrame(pace: Pace, seconds: number): void {
  const h = pace.step;
  const leftover = pace.leftover + seconds;
  if (seconds > 0 && h > 0 && pace.steps !== 1) pace.accumulates = 1;
  // One step, where a game that kept time would have taken none or two.
  else if (Math.abs(leftover - h / 2) > h) pace.accumulates = 0;
  pace.steps = 0;
  pace.leftover = Math.max(0, Math.min(leftover, h || Infinity));
  if (seconds === 0) return;
  // One long frame says little of the next.
  const change = Math.min(seconds - pace.mean, pace.mean / 2 || Infinity);
  const weight = Math.max(1 / ++pace.frames, Math.min(1, seconds / STEP_AVERAGING_TIME));
  if (pace.mean > 0) pace.spread += (Math.abs(change) - pace.spread) * weight;
  pace.mean += change * weight;
}

/** How long before the engine's time the game draws its bodies. `blend` is the game's word on it. */
export function drawnLag(pace: Pace, blend: number | undefined): number {
  if (blend !== undefined) return (1 - blend) * pace.step;
  return pace.accumulates ? pace.step - pace.leftover : 0;
}

/**
 * How long after the engine's time the last frame's poses are due. They were given before the steps that follow that frame,
 * so they are due a frame late, and by enough more that a long frame does not run out of them.
 */
export function timeToPoses({ leftover, mean, spread }: Pace): number {
  return leftover + mean + FRAME_SPREADS * spread;
}
