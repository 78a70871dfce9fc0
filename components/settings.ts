/** The settings of a whole simulation, and its clock. */
import type { Triple } from './math/vector.js';
import { Accept, setting, Stale } from './schema.js';
import type { Component } from './schema.js';

export const MAX_SUBSTEPS = 1_000;
export const MAX_ITERATIONS = 1_000;
const MAX_TICKS = 10_000;

/** One that makes something stale affects the motion: a change wakes every body. */
export const SETTINGS = {
  gravity: setting(Accept.vector(-1e4, 1e4), { default: [0, -9.81, 0], stale: Stale.params }),
  airDensity: setting(Accept.number(0, 1e4), { default: 1.225 }),
  tickRate: setting(Accept.number(1, 1e4), { default: 60, stale: Stale.params }),
  substeps: setting(Accept.integer(1, MAX_SUBSTEPS), { default: 10, stale: Stale.params }),
  iterations: setting(Accept.integer(1, MAX_ITERATIONS), { default: 1, kernel: true, stale: Stale.batches }),
  sleeping: setting(Accept.flag, { default: true, stale: Stale.params }),
  maxSubsteps: setting(Accept.integer(1, MAX_SUBSTEPS), { default: 240, stale: Stale.nothing }),
  /** 0, which a game cannot give, stands for a count that follows the tick rate: see `maxTicksOf`. */
  maxTicks: setting(Accept.integer(1, MAX_TICKS), { default: 0, stale: Stale.nothing }),
  timeScale: setting(Accept.number(0, 1e3), { default: 1, stale: Stale.nothing }),
  profiling: setting(Accept.flag, { default: false, stale: Stale.nothing }),
} satisfies Component;

type ValueLike<T> = T extends boolean ? boolean : T extends number ? number : Triple;
export type Settings = { [Name in keyof typeof SETTINGS]: ValueLike<(typeof SETTINGS)[Name]['default']> };

/** The names of the settings that snapshots store. */
export const SAVED_SETTINGS = (Object.keys(SETTINGS) as (keyof Settings)[]).filter(
  (name) => name !== 'profiling',
);

/** What going from one set of settings to another makes stale in every body. */
export function staleBetween(a: Settings, b: Settings): number {
  const changed = SAVED_SETTINGS.filter((name) => String(a[name]) !== String(b[name]));
  return Math.max(Stale.nothing, ...changed.map((name) => SETTINGS[name].stale ?? Stale.nothing));
}

/** Time is `base + ticks / tickRate`, which does not drift as a running sum would. */
export interface Clock {
  base: number;
  ticks: number;
  /** The accumulator: time that `advance()` was given and has not simulated yet, in s. */
  buffer: number;
  /** How far drawing is behind the last tick, from 0 to 1 tick. */
  lag: number;
  pace: Pace;
}

/** How a game's frames relate to the steps of its rigid-body engine, before any of either. Times are in s. */
export const FIRST_PACE = {
  /** The steps since the last frame, and the length of the last. */
  steps: 0,
  step: 0,
  /** By how many ticks a step is shorter than a whole number of them, on average. */
  drift: 0,
  /** The frames so far, their mean length, and the mean distance of a length from that. */
  frames: 0,
  mean: 0,
  spread: 0,
  /** How far the frames are ahead of the steps. */
  leftover: 0,
  /** 1 if some frame has had no step or several, so that the game must be keeping a fixed step of its own. */
  accumulates: 0,
};
export type Pace = typeof FIRST_PACE;
