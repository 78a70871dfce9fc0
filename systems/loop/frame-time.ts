/** Turns a frame's time into whole ticks. The simulation and a renderer's binding must count them alike. */
import type { Settings } from '../../components/settings.js';
import { LONGEST_FRAME, TICK_DUE_ROUNDING } from '../../kernels/tolerances/prepare.js';

type Timing = Pick<Settings, 'tickRate' | 'maxTicks'>;

export function maxTicksOf({ maxTicks, tickRate }: Timing): number {
  return maxTicks || Math.ceil(LONGEST_FRAME * tickRate - TICK_DUE_ROUNDING);
}

/** The whole ticks in so many seconds. */
export function ticksIn({ tickRate }: Timing, seconds: number): number {
  return Math.floor(seconds * tickRate + TICK_DUE_ROUNDING);
}

/**
 * How much of a frame is simulated, in s, when `buffer` is left over from earlier ones. The rest is dropped and never
 * made up, so that one slow frame cannot make the next one slower still.
 */
export function keptTime(timing: Timing, buffer: number, seconds: number): number {
  const most = maxTicksOf(timing);
  return ticksIn(timing, buffer + seconds) > most ? most / timing.tickRate : seconds;
}
